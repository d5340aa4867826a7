dremlin_library(formats EXCLUDE /module/ USES types objects isal snappy z zstd)

dremlin_module(arrow arrow/module USES formats arrow orc parquet)
target_precompiled_header(arrow_module common)
dremlin_module(sheets sheets/module USES formats zip pugixml)
target_precompiled_header(sheets_module common)
