"""Measuring join costs and the engine: comparisons, listening tests and timings."""
