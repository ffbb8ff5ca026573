"""The plugin, the worker process, the wrappers around activities, and background work.

It imports the activities and the workflows.
"""
