"""An app with spans and logs of its own. Every text in it that is no name has PRIVATE in it.

Run as a program, it is a team's own worker, with the workflow cache off. With `host`, the team has
its own provider and Temporal's interceptor too.
"""

import asyncio
import logging
import os
import sys

from opentelemetry import trace
from temporalio.client import Client
from temporalio.worker import Worker

from interlock import InterlockPlugin, Price, Retry, ToolContext, ToolError, ask, deny, tool
from interlock.testing import call
from tests.support.payments import agent, request

tracer = trace.get_tracer("app")


@tool(effect="read")
async def look(what: str) -> str:
    if what == "PRIVATE missing":
        raise ToolError("PRIVATE reason")
    logging.getLogger("app").warning("looking")
    return f"PRIVATE result of {what}"


@tool(effect="idempotent", retry=Retry(max_attempts=2, initial=0))
def pay(ctx: ToolContext, cents: int) -> dict:
    with tracer.start_as_current_span("POST", record_exception=False):
        return request(f"{os.environ['LEDGER_URL']}/pay", {"cents": cents}, ctx.idempotency_key)


@pay.guard
def modest(cents: int):
    with tracer.start_as_current_span("rule"):
        return deny("PRIVATE denial") if cents > 900 else ask("PRIVATE?") if cents > 500 else None


LOOK, PAY = call("look", what="PRIVATE a"), call("pay", cents=100)
BUSY = [
    [LOOK, call("look", what="PRIVATE b")],
    call("look", what="PRIVATE missing"),
    call("PRIVATE_invention"),
    call("pay", cents=999),
    PAY,
    PAY,
    "PRIVATE output",
]
agents = [
    agent(BUSY, look, pay, name="busy", instructions="PRIVATE", price=Price(input=1, output=2)),
    agent([LOOK, PAY, "PRIVATE output"], look, pay, name="payer"),
    agent(
        [call("pay", cents=600), "PRIVATE 1", "PRIVATE 2"], pay, name="chat", conversational=True
    ),
]


async def main():
    interceptors = []
    if "host" in sys.argv:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
        from temporalio.contrib.opentelemetry import TracingInterceptor

        trace.set_tracer_provider(provider := TracerProvider())
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(os.environ["TRACES_URL"])))
        interceptors.append(TracingInterceptor())
    logging.basicConfig(level=logging.INFO)
    await Worker(
        await Client.connect(os.environ["TEMPORAL_ADDRESS"], interceptors=interceptors),
        task_queue=os.environ["INTERLOCK_TASK_QUEUE"],
        plugins=[InterlockPlugin(agents)],
        max_cached_workflows=0,
    ).run()


if __name__ == "__main__":
    asyncio.run(main())
