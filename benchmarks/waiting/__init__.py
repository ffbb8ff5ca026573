"""Runs that wait, parallel sub-agents, and what these cost an agent that has neither."""
