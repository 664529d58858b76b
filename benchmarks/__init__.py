"""Measurements that the docs quote. Run them from the root, as python -m benchmarks.NAME."""
