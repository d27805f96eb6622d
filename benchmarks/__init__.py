"""Benchmarks that run the engine beside its peer and its judge."""
