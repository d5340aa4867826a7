if(TARGET formats AND EXISTS ${PROJECT_SOURCE_DIR}/src/engine/duckdb/execution.cc)
  dremlin_library(bigquery_api USES http warehouse)
endif()
