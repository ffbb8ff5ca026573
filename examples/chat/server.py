"""The web app: the page, the chat, and a stand-in for the shop that the agent calls."""

import os
import secrets
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Cookie, FastAPI, Header, Request
from fastapi.responses import FileResponse

from interlock import Client, chat

ORDERS = {"A1": {"item": "kettle", "cents": 4200}, "B2": {"item": "boots", "cents": 12900}}


@asynccontextmanager
async def lifespan(app: FastAPI):
    async with await Client.connect() as client:
        yield {"client": client, "refunds": {}}


def client(request: Request) -> Client:
    return request.state.client


def customer(customer: Annotated[str, Cookie()] = "") -> dict:
    """A real app checks its own session here. Each visitor has a shop, and so a tenant, alone."""
    return {"id": customer, "tenant": customer}


app = FastAPI(lifespan=lifespan)
app.include_router(chat.router(client, "support", principal=customer), prefix="/api/chat")


@app.get("/")
def page(customer: Annotated[str, Cookie()] = ""):
    response = FileResponse(Path(__file__).with_name("index.html"))
    response.set_cookie("customer", customer or secrets.token_hex(16), httponly=True)
    return response


@app.get("/page.js")
def script():
    return FileResponse(os.environ["PAGE_JS"])


@app.get("/shop/orders")
def orders():
    return ORDERS


@app.post("/shop/refunds")
async def refund(request: Request, idempotency_key: Annotated[str, Header()]):
    asked, refunds = await request.json(), request.state.refunds
    if idempotency_key not in refunds:
        refunds[idempotency_key] = asked
        print(f"The shop has refunded order {asked['order_id']}.", flush=True)
    return {"receipt": list(refunds).index(idempotency_key) + 1}


@app.get("/shop/refunds")
def refunds(request: Request):
    return list(request.state.refunds.values())
