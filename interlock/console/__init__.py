"""The HTTP API, a thin layer on `Client`, and the web console that is built on it."""
