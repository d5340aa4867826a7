dremlin_library(functions USES types icui18n icuuc psl re2)
