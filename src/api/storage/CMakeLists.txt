dremlin_library(storage_api USES http re2)
