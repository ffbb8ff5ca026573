"""What the ledger, the logs of faults and of people, the journal and Temporal each say happened."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field, replace

from temporalio.service import RPCError

from tests.soak.neighbours import PREFIX
from tests.soak.processes import Process
from tests.soak.workload import DRY, root
from tests.support.audit import flaws, sql

# `helper` and `book` send the ledger nothing.
_QUERIES = {
    "runs": """
        SELECT id, phase, output, ended_at, context_snapshot#>>'{failure,type}' AS failure,
            context_snapshot->>'reason' AS reason, context_snapshot#>>'{waiting,kind}' AS waiting,
            parent_id AS parent, context_snapshot#>>'{terms,undo_of}' AS undo_of, created_at,
            context_snapshot#>>'{terms,variant}' AS variant
        FROM workflow_runs ORDER BY id""",
    "effects": """
        SELECT key, run_id, status, undone_at IS NOT NULL AS undone FROM effects
        WHERE tool <> 'helper' ORDER BY key""",
    "attempts": """
        SELECT a.run_id, a.key, number, ending, deadline, ended_at, cleared, effect,
            a.error->'still_running' AS still_running, split_part(worker, '@', 1)::int AS pid,
            coalesce(arguments::jsonb->'arguments', arguments::jsonb)->>'order_id' AS order_id
        FROM attempts a JOIN calls c USING (run_id, key)
        WHERE c.tool NOT IN ('helper', 'book') ORDER BY token""",
    "delegations": "SELECT run_id, key, ending FROM attempts WHERE tool = 'helper' ORDER BY token",
    "letters": """
        SELECT run_id, reason, tool, created_at, snapshot#>>'{call,idempotency_key}' AS key
        FROM dead_letters
        WHERE resolved_at IS NULL OR reason IN ('duplicate_effect', 'conflicting_outcome')
        ORDER BY id""",
    "decided": """
        SELECT run_id, reason, snapshot#>>'{call,idempotency_key}' AS key,
            resolution->>'action' AS action
        FROM dead_letters WHERE resolved_at IS NOT NULL ORDER BY id""",
    "answers": """
        SELECT run_id, key, coalesce(body::jsonb->'content', result::jsonb) AS content
        FROM transcript JOIN calls c USING (run_id, step, slot)
        WHERE role = 'tool' AND effect <> 'read' AND c.tool <> 'helper' ORDER BY run_id, seq""",
    "waits": """
        SELECT DISTINCT run_id, input_payload->>'waited' AS kind FROM workflow_events
        WHERE event_type = 'transition' AND input_payload->>'waited' IS NOT NULL ORDER BY 1, 2""",
}
_GATEWAY_CALLS = """
    SELECT run_id, s.name, r.id IS NOT NULL AS admitted FROM gateway_calls c
    JOIN sessions s ON s.id = c.session_id LEFT JOIN workflow_runs r ON r.id = run_id ORDER BY 1"""


_DRY_TRACES = " UNION ALL ".join(
    f"SELECT run_id, '{table}' AS kind FROM {table} WHERE starts_with(run_id, '{DRY}')"
    for table in ("effects", "approvals", "dead_letters", "run_tallies")
)


@dataclass
class Evidence:
    jobs: dict = field(default_factory=dict)
    conversations: dict = field(default_factory=dict)  # of the gateway's callers, by session
    heard: list = field(default_factory=list)  # by those callers
    votes: list = field(default_factory=list)  # on their calls
    faults: list = field(default_factory=list)
    deeds: list = field(default_factory=list)
    pauses: list = field(default_factory=list)
    neighbours: dict = field(default_factory=dict)  # run id -> its kind, and how it ended
    dry_runs: dict = field(default_factory=dict)  # run id -> its phase
    dry_traces: list = field(default_factory=list)  # their claims, approvals, letters and tallies
    variants: list = field(default_factory=list)  # the ids of the runs that have one
    worker_errors: list = field(default_factory=list)
    payments: list = field(default_factory=list)
    undos: list = field(default_factory=list)
    visits: list = field(default_factory=list)
    transfers: list = field(default_factory=list)
    webhooks: list = field(default_factory=list)
    outstanding: list = field(default_factory=list)  # transfers that the ledger is not done with
    runs: list = field(default_factory=list)  # with sub-agents' runs, undo runs and the gateway's
    sessions: dict = field(default_factory=dict)  # of the gateway's calls, by run id
    unadmitted: list = field(default_factory=list)  # those of them that have no run
    effects: list = field(default_factory=list)
    attempts: list = field(default_factory=list)
    delegations: list = field(default_factory=list)
    letters: list = field(default_factory=list)
    decided: list = field(default_factory=list)  # letters
    answers: list = field(default_factory=list)
    waits: list = field(default_factory=list)  # that have ended
    flaws: dict = field(default_factory=dict)
    statuses: dict = field(default_factory=dict)  # of each run's latest workflow execution
    mismatches: dict = field(default_factory=dict)  # why a call's history does not replay

    @property
    def processes(self):
        return {id: job for id, job in self.jobs.items() if isinstance(job, Process)}

    @property
    def landed(self):
        """The keys of the calls that the ledger has applied."""
        return {each["call"] for each in self.payments + self.undos}

    def owner(self, run):
        """The id of the job or the conversation that a run belongs to."""
        return self.sessions.get(run) or root(run)

    def job_of(self, run):
        return self.jobs.get(self.owner(run)) or self.conversations[self.owner(run)]

    def victims(self, verb):
        return {fault.victim for fault in self.faults if fault.verb == verb}


def witnessed(target, users, callers, owners, webhooks, chaos):
    """What the soak has seen for itself, with no word from Postgres or Temporal."""
    return Evidence(
        jobs=users.jobs,
        conversations=callers.conversations,
        heard=list(callers.log),
        votes=list(callers.votes),
        faults=chaos.log,
        deeds=list(owners.log),
        pauses=list(chaos.pauses),
        payments=list(target.payments),
        undos=list(target.undos),
        visits=[replace(x) for x in target.visits if not (_is_dry(x.run) and x.role == "read")],
        dry_runs=dict.fromkeys(users.dry_runs),
        transfers=[replace(transfer) for transfer in target.transfers],
        webhooks=list(webhooks.log),
        outstanding=[transfer.reference for transfer in webhooks.outstanding],
    )


async def gather(cluster, chaos, witness):
    """The sources are read one after another: trust it only when two in a row are equal."""
    url = cluster.database_url
    rows = {name: await asyncio.to_thread(sql, url, query) for name, query in _QUERIES.items()}
    calls = await asyncio.to_thread(sql, url, _GATEWAY_CALLS)
    ends = {run.id: run.reason or run.phase for run in rows["runs"]}
    seen = replace(witness(), **{name: list(filter(_is_honest, rows[name])) for name in rows})
    ids = dict.fromkeys([*seen.jobs, *(run.id for run in seen.runs)])
    return replace(
        seen,
        neighbours={id: (kind, ends.get(id)) for id, kind in chaos.neighbours.items()},
        dry_runs={id: ends.get(id) for id in seen.dry_runs},
        dry_traces=await asyncio.to_thread(sql, url, _DRY_TRACES),
        variants=[run.id for run in rows["runs"] if run.variant],
        sessions={call.run_id: call.name for call in calls},
        unadmitted=[call.run_id for call in calls if not call.admitted],
        worker_errors=cluster.errors(),
        flaws=await asyncio.to_thread(flaws, url),
        statuses={run: await _status(cluster.temporal, run) for run in ids},
    )


async def mismatches(client, evidence):
    """Replay the history of each of the gateway's calls."""
    ids = [run.id for run in evidence.runs if run.id in evidence.sessions]
    replayed = zip(ids, await client.replay(ids), strict=True)
    return {id: each.mismatch for id, each in replayed if each.mismatch}


def by(rows, name, through=lambda value: value):
    """Rows or dicts, grouped by a field."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[through(row[name] if isinstance(row, dict) else getattr(row, name))].append(row)
    return grouped


def by_family(rows, name):
    return by(rows, name, root)


def _is_honest(row):
    return not (getattr(row, "run_id", None) or row.id).startswith((PREFIX, DRY))


def _is_dry(run):
    return run.startswith(DRY)


async def _status(temporal, run):
    try:
        return (await temporal.get_workflow_handle(run).describe()).status.name
    except RPCError as error:
        return error.status.name
