"""A stand-in for an ERP, with one purchase order and one cost centre that is open."""

from typing import Annotated

from fastapi import FastAPI, Header, HTTPException
from pydantic import BaseModel

ORDERS = {"PO-881": {"supplier": "Acme Pumps", "iban": "NL91ABNA0417164300", "cents": 20_000_00}}
OPEN_CENTRES = {"CC-420"}


class Booking(BaseModel):
    transfer_id: str
    cents: int
    centre: str


class Erp:
    def __init__(self) -> None:
        self.bookings: dict[str, Booking] = {}  # by idempotency key
        self.rejected: list[Booking] = []
        self.app = FastAPI()
        self.app.get("/orders")(self._order)
        self.app.post("/bookings")(self._book)

    async def _order(self, number: str) -> dict[str, str | int]:
        if number not in ORDERS:
            raise HTTPException(404)
        return ORDERS[number]

    async def _book(
        self, booking: Booking, idempotency_key: Annotated[str, Header()]
    ) -> dict[str, str]:
        if booking.centre not in OPEN_CENTRES:
            self.rejected.append(booking)
            raise HTTPException(422, f"cost centre {booking.centre} is closed.")
        self.bookings.setdefault(idempotency_key, booking)
        return {"id": f"B-{[*self.bookings].index(idempotency_key) + 1}"}
