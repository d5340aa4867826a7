dremlin_library(http USES base objects z)
