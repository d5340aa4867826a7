dremlin_library(types USES base icui18n icuuc)
