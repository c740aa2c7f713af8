"""The gateway to DuckDB: the only code that runs SQL."""
