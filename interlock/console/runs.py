"""Starting, reading and steering runs."""

import asyncio
import hashlib
from typing import Annotated, Any

from fastapi import APIRouter, Header, HTTPException, Query, Response
from pydantic import AwareDatetime, BaseModel, Field

from interlock.client import Event, RunInfo
from interlock.client.verify import AuditReport
from interlock.client.waiting import admitted
from interlock.console.asking import (
    After,
    Asker,
    Body,
    Done,
    Filter,
    Limit,
    Operator,
    Page,
    RunId,
    Starter,
    StarterOrOperator,
    Viewer,
    page,
)
from interlock.console.tokens import Caller, Role
from interlock.core.errors import Invalid, RunFailed
from interlock.core.machine import Phase
from interlock.core.payloads import Label
from interlock.core.text import dumps

ADMISSION_WAIT = 5.0

router = APIRouter(tags=["runs"])

Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="The same key and body act once. With another body the answer is 409.",
    ),
]


class NewRun(Body):
    agent: Label
    input: Any


class Started(BaseModel):
    run_id: str
    admitted: bool = Field(description="False while it waits for a worker, and cannot be read.")


class NewFork(Body):
    step: Annotated[int, Field(ge=1, le=10**9, description="The first to be taken anew.")]


class NewMessage(Body):
    text: str  # with a constraint, pydantic would refuse the lone surrogates that real text has


@router.get("/runs")
async def list_runs(
    asker: Viewer,
    agent: Filter = None,
    phase: Phase | None = None,
    tenant: Filter = None,
    prefix: Filter = None,
    since: AwareDatetime | None = None,
    until: AwareDatetime | None = None,
    after: After = None,
    limit: Limit = 50,
) -> Page[RunInfo]:
    """Newest first, without outputs. `prefix` is of the id; `since` and `until` of the start."""
    found = await asker.client.runs(
        agent=agent,
        phase=phase,
        tenant=asker.tenant(tenant),
        prefix=prefix,
        since=since,
        until=until,
        after=after,
        limit=limit + 1,
    )
    return page(found, limit, lambda run: run.id)


@router.post("/runs", status_code=201, responses={202: {"model": Started}})
async def start_run(asker: Starter, body: NewRun, response: Response, key: Key = None) -> Started:
    """Start a run as the token's principal. 202 means that no worker has taken it up yet."""
    run_id = await asker.client.start(
        body.agent, body.input, id=_own_id(asker.caller, key), principal=asker.caller.principal
    )
    try:
        await asyncio.wait_for(admitted(asker.client._connection, run_id), ADMISSION_WAIT)
    except RunFailed as refusal:
        raise Invalid(str(refusal)) from None
    except TimeoutError:
        response.status_code = 202
        return Started(run_id=run_id, admitted=False)
    return Started(run_id=run_id, admitted=True)


@router.get("/run")
async def show_run(asker: Viewer, run_id: RunId) -> RunInfo:
    """Where a run stands, with its output or a conversation's latest reply."""
    return await asker.run(run_id)


@router.get("/run/events")
async def list_events(
    asker: Viewer,
    run_id: RunId,
    after: Annotated[int, Query(ge=0, lt=2**31, description="A `seq`.")] = 0,
    limit: Limit = 200,
) -> Page[Event]:
    """The run's audit trail, in order."""
    await asker.run(run_id)
    found = await asker.client.events(run_id, after=after, limit=limit + 1)
    return page(found, limit, lambda event: event.seq)


@router.get("/run/audit")
async def verify_run(asker: Viewer, run_id: RunId) -> AuditReport:
    """Check the audit trail against its hashes. With no `findings`, nothing was seen amiss."""
    await asker.run(run_id)
    return await asker.client.audit.verify(run_id)


@router.post("/run/messages")
async def send_message(
    asker: StarterOrOperator, run_id: RunId, body: NewMessage, key: Key = None
) -> Done:
    """Queue a message for a conversation."""
    await _check_may_steer(asker, run_id)
    if not body.text.strip():
        raise Invalid("The message has no text.")
    await asker.client.send(run_id, body.text, id=_own_id(asker.caller, key))
    return Done(run_id=run_id, action="message")


@router.post("/run/close")
async def close_run(asker: StarterOrOperator, run_id: RunId) -> Done:
    """End a conversation, once it has answered the messages that wait."""
    await _check_may_steer(asker, run_id)
    await asker.client.close(run_id)
    return Done(run_id=run_id, action="close")


@router.post("/run/cancel")
async def cancel_run(asker: StarterOrOperator, run_id: RunId) -> Done:
    """Ask a run to stop. It starts nothing new, and waits for a write in flight."""
    await _check_may_steer(asker, run_id)
    await asker.client.cancel(run_id)
    return Done(run_id=run_id, action="cancel")


@router.post("/run/fork")
async def fork_run(asker: Operator, run_id: RunId, body: NewFork, key: Key = None) -> Done:
    """Run again from a step, as the run's own principal. `run_id` in the answer is the fork's."""
    await asker.run(run_id)
    fork = await asker.client.fork(run_id, body.step, id=_own_id(asker.caller, key))
    return Done(run_id=fork, action="fork")


async def _check_may_steer(asker: Asker, run_id: str) -> None:
    # Whoever talks to a run borrows its principal's scopes.
    theirs = (await asker.run(run_id)).principal
    own = asker.caller.is_user_of(theirs) and {*theirs.scopes} <= {*asker.caller.scopes}
    if not own and Role.OPERATE not in asker.caller.roles:
        raise HTTPException(403, "The run has another principal, so this needs the role operate.")


def _own_id(caller: Caller, key: str | None) -> str | None:
    """An id that no other caller's key leads to."""
    if key is None:
        return None
    digest = hashlib.sha256(dumps([caller.tenant, caller.name, key]).encode())
    return f"api-{digest.hexdigest()[:32]}"
