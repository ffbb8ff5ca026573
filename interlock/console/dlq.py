"""Dead letters, and what operators do about them."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, model_validator

from interlock.client import CauseCount, DeadLetter, LetterOutcome
from interlock.client.dlq import Signed
from interlock.console.asking import (
    Asker,
    Body,
    Done,
    ExactRoute,
    Filter,
    Full,
    Limit,
    Operator,
    Page,
    RunId,
    Viewer,
    Wait,
    Why,
    page,
)
from interlock.console.undo import Undoing
from interlock.contracts.machine import Reason

_LONGEST_BULK = 60  # seconds: proxies give up on a request after about this

router = APIRouter(tags=["dead letters"], route_class=ExactRoute)


LetterId = Annotated[int, Field(ge=1, lt=10**15)]
MaxSteps = Annotated[
    int | None, Field(ge=1, le=10**9, description="A new limit on the run's steps.")
]
TopUp = Annotated[
    float | None, Field(gt=0, le=1e15, description="How much to add to the budget that ran out.")
]


class Decision(Body):
    why: Why = ""
    letter: LetterId | None = Field(
        None, description="Refuse unless the dead letter with this id is still open."
    )


class Retry(Decision):
    max_steps: MaxSteps = None
    top_up: TopUp = None


class Edit(Decision):
    arguments: dict[str, Any] = Field(description="All of the call's arguments.")


class Resolve(Decision):
    result: Any


class RetryMany(Body):
    all: bool = Field(False, description="Set this if you give no filter.")
    agent: Filter = None
    tool: Filter = None
    cause: Filter = None
    tenant: Filter = None
    letters: list[LetterId] | None = Field(
        None, max_length=500, description="Retry only these dead letters."
    )
    max_steps: MaxSteps = None
    top_up: TopUp = None
    after: str | None = Field(
        None, pattern="^[0-9]{1,15}$", description="The `next` of the page before."
    )
    limit: int = Field(50, ge=1, le=500)
    per_second: float = Field(10, gt=0, le=1000)
    dry_run: bool = False
    why: Why = ""

    @model_validator(mode="after")
    def _is_meant(self) -> Self:
        filters = (self.agent, self.tool, self.cause, self.tenant, self.letters)
        if not self.all and all(each is None for each in filters):
            raise ValueError("give `agent`, `tool`, `cause`, `tenant` or `letters`, or set `all`")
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
    after: Annotated[int, Query(ge=0, lt=10**15, description="The `next` of the page before.")] = 0,
    limit: Limit = 50,
) -> Page[DeadLetter]:
    """List the open dead letters, oldest first, each with its possible `actions`.

    `cause` may be a dead letter's cause or its reason.
    """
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
    asker: Viewer,
    agent: Filter = None,
    cause: Filter = None,
    tenant: Filter = None,
    limit: Limit = 100,
    examples: Annotated[
        int, Query(ge=0, le=5, description="How many dead letters to include for each cause.")
    ] = 0,
) -> list[CauseCount]:
    """Count the open dead letters by cause, with the most common cause first."""
    return await asker.client.dlq.causes(
        agent=agent, cause=cause, tenant=asker.tenant(tenant), limit=limit, examples=examples
    )


@router.get("/dead-letters/outcomes")
async def list_outcomes(
    asker: Viewer, letter: Annotated[list[LetterId], Query(max_length=500)], wait: Wait = 0
) -> list[LetterOutcome]:
    """Get what became of the call and the run of each `letter`."""
    return await asker.client.dlq.outcomes(letter, tenant=asker.tenant(), wait=wait)


@router.post("/dead-letters/retry")
async def retry_many(asker: Operator, body: RetryMany) -> Page[Retried]:
    """Retry one page of the dead letters that match, at a rate of `per_second`.

    A retry that is unsafe is refused, and the answer says why. With `dry_run`, nothing changes.
    """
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
            refused=refusal.without_hint if refusal else None,
        )
        for letter, refusal in outcomes
    ]
    return Page(items=items, next=str(items[-1].letter) if len(items) == body.limit else None)


@router.get("/dead-letter")
async def show_dead_letter(asker: Viewer, run_id: RunId, full: Full = False) -> DeadLetter:
    """Get the dead letter that the run waits on, or else its latest one."""
    await asker.run(run_id)
    return await asker.client.dlq.show(run_id, full=full)


@router.post("/dead-letter/retry")
async def retry(asker: Operator, run_id: RunId, body: Retry) -> Done:
    """Resume the run at the failed step, with the same idempotency key and fresh attempts."""
    signed = await _sign(asker, run_id, body)
    await asker.client.dlq.retry(run_id, max_steps=body.max_steps, top_up=body.top_up, **signed)
    return Done(run_id=run_id, action="retry")


@router.post("/dead-letter/edit")
async def edit(asker: Operator, run_id: RunId, body: Edit) -> Done:
    """Replace the call's arguments and resume. The guardrail checks it as a new call."""
    await asker.client.dlq.edit(run_id, body.arguments, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="edit")


@router.post("/dead-letter/resolve")
async def resolve(asker: Operator, run_id: RunId, body: Resolve) -> Done:
    """State that the write was applied, with this result."""
    await asker.client.dlq.resolve(run_id, body.result, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="resolve")


@router.post("/dead-letter/not-applied")
async def not_applied(asker: Operator, run_id: RunId, body: Decision) -> Done:
    """State that the write was not applied and never will be. A parked run sends it again."""
    await asker.client.dlq.not_applied(run_id, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="not_applied")


@router.post("/dead-letter/skip")
async def skip(asker: Operator, run_id: RunId, body: Decision) -> Done:
    """Go on without the call, and tell the model so. This also closes an alarm."""
    await asker.client.dlq.skip(run_id, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="skip")


@router.post("/dead-letter/abort")
async def abort(asker: Operator, run_id: RunId, body: Decision) -> Done:
    """End the run as failed."""
    await asker.client.dlq.abort(run_id, **await _sign(asker, run_id, body))
    return Done(run_id=run_id, action="abort")


@router.post("/dead-letter/abort-and-undo")
async def abort_and_undo(asker: Operator, run_id: RunId, body: Decision) -> Undoing:
    """End the run as failed, and then undo its writes."""
    await asker.client.dlq.abort(run_id, undo=True, **await _sign(asker, run_id, body))
    return Undoing(run_id=run_id, action="abort", undo=(await asker.run(run_id)).undo)


async def _sign(asker: Asker, run_id: str, decision: Decision) -> Signed:
    """Raises unless the caller may see the run."""
    await asker.run(run_id)
    return Signed(by=asker.caller.name, why=decision.why, letter=decision.letter)
