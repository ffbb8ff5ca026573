"""Finding out why runs would not work here. It changes nothing, and calls no model."""

from collections.abc import Awaitable, Sequence
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest

from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.contracts.machine import Reason
from interlock.core.checks import Check
from interlock.errors import InterlockError
from interlock.journal import migrate
from interlock.journal.queries import letters
from interlock.journal.stores import registry

if TYPE_CHECKING:
    from interlock.agents.agent import Agent

# A worker registers every two seconds. Temporal remembers one for minutes after it has gone.
_ALIVE = timedelta(seconds=20)


async def examine(
    connection: Connection, task_queue: str, agents: Sequence["Agent"]
) -> list[Check]:
    temporal = await _check("Temporal", _temporal(connection))
    journal = await _check("journal", _journal(connection))
    checks = [temporal, journal]
    if temporal.status == journal.status == "ok":
        checks.append(await _check("workers", _workers(connection, task_queue, agents)))
    else:
        checks.append(_skipped("workers", "It needs Temporal and the journal."))
    if journal.status == "ok":
        checks.append(await _check("durability", _durability(connection)))
        checks.append(await _check("model calls", _model_calls(connection, agents)))
    if not agents:
        return [*checks, _skipped("models", "To check their settings: interlock doctor APP")]

    from interlock.agents.registry import AgentRegistry  # imports the model layer

    for agent in AgentRegistry(agents).with_variants:
        name = f"{agent.name}, variant {agent.variant}" if agent.variant else agent.name
        checks.append(await _check(f"model of {name}", _models(agent)))
    return checks


async def _check(name: str, finding: Awaitable[str]) -> Check:
    try:
        return Check(name=name, status="ok", detail=await finding)
    except InterlockError as error:
        return Check(name=name, status="failed", detail=str(error))


def _skipped(name: str, why: str) -> Check:
    return Check(name=name, status="skipped", detail=why)


async def _temporal(connection: Connection) -> str:
    try:
        async with connection.temporal() as temporal:
            request = DescribeNamespaceRequest(namespace=temporal.namespace)
            await temporal.workflow_service.describe_namespace(request, timeout=RPC_TIMEOUT)
    except NotInTemporal:
        raise InterlockError(
            f"Temporal has no namespace {temporal.namespace!r}. Create it with `temporal operator "
            "namespace create`, or correct TEMPORAL_NAMESPACE."
        ) from None
    whose = ", this folder's own" if connection.servers.embedded else ""
    return f"{temporal.service_client.config.target_host}{whose}, namespace {temporal.namespace}"


async def _journal(connection: Connection) -> str:
    revision, latest = await connection.journal.transact(migrate.revisions)
    if revision != latest:
        found = f"The journal is at revision {revision}" if revision else "There is no journal yet"
        raise InterlockError(f"{found}. Start a worker, or run `interlock migrate`.")
    await connection.journal.check_writable()
    return f"revision {revision}"


async def _durability(connection: Connection) -> str:
    if off := await connection.journal.transact(migrate.unsafe_settings):
        raise InterlockError(
            f"Postgres has {' and '.join(off)} off, so a crash can make it forget a write that a "
            "target has applied. Turn that on."
        )
    return "fsync and synchronous_commit are on"


async def _workers(connection: Connection, task_queue: str, agents: Sequence["Agent"]) -> str:
    listing = partial(registry.list_agents, task_queue=task_queue, within=_ALIVE)
    served = [each.name for each in await connection.journal.transact(listing) if each.served]
    polled = await connection.pollers(task_queue)
    start = "Start one with `interlock dev APP` or `interlock worker APP`"
    if not (served or polled):
        raise InterlockError(
            f"No worker serves the task queue {task_queue!r}. {start}, or correct "
            "INTERLOCK_TASK_QUEUE."
        )
    if not served:
        raise InterlockError(
            f"Temporal has lately seen a worker on {task_queue!r}, but this journal has not: it "
            f"has stopped, or has another INTERLOCK_DATABASE_URL. {start}, with this one."
        )
    if not polled:
        raise InterlockError(
            f"A worker for {task_queue!r} uses this journal, but not this Temporal. Give it the "
            "same TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE."
        )
    if missing := [agent.name for agent in agents if agent.name not in served]:
        raise InterlockError(
            f"The workers on {task_queue!r} serve {', '.join(served)}, and not "
            f"{', '.join(missing)}. Restart them with this app."
        )
    return f"task queue {task_queue} serves {', '.join(served)}"


async def _model_calls(connection: Connection, agents: Sequence["Agent"]) -> str:
    """A key that is set but wrong shows only when it is used."""
    names: list[str | None] = [agent.name for agent in agents]
    for name in names or [None]:
        query = partial(letters.list_dead_letters, agent=name, cause=Reason.MODEL_FAILED, limit=1)
        for letter in await connection.journal.transact(query):
            raise InterlockError(
                f"The provider has rejected a request of {letter.agent}, as it does for a wrong "
                f"key or model name. See its answer with: interlock dlq show {letter.run_id}"
            )
    return "no run is parked as model_failed"


async def _models(agent: "Agent") -> str:
    from interlock.agents.models import pricing, request

    models = [request.resolve(agent, each) for each in agent.models]
    for each in models:
        pricing.check(agent, each, agent.budgets.values())
    return ", ".join(each.model_id for each in models) or "a gateway has no model"
