"""The record of what was said and done, in Postgres. The only package with SQL."""
