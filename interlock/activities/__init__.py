"""One module for each Temporal activity, and nothing else.

They import `runtime` and what is below it, and not each other.
"""
