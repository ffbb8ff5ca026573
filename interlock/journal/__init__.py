"""The record of what was said and done, in Postgres: transactions, caches and the schema.

It is the only package with SQL, and imports only the pure packages.
"""
