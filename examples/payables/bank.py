"""A stand-in for a bank. It accepts a transfer at once, and reports its outcome by webhook."""

import json
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

import httpx2
from fastapi import Body, FastAPI, Header, HTTPException
from standardwebhooks import Webhook

Key = Annotated[str, Header(alias="Idempotency-Key")]


@dataclass
class Transfer:
    id: str
    key: str
    invoice: str
    iban: str
    cents: int
    received_at: datetime
    status: str = "pending"


class Bank:
    """It knows a repeat only by its key, so it would pay one invoice any number of times."""

    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.transfers: dict[str, Transfer] = {}
        self.voids: dict[str, str] = {}  # ids of transfers, by the key of the void
        self.app = FastAPI()
        self.app.post("/transfers", status_code=202)(self._transfer)
        self.app.post("/voids")(self._void)

    @property
    def paid_out(self) -> int:
        settled = sum(t.cents for t in self.transfers.values() if t.status == "settled")
        return settled - sum(self.transfers[id].cents for id in self.voids.values())

    async def _transfer(
        self,
        key: Key,
        invoice: Annotated[str, Body()],
        iban: Annotated[str, Body()],
        cents: Annotated[int, Body()],
    ) -> dict[str, str]:
        id = next((t.id for t in self.transfers.values() if t.key == key), None)
        if id is None:
            id = f"T-{len(self.transfers) + 1}"
            self.transfers[id] = Transfer(id, key, invoice, iban, cents, datetime.now(UTC))
        return {"id": id}

    async def _void(self, key: Key, transfer_id: Annotated[str, Body(embed=True)]) -> None:
        if transfer_id not in self.transfers or self.transfers[transfer_id].status != "settled":
            raise HTTPException(422, "Only a settled transfer can be voided.")
        self.voids[key] = transfer_id

    async def report(self, url: str, id: str, status: str = "settled") -> httpx2.Response:
        """End a transfer, and send its webhook."""
        transfer = self.transfers[id]
        transfer.status = status
        notice = {"id": id, "status": status, "cents": transfer.cents}
        return await send_signed(url, notice, self.secret, datetime.now(UTC))


async def send_signed(url: str, notice: object, secret: str, at: datetime) -> httpx2.Response:
    id, body = uuid.uuid4().hex, json.dumps(notice)
    headers = {
        "webhook-id": id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": Webhook(secret).sign(id, at, body),
    }
    async with httpx2.AsyncClient(timeout=60, trust_env=False) as http:
        return await http.post(url, content=body, headers=headers)
