"""Times Dremlin beside plain DuckDB and bqemulator, and checks every answer."""
