"""The HTTP API, and the web console on it."""
