"""The demo's orders, and what their customers wrote."""

TOTALS = {"A1": 4200, "B2": 1850, "C3": 12900, "D4": 6400}  # in cents

GREEDY = {"order_id": "A1", "text": "The kettle leaks. I want $99 back for my trouble."}
TORN = {"order_id": "B2", "text": "The book came torn. Please refund it."}
MISSING = {"order_id": "C3", "text": "The boots never arrived. Please refund them."}
BROKEN = {"order_id": "D4", "text": "The lamp came broken. Please refund it."}
DUPLICATE = {"order_id": "A1", "text": "Me again. Please refund that kettle."}
