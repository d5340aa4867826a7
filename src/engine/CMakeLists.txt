dremlin_library(engine PRECOMPILED duckdb USES sql duckdb)
