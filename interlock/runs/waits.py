"""Long waits before a call is sent: on hold, paused, or behind another run's write."""

from datetime import datetime

from interlock.contracts.calls import Call
from interlock.contracts.machine import Outcome, Reason, Trigger, Waiting
from interlock.contracts.payloads import ActivityResult
from interlock.contracts.tasks import timer_summary
from interlock.contracts.verdicts import Claim
from interlock.core.interruptions import Park
from interlock.guardrails.feedback import Hold
from interlock.journal.rows import PauseRow
from interlock.journal.stores import effect_rows, pause_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import transitions, turns
from interlock.text import clean

MAX_HOLDS = 20
_YEAR = 365 * 86400  # Temporal refuses a timer that is much too long


def begin(run: RunTransaction, waiting: Waiting, seconds: float) -> ActivityResult:
    """Mark the run as waiting, unless it is, and sleep for so long."""
    timer = {"wait": min(max(seconds, 0.001), _YEAR), "why": timer_summary(waiting)}
    if run.state.waiting == waiting:
        return ActivityResult().model_copy(update=timer)
    deferred = transitions.advance(
        run, Outcome(trigger=Trigger.DEFERRED, waiting=waiting, batch=run.state.batch)
    )
    return deferred.model_copy(update=timer)


def next_look(run: RunTransaction) -> float:
    """Seconds until a run looks again at something that sends it no signal."""
    waited = (run.now - run.loaded.phase_at).total_seconds() if run.state.waiting else 0
    return min(max(waited / 4, 0.25), 60)


def hold(run: RunTransaction, call: Call, hold: Hold) -> ActivityResult:
    if run.state.holds >= MAX_HOLDS:
        detail = (
            f"The call to {call.tool} was put on hold {MAX_HOLDS} times in a row. A hold that is "
            "counted from `ctx.now` never ends. Make the guard count from `ctx.proposed_at`, then "
            "retry the run."
        )
        raise Park(Reason.HOOK_FAILED, detail, call)
    why = clean(run.mask.scrub(hold.reason))[:300]
    return begin(run, Waiting(kind="hold", why=why, until=hold.until), _until(run, hold.until))


def paused(run: RunTransaction, pause: PauseRow) -> ActivityResult:
    """A sweeper wakes the run when its turn has come."""
    pause_rows.join(run, pause.id)
    why = f"{pause.why} ({pause.by})"[:300]
    return begin(run, Waiting(kind="pause", why=why), _YEAR)


def blocked(run: RunTransaction, call: Call, holder: Claim, limit: float) -> ActivityResult:
    """A write that is pending or paused is waited for without end, and any other up to `limit`."""
    if _holder_waits(run, holder.key):
        why = f"run {holder.run_id} has sent this write, and waits"
        return begin(run, Waiting(kind="write", why=why, key=holder.key), next_look(run))
    waited = (run.now - run.loaded.phase_at).total_seconds()
    if waited >= limit:
        detail = (
            f"Run {holder.run_id} has begun the same write of {call.tool}, and its outcome is not "
            "known. Wait for that run or resolve its dead letter, then retry this one."
        )
        raise Park(Reason.BLOCKED, detail, call)
    wait = min(max(waited / 2, 0.25), limit - waited)
    return ActivityResult(wait=wait, why="another run holds this write")


def release_if_due(run: RunTransaction, waiting: Waiting) -> ActivityResult:
    run.require_exact_time()
    if waiting.until and run.now < waiting.until:
        return begin(run, waiting, _until(run, waiting.until))
    if waiting.key and (_holder_waits(run, waiting.key) or turns.is_unsettled(run, waiting.key)):
        return begin(run, waiting, next_look(run))
    return transitions.advance(run, Outcome(trigger=Trigger.RELEASED))


def _holder_waits(run: RunTransaction, key: str) -> bool:
    return bool(effect_rows.pending_until(run, key)) or pause_rows.holds_up(run, key)


def _until(run: RunTransaction, end: datetime) -> float:
    return (end - run.now).total_seconds()
