dremlin_library(objects USES base crc32c)
