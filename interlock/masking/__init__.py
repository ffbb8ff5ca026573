"""Keeping secrets and sensitive values out of what people read.

It imports the contracts, and does no I/O.
"""
