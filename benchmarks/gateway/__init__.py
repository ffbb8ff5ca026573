"""The time that a gateway adds to a call."""
