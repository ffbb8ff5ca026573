"""Conversations, and a search of everything that a run leaves behind."""

import base64
import re

from temporalio.service import RPCError, RPCStatusCode

from interlock import Agent
from interlock.testing import ScriptedModel

ANN = {"id": "ann", "tenant": "acme"}


def chat(script, *tools, name="chat", **options):
    return Agent(name, model=ScriptedModel(script), tools=tools, conversational=True, **options)


def echo(heard):
    return f"Heard {heard[-1]}"


def story(messages):
    """Each message as a list of its texts, its calls with their statuses, and its own status."""

    def told(part):
        return part.text if part.kind == "text" else (part.tool, part.status)

    return [[*map(told, each.parts), *filter(None, [each.status])] for each in messages]


async def calls(client, run_id):
    return [x for each in await client.messages(run_id) for x in each.parts if x.kind == "call"]


def tables_with(sql, text):
    """Also where it is in Base64, as in an exact form, or in a file."""
    found = set()
    for (table,) in sql("SELECT tablename FROM pg_tables WHERE schemaname = 'interlock'"):
        rows = " ".join(row for (row,) in sql(f"SELECT t::text FROM {table} t"))
        if text.encode().hex() in rows or holds(rows.encode(), text):
            found.add(table)
    return found


def holds(data, text):
    words = re.findall(rb"[\w-]{16,}", data)
    decoded = (base64.urlsafe_b64decode(word[: len(word) // 4 * 4]) for word in words)
    return any(text.encode() in each for each in (data, *decoded))


async def histories_with(temporal, task_queue, text):
    found = set()
    async for each in temporal.list_workflows(f"TaskQueue = '{task_queue}'"):
        try:
            history = await temporal.get_workflow_handle(
                each.id, run_id=each.run_id
            ).fetch_history()
        except RPCError as error:  # the listing lags behind a deletion
            assert error.status == RPCStatusCode.NOT_FOUND
            continue
        if any(holds(event.SerializeToString(), text) for event in history.events):
            found.add(each.id)
    return found
