"""What is stored or sent, and so is frozen: the machine, payloads, keys, the hash chain, events.

It imports only `text` and `errors`.
"""
