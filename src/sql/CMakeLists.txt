dremlin_library(sql USES functions)
