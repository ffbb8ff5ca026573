"""A real Temporal dev server and a real Postgres on loopback, with no Docker."""

from interlock.embedded.stack import Stack

__all__ = ["Stack"]
