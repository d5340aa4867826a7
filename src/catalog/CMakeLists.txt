dremlin_library(catalog USES types)
