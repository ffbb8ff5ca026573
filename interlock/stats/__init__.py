"""What events add to the statistics, and whether two sets of runs differ.

It imports the core, and does no I/O.
"""
