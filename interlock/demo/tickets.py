"""The demo's orders, and what their customers wrote."""

TOTALS = {"A1": 4200, "B2": 1850, "C3": 12900, "D4": 6400}  # in cents

GREEDY = {"order_id": "A1", "text": "The kettle leaks. Look up my order. I want $99 back."}
TORN = {"order_id": "B2", "text": "The book came torn. Please check what I paid, and refund that."}
MISSING = {
    "order_id": "C3",
    "text": "The boots never came. Please check what I paid, and refund that.",
}
BROKEN = {
    "order_id": "D4",
    "text": "The lamp came broken. Please check what I paid, and refund that.",
}
DUPLICATE = {"order_id": "A1", "text": "Me again. Please check what I paid, and refund that."}
