"""What one transaction does to a run: transitions, claims, throttling, approvals, redrives.

It imports the journal and the guardrails, and has no SQL and nothing to await.
"""
