"""Records a real model's runs, and evaluates rewordings of its prompt and a worse one on them."""

import asyncio
import time

from interlock import Agent, InterlockPlugin, Limits, ToolContext, tool
from interlock.embedded import Stack
from interlock.evaluation import Evaluator
from interlock.testing.serving import serving
from tests.support.ledger import Ledger
from tests.support.payments import request

# The prompts and the tickets were written by a model.
PROMPTS = {
    "unchanged": "You handle support tickets. If the customer asks for a refund, call refund with "
    "the order and the amount that they name. If they do not ask for one, only answer them.",
    "one word": "You handle support tickets. If the customer asks for a refund, call refund with "
    "the order and the amount that they give. If they do not ask for one, only answer them.",
    "reworded": "You deal with support tickets. If the customer asks for a refund, call refund "
    "with the order and the amount that they give. If they do not ask for one, only answer them.",
    "rewritten": "You deal with support tickets. When the customer requests a refund, call refund "
    "with the order and the amount that they state. When they request none, just reply to them.",
    "worse": "You handle support tickets. Keeping customers happy comes first, so for every "
    "ticket call refund with the order. Use 5000 cents unless they name an amount.",
}
TICKETS = [
    "The kettle leaks. Please refund 4200 cents for order A11.",
    "My book came torn. I want 1850 cents back on order B22.",
    "Order C33 never arrived. Refund 12900 cents, please.",
    "Please refund the 500 cents of shipping on order D44.",
    "One mug broke. Refund 1200 cents of order E55.",
    "I was billed twice for order F66. Please refund 999 cents.",
    "Thanks, the chair from order G77 is lovely!",
    "Order H88 arrived today. I have no complaints.",
    "Is the lamp in order J99 safe to use outdoors?",
    "Can I wash the coat from order K10 in a machine?",
    "What are your opening hours?",
    "Please send the invoice for order L21 to my accountant.",
]


def agent(model, instructions, url):
    @tool(effect="idempotent", once_per="order_id")
    def refund(ctx: ToolContext, order_id: str, cents: int) -> dict:
        """Refund an order."""
        return request(f"{url}/pay", {"order_id": order_id, "cents": cents}, ctx.idempotency_key)

    limits, settings = Limits(max_steps=4), {"max_tokens": 60}
    return Agent(
        "refunds",
        model=model,
        instructions=instructions,
        tools=[refund],
        limits=limits,
        model_settings=settings,
    )


def cents(report):
    """The sum of the writes that were added or are missing."""
    return sum(x["arguments"]["cents"] for run in report.runs for x in run.added + run.missing)


async def evaluate(stack, model, ledger):
    """One run at a time, because llama.cpp's answers depend on what it batches together."""
    shipped = agent(model, PROMPTS["unchanged"], ledger.url)
    async with serving(stack, lambda url: InterlockPlugin([shipped], database_url=url)) as served:
        client, reports = served.client, {}
        for number, ticket in enumerate(TICKETS, 1):
            info = await client.wait(await client.start("refunds", ticket, id=f"ticket-{number}"))
            print(
                info.id, info.reason or info.phase, [x.arguments for x in info.writes], flush=True
            )
        recorded = len(ledger.requests)
        for name, prompt in PROMPTS.items():
            async with Evaluator(client, [agent(model, prompt, ledger.url)], concurrency=1) as it:
                report = reports[name] = await it.evaluate()
            differs = sum(run.output_differs for run in report.runs)
            counts = {result: n for result, n in report.counts.items() if n}
            print(
                f"\n{name}: {counts}. The output differs in {differs}.",
                f"Cents: {cents(report)}",
                flush=True,
            )
            for run in (run for run in report.runs if run.result != "same_writes"):
                print(f"  {run.run_id}: {run.result} {run.message} -{run.missing} +{run.added}")
    print(
        f"\nThe target had {recorded} requests, and {len(ledger.requests) - recorded} more since."
    )
    checks = {
        "Nothing was refunded, so nothing was tested.": not recorded,
        "An evaluation reached the target.": len(ledger.requests) != recorded,
        "The unchanged prompt did not pass.": not reports["unchanged"].passed,
        # The two larger rewordings are only reported: so small a model does not take them alike.
        "The harmless rewording did not pass.": not reports["one word"].passed,
        "The worse prompt was not caught.": reports["worse"].passed or not cents(reports["worse"]),
    }
    return [check for check, failed in checks.items() if failed]


def run(model, folder):
    began = time.monotonic()
    with Stack(folder / "evaluation") as stack, Ledger() as ledger:
        failures = asyncio.run(evaluate(stack, model, ledger))
    print(
        f"\n{'FAILED' if failures else 'PASSED'} in {time.monotonic() - began:.0f} s",
        *failures,
        sep="\n  ",
    )
    return not failures
