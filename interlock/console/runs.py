"""Reading and steering runs."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AwareDatetime, BaseModel, Field

from interlock.audit.verify import AuditReport
from interlock.client import ActionOutcome, Erased, Event, RunInfo
from interlock.console.asking import (
    After,
    Body,
    Done,
    ExactRoute,
    Filter,
    Full,
    Limit,
    Operator,
    Page,
    RunId,
    StarterOrOperator,
    Viewer,
    Wait,
    Why,
    page,
)
from interlock.console.sending import Key, check_may_steer, own_id
from interlock.contracts.machine import Phase
from interlock.contracts.payloads import Label

_FULL_EVENTS = 20  # each may hold a megabyte

router = APIRouter(tags=["runs"], route_class=ExactRoute)


class NewFork(Body):
    step: Annotated[int, Field(ge=1, le=10**9, description="The first step to run again.")]
    dry_run: bool = Field(False, description="Check and record the run's writes, but send none.")


class Cancellation(BaseModel):
    why: Why = ""


class Erasure(Body):
    principal: Label | None = Field(None, description="The id of the principal to erase.")
    run_id: str | None = Field(None, max_length=1000, description="Or else the run to erase.")
    tenant: Filter = Field(None, description="The default is the token's tenant.")
    yes: bool = Field(False, description="Erase it, and do not only count.")
    why: Why = ""


@router.get("/runs")
async def list_runs(
    asker: Viewer,
    agent: Filter = None,
    phase: Phase | None = None,
    tenant: Filter = None,
    requester: Filter = None,
    prefix: Annotated[str | None, Query(max_length=1000, description="How the id begins.")] = None,
    session: Filter = None,
    dry_run: bool | None = None,
    since: AwareDatetime | None = None,
    until: AwareDatetime | None = None,
    after: After = None,
    limit: Limit = 50,
) -> Page[RunInfo]:
    """List runs, newest first and without their outputs.

    `requester` is a principal's id, and `session` is the name of a gateway's session. `since` and
    `until` apply to the time when a run started.
    """
    found = await asker.client.runs(
        agent=agent,
        phase=phase,
        tenant=asker.tenant(tenant),
        requester=requester,
        prefix=prefix,
        session=session,
        dry_run=dry_run,
        since=since,
        until=until,
        after=after,
        limit=limit + 1,
    )
    return page(found, limit, lambda run: run.id)


@router.get("/run")
async def show_run(asker: Viewer, run_id: RunId) -> RunInfo:
    """Get a run's phase, usage and output, what it waits for, its writes and its undo.

    The output of a conversation is its latest reply.
    """
    return await asker.run(run_id)


@router.get("/run/outcome")
async def show_outcome(asker: Viewer, run_id: RunId, wait: Wait = 0) -> ActionOutcome:
    """Get where a run and its writes stand after an action, such as a cancel or an undo."""
    await asker.run(run_id)
    return await asker.client.outcome(run_id, wait=wait)


@router.get("/run/events")
async def list_events(
    asker: Viewer,
    run_id: RunId,
    after: Annotated[
        int, Query(ge=0, lt=2**31, description="Begin after the event with this `seq`.")
    ] = 0,
    limit: Limit = 200,
    full: Full = False,
) -> Page[Event]:
    """List a run's events in order. They are its audit trail.

    With `full`, a page has at most 20 events.
    """
    await asker.run(run_id)
    limit = min(limit, _FULL_EVENTS) if full else limit
    found = await asker.client.events(run_id, after=after, limit=limit + 1, full=full)
    return page(found, limit, lambda event: event.seq)


@router.get("/run/audit")
async def verify_run(asker: Viewer, run_id: RunId) -> AuditReport:
    """Check a run's events against their hashes. With no `findings`, nothing wrong was found."""
    await asker.run(run_id)
    return await asker.client.audit.verify(run_id)


@router.post("/run/close")
async def close_run(asker: StarterOrOperator, run_id: RunId) -> Done:
    """End a conversation, once it has answered the messages that wait."""
    await check_may_steer(asker, run_id)
    await asker.client.close(run_id)
    return Done(run_id=run_id, action="close")


@router.post("/run/cancel")
async def cancel_run(
    asker: StarterOrOperator, run_id: RunId, body: Cancellation | None = None
) -> Done:
    """Ask a run to stop, and record who asked and why.

    The run starts nothing new, and waits for a write in flight.
    """
    await check_may_steer(asker, run_id)
    await asker.client.cancel(run_id, by=asker.caller.name, why=body.why if body else "")
    return Done(run_id=run_id, action="cancel")


@router.post("/erase")
async def erase(asker: Operator, body: Erasure) -> Erased:
    """Remove what a principal or a run said and did, from the journal and from Temporal.

    This cannot be undone, so it only counts unless `yes` is true.
    """
    return await asker.client.erase(
        principal=body.principal,
        run_id=body.run_id,
        tenant=asker.tenant(body.tenant),
        by=asker.caller.name,
        why=body.why,
        dry_run=not body.yes,
    )


@router.post("/run/fork")
async def fork_run(asker: Operator, run_id: RunId, body: NewFork, key: Key = None) -> Done:
    """Start a new run from a step of this one, as this run's own principal.

    `run_id` in the answer is the new run's id.
    """
    await asker.run(run_id)
    fork = await asker.client.fork(
        run_id, body.step, id=own_id(asker.caller, key), by=asker.caller.name, dry_run=body.dry_run
    )
    return Done(run_id=fork, action="fork")
