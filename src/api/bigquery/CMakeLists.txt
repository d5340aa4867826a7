dremlin_library(bigquery_api USES http warehouse)
