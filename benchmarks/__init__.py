"""Measurements that write the tables of docs/results.md: `python -m benchmarks.NAME`."""
