"""Runs against a real Chat Completions server: `python -m tests.real_model URL`.

The model may be as poor as you like. What is checked is that each run ends or parks, for a reason
that its events bear out. The server's context must be 512 tokens.
"""

import argparse
import asyncio
import sys
import tempfile
from contextlib import aclosing
from pathlib import Path

from pydantic import BaseModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from interlock import Agent, InterlockPlugin, Limits
from interlock.embedded import Stack
from interlock.testing.serving import serving
from tests.support.ledger import Ledger
from tests.support.payments import paying

QUESTION = "What is the capital of France? Answer in one short sentence."
REFUND = "Pay 100 cents for order A1."
FILLER = "The parcel left the depot on Monday. " * 12  # about a quarter of the context
LIMITS = Limits(max_steps=5)


class Capital(BaseModel):
    city: str


def cases(url, ledger):
    """Each agent, with the messages that it is sent."""
    model = OpenAIChatModel("local", provider=OpenAIProvider(url, api_key="none"))
    for stream in (False, True):
        for name, messages, max_tokens, options in [
            ("text", [QUESTION], 32, {}),
            ("typed", [QUESTION], 32, {"output_type": Capital}),
            ("pay", [REFUND], 32, {"tools": [paying(ledger.url)]}),
            ("tiny", [QUESTION], 2, {}),
            ("long-input", [FILLER * 8], 32, {}),
            ("long-talk", [QUESTION, *[FILLER + QUESTION] * 4], 32, {"conversational": True}),
        ]:
            options |= {"model_settings": {"max_tokens": max_tokens, "temperature": 0}}
            name += "-streamed" * stream
            yield Agent(name, model=model, stream=stream, limits=LIMITS, **options), messages


async def play(client, agent, messages):
    run_id = await client.start(agent.name, messages[0])
    info = await client.wait(run_id)
    for message in messages[1:]:
        if not info.reason:
            await client.send(run_id, message)
            info = await client.wait(run_id)
    if info.phase == "awaiting_input":
        await client.close(run_id)
        while (await client.show(run_id)).phase == "awaiting_input":
            await asyncio.sleep(0.1)
    return await client.show(run_id)


async def judge(client, agent, info, payments):
    """What happened, and the checks that do not hold."""
    events = await client.events(info.id)

    def outputs(type):
        return [event.output_payload for event in events if event.event_type == type]

    replies, errors = outputs("model_reply"), outputs("model_error")
    last = replies[-1] if replies else {}
    recent = replies[-LIMITS.max_repairs :]
    too_long = [error for error in errors if "context" in error["message"].lower()]
    checks = {
        "usage": info.input_tokens == sum(reply["input_tokens"] for reply in replies)
        and all(reply["input_tokens"] and reply["output_tokens"] for reply in replies),
        "payments": payments == len(outputs("tool_result")),
        "only context errors": errors == too_long,
    }
    match info.reason or info.phase:
        case "completed" if agent.typed_output:
            checks["output"] = not last.get("flaw") and bool(Capital(**info.output))
        case "completed":
            checks["output"] = not last.get("flaw") and info.output.strip() == last["text"].strip()
        case "fixation":
            checks["rejections"] = len(recent) == LIMITS.max_repairs and all(
                reply.get("flaw") or reply.get("calls") or agent.typed_output for reply in recent
            )
        case "model_failed":
            asked = [e.event_type for e in events if e.event_type.startswith("model_")]
            checks["error"] = asked[-1] == "model_error"
        case "limit_reached":
            checks["steps"] = len(replies) >= LIMITS.max_steps
        case _:
            checks["a reason that this script can bear out"] = False
    if agent.name.startswith("long-input"):
        checks["refused at once"] = info.reason == "model_failed" and len(too_long) == 1
    if agent.conversational:
        checks["compacted"] = bool(outputs("compaction")) and info.reason != "model_failed"
    if agent.stream:
        async with aclosing(client._feeds.text(info.id)) as polls:  # `stream` outwaits a parked run
            chunks, _ = await anext(polls)
        text = "".join(chunk.text or "" for chunk in chunks)
        checks["streamed text"] = text == "".join(reply.get("text", "") for reply in replies)
    flaws = [reply.get("flaw", "whole") for reply in replies]
    told = (
        f"{info.reason or info.phase}; replies {flaws}; errors {len(errors)}; "
        f"compactions {len(outputs('compaction'))}; payments {payments}; {last.get('text')!r}"
    )
    return told, [name for name, holds in checks.items() if not holds]


async def main(url):
    sound = True
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack, Ledger() as ledger:
        played = list(cases(url, ledger))
        agents = [agent for agent, _ in played]
        async with serving(stack, lambda db: InterlockPlugin(agents, database_url=db)) as clock:
            for agent, messages in played:
                ledger.reset()
                info = await asyncio.wait_for(play(clock.client, agent, messages), 600)
                told, failed = await judge(clock.client, agent, info, len(ledger.payments))
                print(f"{f'FAILED {failed}' if failed else 'ok'} {agent.name}: {told}", flush=True)
                sound &= not failed
    return sound


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="such as http://127.0.0.1:8080/v1")
    sys.exit(not asyncio.run(main(parser.parse_args().url)))
