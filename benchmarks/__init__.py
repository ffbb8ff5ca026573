"""Measurements. The pages in docs/evidence have the methods and the results."""
