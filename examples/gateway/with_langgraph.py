"""A LangGraph agent. It reads a ticket from each line of its input."""

import asyncio
import json
import os
import sys

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from interlock.adapters import Remote
from interlock.adapters.langchain import gateway_tools


async def main():
    remote = Remote(os.environ["DESK_URL"], token=os.environ.get("DESK_TOKEN"))
    graph = create_agent(
        ChatOpenAI(model=os.environ["MODEL"]),
        await gateway_tools(remote, "desk"),
        system_prompt="Refund the customer's order.",
    )
    for ticket in map(json.loads, sys.stdin):
        config = {"configurable": {"thread_id": ticket["id"]}}  # the thread is the session
        try:
            async with asyncio.timeout(ticket.get("timeout")):
                state = await graph.ainvoke({"messages": [("user", ticket["text"])]}, config)
                answer = state["messages"][-1].text
        except TimeoutError:
            answer = None
        print(json.dumps({"answer": answer}), flush=True)


asyncio.run(main())
