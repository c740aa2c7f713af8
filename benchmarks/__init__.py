"""Measurements that rewrite their own tables in docs/. Run each as `python -m benchmarks.NAME`."""
