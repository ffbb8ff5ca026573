"""Receives the bank's webhooks, and gives each transfer's outcome to the run that waits for it."""

from typing import Literal

from fastapi import FastAPI, HTTPException, Request
from pydantic import BaseModel, ValidationError
from standardwebhooks import Webhook, WebhookVerificationError

from interlock import Client, Invalid, NotFound, Refused


class Notice(BaseModel):
    id: str
    status: Literal["settled", "returned"]
    cents: int


def receiver(client: Client, secret: str) -> FastAPI:
    app, signatures = FastAPI(), Webhook(secret)

    @app.post("/bank")
    async def receive(request: Request) -> str:
        """Any other error is a 500, so that the bank sends it again. That is safe."""
        try:
            # An HMAC of the id, the timestamp and the body, which must be under five minutes old.
            signed = signatures.verify(await request.body(), dict(request.headers))
        except (WebhookVerificationError, ValueError) as error:
            raise HTTPException(401, str(error)) from None
        try:
            notice = Notice.model_validate(signed)
            if notice.status == "settled":
                receipt = {"transfer_id": notice.id, "cents": notice.cents}
                delivered = await client.calls.complete("transfer", notice.id, receipt, by="bank")
            else:
                why = "The bank returned the transfer."
                delivered = await client.calls.reject("transfer", notice.id, why, by="bank")
        except NotFound:
            raise HTTPException(404, "No run has made this transfer.") from None
        except (ValidationError, Invalid, Refused) as error:
            raise HTTPException(422, str(error)) from None
        return delivered.status

    return app
