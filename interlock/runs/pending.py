"""Results that come later: a target accepts a request, and says afterwards what became of it.

The attempt ends as `pending`, which counts as "may have been applied" wherever that matters. So the
call keeps its claim and its quotas, and the target's word is saved as any late outcome is.
"""

import json
from dataclasses import replace
from typing import cast

from interlock.contracts import stored
from interlock.contracts.calls import Call, key_of
from interlock.contracts.events import DeliveryRecord, DeliveryStatus, EventType
from interlock.contracts.machine import ENDED, Outcome, Phase, Reason, Trigger, Waiting
from interlock.contracts.payloads import ActivityResult
from interlock.contracts.pending import Delivery, Pending, as_reference
from interlock.core.attempts import (
    AFTER_PENDING,
    UNFINISHED,
    UNREPORTED,
    Attempt,
    AttemptError,
    AttemptStatus,
    accepted,
    backoff_left,
    doubtful,
)
from interlock.core.interruptions import DeadLetterDetails
from interlock.core.policy import Policy
from interlock.guardrails.feedback import Denial
from interlock.journal.rows import PendingRow
from interlock.journal.stores import attempt_rows, pending_rows
from interlock.journal.transaction import RunTransaction
from interlock.masking.redaction import redact
from interlock.runs import (
    attempts,
    dead_letters,
    effects,
    open_attempts,
    results,
    throttling,
    transitions,
    waits,
)
from interlock.runs.open_attempts import OpenAttempt
from interlock.text import clip

_MAX_MESSAGE = 2000
_MAX_HEARD = 20


def save(run: RunTransaction, sent: Call, token: str, policy: Policy, promise: Pending) -> None:
    """As `results.save`, for a tool that has returned `Pending`."""
    attempt = attempts.reporting(run, key_of(sent), token)
    if attempt is None or attempt.ending not in UNFINISHED - {AttemptStatus.PENDING}:
        return
    if attempt.ending is None:
        throttling.report(run, policy, attempt)
    accept(run, _call(run, sent.step, sent.slot, key_of(sent)), attempt, policy, promise)


def accept(
    run: RunTransaction, call: Call, attempt: Attempt, policy: Policy, promise: Pending
) -> None:
    """Tie a reference to an attempt, and apply what its target has said of it already."""
    run.require_exact_time()
    db, tried = run.lock(), attempt_rows.load(run, attempt.key)
    row = pending_rows.lock(db, run.principal.tenant, call.tool, as_reference(promise.reference))
    if row.key not in (None, attempt.key):
        message = (
            f"The tool returned Pending with a reference that a call in run {row.run_id} already "
            "has, so a result would be ambiguous. Return the id that the target gave this request."
        )
        fault = AttemptError(AttemptStatus.BROKEN, {"message": message})
        attempts.fail(run, attempt, fault, None, counted=True)
        effects.settle(run, call)
        return
    attempts.accept(run, attempt, policy, promise)
    if attempt.cleared and attempt is tried[-1] and not (call.answered or call.has_result):
        # It was declared not applied, and nothing has relied on that yet.
        attempt_rows.save(run, attempt, cleared=call.writes and not effects.claim(run, call))
    twin = next((each for each in tried if each.token == row.token and each is not attempt), None)
    # Attempts with one reference were one request to the target. Only one stands for it.
    superseded = twin and (twin.ending is not AttemptStatus.PENDING or twin.number > attempt.number)
    if superseded and twin and not twin.cleared:
        attempt_rows.save(run, attempt, cleared=True)
    else:
        if twin:
            attempt_rows.save(run, twin, cleared=True)
        place = {"run_id": run.id, "step": call.step, "slot": call.slot, "key": attempt.key}
        pending_rows.update(db, row.id, **place, token=attempt.token, early=[], heard=[])
    effects.settle(run, call)
    if twin and twin.ending is AttemptStatus.REJECTED:
        attempt_rows.save(run, attempt, cleared=False)
        reject(run, call, attempt, (twin.error or {})["message"])
    for delivery in pending_rows.early(row, since=tried[0].started_at):
        deliver(run, delivery)
    letter = dead_letters.about(run, call) if run.state.reason is Reason.OUTCOME_UNKNOWN else None
    if letter and accepted(tried):
        results.resume(run, letter)


def wait(run: RunTransaction, call: Call) -> ActivityResult:
    """Until the next poll, or else until `pending_for` is over. A delivery wakes the run."""
    run.require_exact_time()
    promised = cast(Attempt, accepted(attempt_rows.load(run, key_of(call))))
    left = backoff_left(promised, run.now)
    waiting = Waiting(kind="result", why=f"the result of {call.tool}", until=promised.retry_at)
    return waits.begin(run, waiting, min(left, poll_every(promised) or left))


def poll_every(promised: Attempt | None) -> float | None:
    return (promised.error or {}).get("poll_every") if promised else None


