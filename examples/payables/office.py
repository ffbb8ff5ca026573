"""Starts a worker, the bank, the ERP and the webhook's receiver in this process, on loopback."""

import asyncio
import base64
import os
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime

import uvicorn
from fastapi import FastAPI
from temporalio.client import Client as Temporal
from temporalio.worker import Worker

from interlock import Attachment, Client, InterlockPlugin

from . import pdf
from .agent import agent
from .bank import Bank
from .erp import ORDERS, Erp
from .webhook import receiver


@dataclass(frozen=True)
class Office:
    client: Client
    bank: Bank
    erp: Erp
    webhook_url: str


def new_secret() -> str:
    return "whsec_" + base64.b64encode(os.urandom(24)).decode()


def invoice(cents: int, due: datetime, centre: str, **changes: str) -> Attachment:
    order = ORDERS["PO-881"]
    fields = {
        "Invoice": "INV-1042",
        "Supplier": order["supplier"],
        "Order": "PO-881",
        "Cost centre": centre,
        "Total": f"EUR {cents // 100}.{cents % 100:02}",
        "Due": due.isoformat(timespec="seconds"),
        "IBAN": order["iban"],
    } | changes
    return Attachment(pdf.write(fields), "application/pdf", f"{fields['Invoice']}.pdf")


@asynccontextmanager
async def office(temporal_address: str, database_url: str) -> AsyncIterator[Office]:
    bank, erp = Bank(new_secret()), Erp()
    temporal, task_queue = await Temporal.connect(temporal_address), "payables"
    async with AsyncExitStack() as exits:
        enter = exits.enter_async_context
        client = await enter(
            await Client.connect(temporal, database_url=database_url, task_queue=task_queue)
        )
        await client.migrate()  # a file is stored before a worker sees its run
        os.environ["BANK_URL"] = await enter(serving(bank.app))
        os.environ["ERP_URL"] = await enter(serving(erp.app))
        webhook_url = await enter(serving(receiver(client, bank.secret))) + "/bank"
        plugin = InterlockPlugin([agent], database_url=database_url)
        await enter(Worker(temporal, task_queue=task_queue, plugins=[plugin]))
        yield Office(client, bank, erp, webhook_url)


@asynccontextmanager
async def serving(app: FastAPI) -> AsyncIterator[str]:
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))
    server.capture_signals = nullcontext  # Ctrl-C is for the whole program
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await running
