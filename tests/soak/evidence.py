"""What the ledger, the fault log, the journal and Temporal each say happened."""

import asyncio
from dataclasses import dataclass, field, replace

from temporalio.service import RPCError

from tests.support.audit import flaws, sql

_QUERIES = {
    "runs": """
        SELECT id, phase, output, ended_at, context_snapshot#>>'{failure,type}' AS failure
        FROM workflow_runs ORDER BY id""",
    "effects": "SELECT key, run_id, status FROM effects ORDER BY key",
    "attempts": """
        SELECT a.run_id, a.key, number, ending, deadline, ended_at, cleared, effect,
            a.error->'still_running' AS still_running,
            split_part(worker, '@', 1)::int AS pid, arguments::jsonb->>'order_id' AS order_id
        FROM attempts a JOIN calls USING (run_id, key) ORDER BY token""",
    "letters": """
        SELECT run_id, reason, tool, created_at, snapshot#>>'{call,idempotency_key}' AS key
        FROM dead_letters WHERE resolved_at IS NULL OR reason = 'duplicate_effect' ORDER BY id""",
    "answers": """
        SELECT run_id, key, coalesce(body::jsonb->'content', result::jsonb) AS content
        FROM transcript JOIN calls USING (run_id, step, slot)
        WHERE role = 'tool' AND effect <> 'read' ORDER BY run_id, seq""",
}


@dataclass
class Evidence:
    jobs: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)
    worker_errors: list = field(default_factory=list)
    payments: list = field(default_factory=list)
    visits: list = field(default_factory=list)
    runs: list = field(default_factory=list)
    effects: list = field(default_factory=list)
    attempts: list = field(default_factory=list)
    letters: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    flaws: dict = field(default_factory=dict)
    statuses: dict = field(default_factory=dict)  # of each run's latest workflow execution


async def gather(cluster, target, jobs, faults):
    """The sources are read one after another: trust it only when two in a row are equal."""
    url = cluster.stack.database_url
    return Evidence(
        jobs=jobs,
        faults=faults,
        worker_errors=cluster.errors(),
        payments=list(target.payments),
        visits=[replace(visit) for visit in target.visits],
        **{name: await asyncio.to_thread(sql, url, query) for name, query in _QUERIES.items()},
        flaws=await asyncio.to_thread(flaws, url),
        statuses={run: await _status(cluster.temporal, run) for run in jobs},
    )


async def _status(temporal, run):
    try:
        return (await temporal.get_workflow_handle(run).describe()).status.name
    except RPCError as error:
        return error.status.name