def reject(run: RunTransaction, call: Call, attempt: Attempt, why: str) -> None:
    """The target says that the request has failed for good, with no effect."""
    error = {"message": clip(redact(why), _MAX_MESSAGE), AFTER_PENDING: True}
    if attempt.ending in UNFINISHED - {AttemptStatus.PENDING}:
        error[UNREPORTED] = True
    attempts.fail(run, attempt, AttemptError(AttemptStatus.REJECTED, error), None, counted=True)
    for other in doubtful(attempt_rows.load(run, attempt.key)):
        if other.ending not in (None, AttemptStatus.PENDING):  # under one key, it was this request
            attempt_rows.save(run, other, cleared=True)
    effects.settle(run, call)
    # A resumed run has fresh attempts, and would send the request again behind the model's back.
    resumed = attempt.generation != run.state.generation or dead_letters.about(run, call)
    if resumed and not (call.answered or run.state.config.undo_of or attempts.in_doubt(run, call)):
        denial = Denial("tool_error", (attempt.error or {})["message"])
        run.answer(call, denial.feedback(run.state.config.max_repairs))
        if run.state.phase is Phase.GUARDRAIL:
            transitions.advance(run, Outcome(trigger=Trigger.DENIED))


def deliver(run: RunTransaction, delivery: Delivery) -> DeliveryStatus:
    """Record a target's word on a reference that this run's tool has returned, and act on it."""
    run.require_exact_time()
    row = pending_rows.lock(run.lock(), delivery.tenant, delivery.tool, delivery.reference)
    found = _bound_to(run, row)
    disputed = f"{delivery.digest} in conflict"
    known: dict[str, DeliveryStatus] = {delivery.digest: "repeated", disputed: "conflict"}
    again = next((known[each] for each in row.heard if each in known), None)
    status = again or _status(run, found, delivery)
    about = DeliveryRecord(
        reference=run.mask.scrub(delivery.reference), status=status, by=delivery.by
    )
    if delivery.result is None:
        about["rejected"] = run.mask.scrub(clip(redact(delivery.rejected), _MAX_MESSAGE))
    else:
        about["result"] = results.shown(run, found.call, delivery.result)
    run.record(EventType.DELIVERY, tool=delivery.tool, output=about)
    if again:
        return status
    heard = [*row.heard, disputed if status == "conflict" else delivery.digest]
    pending_rows.update(run.lock(), row.id, heard=heard[-_MAX_HEARD:])
    if status == "settled":
        _settle(run, found, delivery)
    elif status == "conflict":
        _contradict(run, found, delivery)
    return status


def _bound_to(run: RunTransaction, row: PendingRow) -> OpenAttempt:
    call = _call(run, row.step, row.slot, row.key)
    return OpenAttempt(call, cast(Attempt, attempts.find(run, row.key, row.token)))


def _call(run: RunTransaction, step: int, slot: int, key: str) -> Call:
    """As it was sent. An edit or a new key may have put another in its place since."""
    call = run.calls(step)[slot]
    if call.key == key:
        return call
    effect = call.effect or "write"
    return replace(call, key=key, effect=effect, identity=None, result=None, answered=True)


def _status(run: RunTransaction, found: OpenAttempt, delivery: Delivery) -> DeliveryStatus:
    call, attempt = found
    if call.result is not None:
        if delivery.result is None:
            return "conflict"
        if run.state.reason is Reason.VERIFICATION_FAILED and dead_letters.about(run, call):
            return "settled"
        return "repeated" if _agree(call.result, delivery.result) else "conflict"
    if attempt.ending is AttemptStatus.PENDING and not attempt.cleared:
        return "settled"
    return "repeated" if (delivery.result is None) != _was_applied(attempt) else "conflict"


def _was_applied(attempt: Attempt) -> bool:
    return attempt.ending is AttemptStatus.OK and not attempt.cleared


def _agree(known: str, delivered: str) -> bool:
    """A webhook and a look-up seldom have the same fields, so only those that both have count."""
    first, second = (stored.shown(json.loads(each)) for each in (known, delivered))
    if isinstance(first, dict) and isinstance(second, dict):
        return all(first[name] == second[name] for name in first.keys() & second.keys())
    return bool(first == second)


def _settle(run: RunTransaction, found: OpenAttempt, delivery: Delivery) -> None:
    call, attempt = found
    if delivery.result is None:
        reject(run, call, attempt, delivery.rejected)
        results.release(run, call)
    elif call.has_result and (letter := dead_letters.about(run, call)):
        call.result, call.result_at = delivery.result, run.now  # for one that failed verification
        results.resume(run, letter)
    else:
        open_attempts.end(run, found, delivery.result)


def _contradict(run: RunTransaction, found: OpenAttempt, delivery: Delivery) -> None:
    """Raise an alarm. The ledger keeps whichever outcome says that the write was applied."""
    call, attempt = found
    if delivery.result is None:
        detail = "was rejected by its target after it had been recorded as applied"
    elif call.has_result:
        detail = "was given a second result that differs from the recorded one"
    else:
        detail = "was completed by its target after it had been recorded as not applied"
        attempts.succeed(run, attempt, {"result": results.shown(run, call, delivery.result)})
        if call.writes:
            results.claim_again(run, call)
        call.result, call.result_at = delivery.result, run.now
        effects.settle(run, call)
        if not call.answered and run.state.phase not in ENDED:
            results.release(run, call)
    details = DeadLetterDetails(
        f"The call to {call.tool} {detail}. Check the target to see which is true.", call
    )
    dead_letters.write(run, Reason.CONFLICTING_OUTCOME, details)
