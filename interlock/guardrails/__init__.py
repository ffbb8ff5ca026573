"""Every check of a call, the `decide` that applies them in order, and the model's feedback.

It imports `agents`, and nothing of the journal.
"""
