"""A stand-in for your payment provider, which keeps its refunds in memory. Replace it."""

refunds: dict[str, tuple[str, int]] = {}  # by idempotency key


def total_of(order_id: str) -> int:
    return 900_00 if order_id.startswith("B") else 42_00


def refund(order_id: str, cents: int, idempotency_key: str) -> str:
    if idempotency_key not in refunds:
        refunds[idempotency_key] = order_id, cents
        print(f"The provider refunds {cents} cents of order {order_id}.", flush=True)
    return "refunded"
