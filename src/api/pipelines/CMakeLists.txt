dremlin_library(pipelines_api USES http pipeline)
