"""A Pydantic AI agent. It reads a ticket from each line of its input."""

import asyncio
import json
import os
import sys

from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel

from interlock.adapters import Remote
from interlock.adapters.pydantic_ai import gateway_tools


async def main():
    remote = Remote(os.environ["DESK_URL"], token=os.environ.get("DESK_TOKEN"))
    agent = Agent(
        OpenAIChatModel(os.environ["MODEL"]),
        instructions="Refund the customer's order.",
        tools=await gateway_tools(remote, "desk"),
    )
    for ticket in map(json.loads, sys.stdin):
        try:
            async with asyncio.timeout(ticket.get("timeout")):
                # The conversation is the session.
                answer = (await agent.run(ticket["text"], conversation_id=ticket["id"])).output
        except TimeoutError:
            answer = None
        print(json.dumps({"answer": answer}), flush=True)


asyncio.run(main())
