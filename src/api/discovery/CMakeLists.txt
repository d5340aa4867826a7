dremlin_library(discovery USES http)
