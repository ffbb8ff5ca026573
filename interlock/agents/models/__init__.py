"""Asking a model through Pydantic AI, and reading its reply.

It imports the rest of `agents`.
"""
