"""The pure heart of the runtime: no I/O, no clock, no user code."""
