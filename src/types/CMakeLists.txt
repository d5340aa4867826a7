dremlin_library(types USES base)
