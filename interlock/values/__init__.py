"""Storing a typed value so that it comes back equal, and showing it apart from that.

It imports the contracts, and does no I/O.
"""
