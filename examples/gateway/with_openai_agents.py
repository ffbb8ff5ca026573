"""An agent of the OpenAI Agents SDK. It reads a ticket from each line of its input."""

import asyncio
import json
import os
import sys

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner
from openai import AsyncOpenAI

from interlock.adapters import Remote
from interlock.adapters.openai_agents import gateway_tools


async def main():
    remote = Remote(os.environ["DESK_URL"], token=os.environ.get("DESK_TOKEN"))
    agent = Agent(
        "refunds",
        instructions="Refund the customer's order.",
        model=OpenAIChatCompletionsModel(os.environ["MODEL"], AsyncOpenAI()),
        tools=await gateway_tools(remote, "desk"),
    )
    for ticket in map(json.loads, sys.stdin):
        config = RunConfig(group_id=ticket["id"], tracing_disabled=True)  # the group is the session
        try:
            async with asyncio.timeout(ticket.get("timeout")):
                answer = (await Runner.run(agent, ticket["text"], run_config=config)).final_output
        except TimeoutError:
            answer = None
        print(json.dumps({"answer": answer}), flush=True)


asyncio.run(main())
