"""Dead letters, and what operators do about them."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, model_validator

from interlock.client import CauseCount, DeadLetter
from interlock.client.dlq import Signed
from interlock.console.asking import (
    Asker,
    Body,
    Done,
    Filter,
    Limit,
    Operator,
    Page,
    RunId,
    Viewer,
    Why,
    page,
)
from interlock.core.machine import Reason

_LONGEST_BULK = 60  # seconds: proxies give up on a request after about this

router = APIRouter(tags=["dead letters"])


class Decision(Body):
    why: Why = ""
    letter: int | None = Field(None, ge=1, lt=10**15, description="Refuse unless it is still open.")


class Retry(Decision):
    max_steps: int | None = Field(None, ge=1, le=10**9, description="A new step limit.")
    top_up: float | None = Field(None, gt=0, le=1e15, description="For the budget that ran out.")


class Edit(Decision):
    arguments: dict[str, Any] = Field(description="All of them.")


class Resolve(Decision):
    result: Any


class RetryMany(Body):
    all: bool = Field(False, description="Needed if no filter is given.")
    agent: Filter = None
    tool: Filter = None
    cause: Filter = None
    tenant: Filter = None
    after: str | None = Field(None, pattern="^[0-9]{1,15}$", description="The last `next`.")
    limit: int = Field(50, ge=1, le=500)
    per_second: float = Field(10, gt=0, le=1000)
    dry_run: bool = False
    why: Why = ""

    @model_validator(mode="after")
    def _is_meant(self) -> Self:
        if not self.all and {self.agent, self.tool, self.cause, self.tenant} == {None}:
            raise ValueError("give `agent`, `tool`, `cause` or `tenant`, or set `all`")
        if not self.dry_run and self.limit > _LONGEST_BULK * self.per_second:
            raise ValueError(f"it would take over {_LONGEST_BULK} s at this pace: lower `limit`")
        return self


class Retried(BaseModel):
    run_id: str
    letter: int
    reason: Reason
    retried: bool
    refused: str | None


@router.get("/dead-letters")
async def list_dead_letters(
    asker: Viewer,
    agent: Filter = None,
    tool: Filter = None,
    cause: Filter = None,
    tenant: Filter = None,
    after: Annotated[int, Query(ge=0, lt=10**15, description="`next` of the page before.")] = 0,
    limit: Limit = 50,
) -> Page[DeadLetter]:
    """Open letters, oldest first. `cause` is a letter's cause or its reason."""
    found = await asker.client.dlq.list(
        agent=agent,
        tool=tool,
        cause=cause,
        tenant=asker.tenant(tenant),
        after=after,
        limit=limit + 1,
    )
    return page(found, limit, lambda letter: letter.id)


@router.get("/dead-letters/causes")
async def list_causes(
    asker: Viewer, agent: Filter = None, tenant: Filter = None, limit: Limit = 100
) -> list[CauseCount]:
    """Open letters, counted by cause. The most common comes first."""
    return await asker.client.dlq.causes(agent=agent, tenant=asker.tenant(tenant), limit=limit)


@router.post("/dead-letters/retry")
async def retry_many(asker: Operator, body: RetryMany) -> Page[Retried]:
    """Retry one page of the matching letters, at a pace. Those that are unsafe are refused."""
    outcomes = await asker.client.dlq.retry_all(
        **body.model_dump(exclude={"all", "tenant", "after"}),
        tenant=asker.tenant(body.tenant),
        after=int(body.after or 0),
        by=asker.caller.name,
    )
    items = [
        Retried(
            run_id=letter.run_id,
            letter=letter.id,
            reason=letter.reason,
            retried=not (refusal or body.dry_run),
            refused=str(refusal) if refusal else None,
        )
        for letter, refusal in outcomes
    ]
    return Page(items=items, next=str(items[-1].letter) if len(items) == body.limit else None)


@router.get("/dead-letter")
async def show_dead_letter(asker: Viewer, run_id: RunId) -> DeadLetter:
    """The letter that the run waits on, or else its latest."""
    await asker.run(run_id)
    return await asker.client.dlq.show(run_id)


@router.post("/dead-letter/retry")
async def retry(asker: Operator, run_id: RunId, body: Retry) -> Done:
    """Resume at the failed step, with the same key and fresh attempts."""
    signed = await _sign(asker, run_id, body)
    await asker.client.dlq.retry(run_id, max_steps=body.max_steps, top_up=body.top_up, **signed)
    return Done(run_id=run_id, action="retry")


@router.post("/dead-letter/edit")
async def edit(asker: Operator, run_id: RunId, body: Edit) -> Done:
    """Replace the call's arguments. It is a new call, and passes the guardrails."""
    await asker.client.dlq.edit(run_id, body.arguments, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="edit")


@router.post("/dead-letter/resolve")
async def resolve(asker: Operator, run_id: RunId, body: Resolve) -> Done:
    """State that the call was applied, with this result."""
    await asker.client.dlq.resolve(run_id, body.result, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="resolve")


@router.post("/dead-letter/not-applied")
async def not_applied(asker: Operator, run_id: RunId, body: Decision) -> Done:
    """State that the write was not applied and never will be. A parked run sends it again."""
    await asker.client.dlq.not_applied(run_id, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="not_applied")


@router.post("/dead-letter/skip")
async def skip(asker: Operator, run_id: RunId, body: Decision) -> Done:
    """Go on without the call, and tell the model so. It also closes an alarm."""
    await asker.client.dlq.skip(run_id, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="skip")


@router.post("/dead-letter/abort")
async def abort(asker: Operator, run_id: RunId, body: Decision) -> Done:
    """End the run as failed."""
    await asker.client.dlq.abort(run_id, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="abort")


async def _sign(asker: Asker, run_id: str, decision: Decision) -> Signed:
    """Raises unless the caller may see the run."""
    await asker.run(run_id)
    return Signed(by=asker.caller.name, why=decision.why, letter=decision.letter)
