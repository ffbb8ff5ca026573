"""Undoing a run's writes, and recording one that was reversed elsewhere."""

from fastapi import APIRouter
from pydantic import Field

from interlock.console.asking import Body, Done, ExactRoute, Operator, RunId, Why

router = APIRouter(tags=["undo"], route_class=ExactRoute)


class Explained(Body):
    why: Why = ""


class Reversal(Explained):
    key: str = Field(
        min_length=1,
        max_length=255,
        description="The write's idempotency key, as the run's `writes` have it.",
    )


class Undoing(Done):
    undo: str | None = Field(description="The run that undoes the writes, once this one has ended.")


@router.post("/run/undo")
async def undo_run(asker: Operator, run_id: RunId, body: Explained) -> Undoing:
    """Undo the writes of a run that has ended. While an undo is open, no second one starts."""
    await asker.run(run_id)
    undo = await asker.client.undo(run_id, by=asker.caller.name, why=body.why)
    return Undoing(run_id=run_id, action="undo", undo=undo)


@router.post("/run/cancel-and-undo")
async def cancel_and_undo(asker: Operator, run_id: RunId, body: Explained) -> Undoing:
    """Stop a run, and then undo its writes."""
    await asker.run(run_id)
    await asker.client.cancel(run_id, undo=True, by=asker.caller.name, why=body.why)
    return Undoing(run_id=run_id, action="cancel", undo=(await asker.run(run_id)).undo)


@router.post("/run/reverse")
async def reverse_write(asker: Operator, run_id: RunId, body: Reversal) -> Done:
    """Record that the write with this `key` was reversed by other means.

    The same write can then be made again. No tool is called.
    """
    await asker.run(run_id)
    await asker.client.mark_reversed(run_id, body.key, by=asker.caller.name, why=body.why)
    return Done(run_id=run_id, action="reverse")
