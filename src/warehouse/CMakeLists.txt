dremlin_library(warehouse USES engine catalog formats objects)
