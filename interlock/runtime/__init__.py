"""What activities share on a worker, and their calls of the app's tools, hooks and webhooks.

It imports `runs` and `telemetry`.
"""
