"""What a user defines: `Agent`, its hooks and its version.

It imports `isolation` and the pure packages, and nothing of the journal.
"""
