"""Checks on what a model proposes, and the words it gets back. No I/O."""
