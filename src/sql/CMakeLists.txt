dremlin_library(sql USES catalog functions)
