"""Files in, record batches out. Nothing here knows of DuckDB."""
