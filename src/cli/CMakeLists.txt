dremlin_library(cli USES discovery storage_api sql edit ssl EXCLUDE "/main\\.cc$")
if(TARGET bigquery_api)
  target_link_libraries(cli PUBLIC bigquery_api)
  set_source_files_properties(instance.cc PROPERTIES COMPILE_DEFINITIONS DREMLIN_HAS_BIGQUERY)
endif()
set_source_files_properties(command_line.cc PROPERTIES
    COMPILE_DEFINITIONS DREMLIN_VERSION="${PROJECT_VERSION}")

add_executable(dremlin main.cc)
target_link_libraries(dremlin PRIVATE cli)
