dremlin_library(warehouse USES engine catalog $<TARGET_NAME_IF_EXISTS:formats> objects)
