"""Matrices in, scores out. Nothing here knows of DuckDB."""
