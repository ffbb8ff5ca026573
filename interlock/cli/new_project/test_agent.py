"""These tests start a real Temporal and a real Postgres. The first run downloads both."""

import asyncio

import payments
from app import agent, script

from interlock.testing import ScriptedModel


def test_it_refunds_an_order_once_however_often_it_is_asked(interlock):
    async def ask_twice():
        async with interlock.serve(agent, model=ScriptedModel(script)) as client:
            await client.run("refunds", "Refund order A1")
            await client.run("refunds", "Refund order A1")

    payments.refunds.clear()
    asyncio.run(ask_twice())
    assert list(payments.refunds.values()) == [("A1", 42_00)]


def test_no_fault_makes_it_refund_twice(interlock):
    """The sweep repeats the run with a lost reply, or a dead worker, at each point in turn."""
    sweep = interlock.sweep(
        agent,
        "Refund order A1",
        model=ScriptedModel(script),
        effects=payments.refunds.values,
        reset=payments.refunds.clear,
    )
    report = asyncio.run(sweep)
    assert not report.duplicates, str(report)
