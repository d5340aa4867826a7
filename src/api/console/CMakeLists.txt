dremlin_library(console_api USES http warehouse)
