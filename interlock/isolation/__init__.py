"""Running the app's code so that one bad function harms no other run.

It imports the contracts.
"""
