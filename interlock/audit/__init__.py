"""Comparing the journal with its hashes and with Temporal's histories.

It imports `runs` and the journal.
"""
