"""The statements that a transaction makes, by table.

It holds no rule: those are in `runs`.
"""
