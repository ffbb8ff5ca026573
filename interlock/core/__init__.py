"""Pure policy: retries, breakers, budgets, compaction, and what an operator may do.

It imports the contracts, and has no I/O, no clock and no code of the user's.
"""
