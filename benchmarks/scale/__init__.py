"""The targets of size, length and load."""
