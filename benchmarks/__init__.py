"""Measurements. docs/benchmarks.md has the method."""
