"""Choosing the recorded runs to evaluate, and exporting them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple, cast

from interlock.agents.agent import Agent
from interlock.agents.registry import AgentRegistry
from interlock.client import Client
from interlock.client.given import as_period
from interlock.contracts.events import EventType
from interlock.core.policy import Duration
from interlock.errors import Invalid, Refused
from interlock.evaluation.comparison import RunSummary
from interlock.journal.queries import summaries
from interlock.journal.queries.summaries import Summary
from interlock.journal.tables import Connection
from interlock.runs import dry_runs


class Record(NamedTuple):
    agent: str
    summary: Summary


def summary(db: Connection, agents: AgentRegistry, run_id: str) -> Summary | None:
    return summaries.of(db, run_id, {name: agent.sensitive for name, agent in agents.items()})


async def read(client: Client, agents: AgentRegistry, run_id: str) -> Record:
    """Raises Refused or NotFound for a run that cannot be evaluated."""

    def query(db: Connection) -> Record:
        run, _ = dry_runs.recorded(db, run_id)
        if run.workflow_name not in agents:
            raise Refused(
                f"Run {run.id} belongs to the agent {run.workflow_name!r}, which is not among "
                f"those given: {', '.join(agents)}. Evaluate it with its own app."
            )
        return Record(run.workflow_name, cast(Summary, summary(db, agents, run.id)))

    return await client._journal.transact(query)


async def choose(
    client: Client,
    agents: AgentRegistry,
    agent: str | None,
    run_ids: Iterable[str],
    period: Duration | None,
    limit: int,
) -> tuple[list[Record], list[str]]:
    """Also return the ids of the runs that are left out. One that is named never is."""
    if named := list(dict.fromkeys(run_ids)):
        return [await read(client, agents, id) for id in named], []
    since = None if period is None else datetime.now(UTC) - as_period(period, "period")
    if agent is not None and agent not in agents:
        raise Invalid(f"There is no agent {agent!r}. The agents are: {', '.join(agents)}.")
    latest = partial(
        summaries.latest, agents=[agent] if agent else [*agents], since=since, limit=limit
    )
    found = [await read(client, agents, id) for id in await client._journal.transact(latest)]
    steered = [each.summary.id for each in found if each.summary.steered]
    return [each for each in found if not each.summary.steered], steered


async def recorded_dataset(
    client: Client,
    agents: Sequence[Agent],
    *,
    agent: str | None = None,
    run_ids: Iterable[str] = (),
    period: Duration | None = None,
    limit: int = 100,
) -> dict[str, Any]:
    """Return recorded runs as JSON that `pydantic_evals.Dataset.from_dict` reads.

    The runs are chosen as `Evaluator.evaluate` chooses them. Sensitive values are hidden.
    """
    records, _ = await choose(client, AgentRegistry(agents), agent, run_ids, period, limit)
    return {"name": "recorded runs", "cases": [await _case(client, each) for each in records]}


async def _case(client: Client, record: Record) -> dict[str, Any]:
    id, mask = record.summary.id, record.summary.mask
    info, events = await client.show(id), await client.events(id, full=True)
    said = [each.input_payload for each in events if each.event_type == EventType.MESSAGE]
    return {
        "name": id,
        "inputs": {
            "run_id": id,
            "input": mask.scrub(mask.hide("input", events[0].input_payload["input"])),
            "messages": [mask.scrub(each["text"]) for each in said if "text" in each],
        },
        "expected_output": RunSummary.of(record.summary).model_dump(mode="json"),
        "metadata": info.model_dump(mode="json", include={"agent", "variant", "created_at"}),
    }
