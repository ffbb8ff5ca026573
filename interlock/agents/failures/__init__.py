"""What an exception or a response proves: not sent, rejected, transient or unknown.

It imports no SDK whose errors it knows.
"""
