"""Reading across runs, for clients, telemetry and background work.

It imports the tables and the stores.
"""
