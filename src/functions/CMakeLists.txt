dremlin_library(functions USES types icui18n icuuc re2)
