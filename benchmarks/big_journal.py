"""A large journal, made by running a few scripted runs and copying their rows.

Only the tables that pages read are copied, and the copies' hash chains do not verify.
"""

import asyncio
from typing import Any

import psycopg
from temporalio.worker import Worker

from benchmarks.rig import Broken, Rig, new_id
from interlock import Agent, Client, InterlockPlugin, Limits, Price, ask, deny, tool
from interlock.journal.migrate import migrate
from interlock.testing import ScriptedModel, call

AGENTS, TENANTS, DAYS = 4, 50, 7

# Each original's calls, the phase in which it is left, and its copies among a thousand runs.
ORIGINALS: dict[str, tuple[list[Any], str, int]] = {
    "short": ([call("look", order=1)], "completed", 400),
    "usual": ([call("look", order=1), call("search"), call("pay", cents=5)], "completed", 400),
    "denied": ([call("search"), call("pay", cents=-5), call("pay", cents=5)], "completed", 160),
    "long": ([call("look", order=n) for n in range(60)], "completed", 1),
    "cancelled": ([call("search"), call("crash")], "cancelled", 19),
    "parked": ([call("search"), call("crash")], "dead_lettered", 10),
    "asking": ([call("search"), call("pay", cents=500)], "awaiting_approval", 10),
}

_PLAN = f"""
CREATE TEMP TABLE copies AS
SELECT md5(n::text) AS new_id, (%(originals)s::text[])[1 + n * 7919 %% 1000] AS original,
    'agent-' || floor(random() * {AGENTS}) AS agent,
    'tenant-' || floor(random() ^ 3 * {TENANTS}) AS tenant,
    'v' || n * 3 / %(runs)s AS release,
    interval '{DAYS} days' * (%(runs)s - n) / %(runs)s AS age
FROM generate_series(0::bigint, %(runs)s - 1) n
"""
_CHANGES = {
    "workflow_runs": {
        "id": "new_id",
        "idempotency_key": "new_id",
        "workflow_name": "agent",
        "agent_version": "release",
        "principal": "principal || jsonb_build_object('tenant', tenant)",
        "tallied": "false",
    },
    "workflow_events": {
        "id": "md5(new_id || id)",
        "run_id": "new_id",
        "execution_duration_ms": "execution_duration_ms * -ln(1 - random())",
    },
    "approvals": {"id": "md5(new_id || id)", "run_id": "new_id"},
    "dead_letters": {"run_id": "new_id", "cause": "cause || ':' || agent"},
}
_COLUMNS = """
SELECT column_name, data_type FROM information_schema.columns
WHERE table_schema = 'interlock' AND table_name = %s AND is_identity = 'NO'
"""


def _agent() -> Agent:
    @tool(effect="read")
    async def look(order: int) -> dict[str, Any]:
        return {"order": order, "lines": ["An item of the order, as a shop describes it."] * 8}

    @tool(effect="read")
    async def search() -> list[int]:
        return list(range(40))

    @tool(effect="read")
    async def crash() -> str:
        raise RuntimeError

    @tool
    async def pay(cents: int) -> str:
        return "paid"

    pay.guard(lambda cents: deny("Negative.") if cents < 0 else ask("Big") if cents > 99 else None)
    return Agent(
        "agent-0",
        model=ScriptedModel(lambda name: [*ORIGINALS[name][0], "Done."]),
        tools=[look, search, crash, pay],
        price=Price(input=1, output=5),
        limits=Limits(max_steps=100),
    )


async def fill(rig: Rig, database_url: str, events: int) -> None:
    """Leave at least so many events, which the statistics have yet to count."""
    migrate(database_url)
    queue, plugin = new_id(), InterlockPlugin([_agent()], database_url=database_url)
    async with (
        Worker(rig.temporal, task_queue=queue, plugins=[plugin]),
        await Client.connect(rig.temporal, database_url=database_url, task_queue=queue) as client,
    ):
        for name in ORIGINALS:
            await _perform(client, name)
    await asyncio.to_thread(_copy, database_url, events)


async def _perform(client: Client, name: str) -> None:
    await client.start("agent-0", name, id=name, principal={"id": "u"})
    run, phase = await client.wait(name), ORIGINALS[name][1]
    if phase == "cancelled":
        await client.cancel(name)
        while (run := await client.show(name)).phase == "dead_lettered":
            await asyncio.sleep(0.1)
    if run.phase != phase:
        raise Broken(f"The run {name} is {run.phase}, not {phase}.")


def _copy(database_url: str, events: int) -> None:
    originals = [name for name, (*_, copies) in ORIGINALS.items() for _ in range(copies)]
    with psycopg.connect(database_url, autocommit=True) as db:
        db.execute("SET search_path = interlock; SELECT setseed(0)")
        sizes = dict(db.execute("SELECT id, events FROM workflow_runs").fetchall())
        runs = 1000 * -(-events // sum(sizes[name] for name in originals))
        db.execute(_PLAN, {"originals": originals, "runs": runs})
        db.execute("ANALYZE")
        for table, changes in _CHANGES.items():
            values = {
                name: changes.get(name, f"t.{name}" + " - age" * type.startswith("timestamp"))
                for name, type in db.execute(_COLUMNS, [table]).fetchall()
            }
            key = "id" if table == "workflow_runs" else "run_id"
            db.execute(
                f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(values.values())} "
                f"FROM (SELECT * FROM copies ORDER BY age DESC) c, "
                f"LATERAL (SELECT * FROM {table} WHERE {key} = original OFFSET 0) t"
            )
        db.execute("ANALYZE")
