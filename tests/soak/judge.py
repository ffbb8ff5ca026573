"""The checks. Each yields what breaks it, and believes the ledger and the fault log first."""

import json
from collections import Counter, defaultdict
from datetime import timedelta

from tests.soak.workload import FREEZE, MAX_ATTEMPTS, options

_DOUBTFUL = (None, "transient", "timeout", "lost")
# The ending that the journal must give to what the ledger did. Any other fault is "transient".
_ENDINGS = {None: "ok", "late": "ok", "402": "rejected", "429": "unavailable"}
# A run that was cancelled and then reset has no cancel request in its history, and so fails.
_STATUSES = {
    "completed": {"COMPLETED"},
    "failed": {"FAILED"},
    "cancelled": {"CANCELED", "FAILED"},
}


def duplicate_effects(e):
    paid = Counter(payment["order_id"] for payment in e.payments)
    yield from (f"{order} was paid {n} times" for order, n in paid.items() if n > 1)


def effects_missing_from_the_journal(e):
    known = {effect.key for effect in e.effects}
    yield from (f"{p['run']} paid {p['order_id']}" for p in e.payments if p["call"] not in known)


def effects_missing_from_the_ledger(e):
    landed = _landed(e)
    yield from (x.run_id for x in e.effects if x.status == "applied" and x.key not in landed)


def audit_flaws(e):
    yield from (f"{run}: {flaw}" for flaw, runs in e.flaws.items() for run in runs)


def requests_without_an_attempt(e):
    recorded = Counter((a.key, a.number, a.pid) for a in e.attempts)
    for visit in e.visits:
        if visit.role != "reconcile":  # a hook is recorded after it has run
            recorded[which := (visit.call, visit.attempt, visit.pid)] -= 1
            if recorded[which] < 0:
                yield f"{visit.run}: {visit.role}, attempt {visit.attempt}"


def untrue_attempts(e):
    seen = {(v.call, v.attempt): v for v in e.visits if v.role != "reconcile"}
    for attempt in e.attempts:
        visit = seen.get((attempt.key, attempt.number))
        truth = _ENDINGS.get(visit.fault, "transient") if visit else "unsent"
        overran = attempt.ending == "timeout" and attempt.ended_at >= attempt.deadline
        if not (attempt.ending in (truth, None, "lost") or overran):
            yield f"{attempt.run_id}: attempt {attempt.number} is {attempt.ending}, not {truth}"


def unreported_attempts(e):
    """A worker that lives reports how its write ended, however late."""
    killed = _victims(e, "kill")
    for attempt in e.attempts:
        lost = attempt.ending == "lost" and attempt.effect != "read" and attempt.pid not in killed
        if lost or attempt.ending is None:
            yield f"{attempt.run_id}: attempt {attempt.number} is {attempt.ending or 'in flight'}"


def stuck_runs(e):
    phases = {run.id: run.phase for run in e.runs}
    terminated = _victims(e, "terminate")
    # A reset may undo a cancel request that the run has not seen yet.
    cancelled = {f.victim for f in e.faults if f.verb == "cancel" and f.kind} - _victims(e, "reset")
    for run in e.jobs:
        phase = phases.get(run)
        parked = phase == "dead_lettered" and run not in cancelled
        if not (phase in _STATUSES or parked or (phase is None and run in terminated)):
            yield f"{run} is {phase or 'not in the journal'}"


def disagreements_with_temporal(e):
    phases, terminated = {run.id: run.phase for run in e.runs}, _victims(e, "terminate")
    for run, status in e.statuses.items():
        phase = phases.get(run)
        if status == "TERMINATED":
            agrees = run in terminated and phase in (None, *_STATUSES)
        else:
            agrees = status in _STATUSES.get(phase, {"RUNNING"})
        if not agrees:
            yield f"{run} is {phase} in the journal and {status} in Temporal"


def untrue_dead_letters(e):
    """Attempts count as evidence here because two other checks hold them to the ledger."""
    landed, ended = _landed(e), {run.id for run in e.runs if run.ended_at}
    attempts, visits = _by(e.attempts, "key"), _by(e.visits, "call")

    def outcome_unknown(letter):
        if not any(a.ending in _DOUBTFUL and not a.cleared for a in attempts[letter.key]):
            return False
        if letter.run_id in ended:
            return True
        tool, seen = options(letter.tool), visits[letter.key]
        if tool.get("effect") == "idempotent":
            return any(visit.fault == "402" for visit in seen)
        looks = [visit for visit in seen if visit.role == "reconcile" and not visit.found]
        if "resend_after" in tool:
            # A thread whose worker was killed never reports that it has ended.
            unended = any(a.still_running for a in attempts[letter.key])
            return unended or any(visit.fault for visit in looks)
        return bool(looks) or "reconcile" not in tool

    def retries_exhausted(letter):
        tried = attempts[letter.key]
        spent = len(tried) >= MAX_ATTEMPTS and all(a.ending != "ok" for a in tried)
        # It invites a retry, which only a key makes safe after a payment.
        return spent and (letter.key not in landed or tried[0].effect == "idempotent")

    def blocked(letter):
        # The rival's outcome is stamped before its commit, and a freeze may come between.
        since = letter.created_at - timedelta(seconds=FREEZE + 2)
        orders = e.jobs[letter.run_id].orders
        rivals = [a for a in e.attempts if a.order_id in orders and a.run_id != letter.run_id]
        return any(_in_doubt(attempt, since) for attempt in rivals)

    # Nothing that the soak does justifies any other reason.
    tests = {test.__name__: test for test in (outcome_unknown, retries_exhausted, blocked)}
    for letter in e.letters:
        if not (letter.reason in tests and tests[letter.reason](letter)):
            yield f"{letter.run_id}: {letter.reason}"


def untrue_failures(e):
    cancelled, terminated = _victims(e, "cancel"), _victims(e, "terminate")
    attempts = _by(e.attempts, "run_id")
    for run in e.runs:
        if run.phase in ("failed", "cancelled"):
            asked = run.id in (cancelled if run.phase == "cancelled" else terminated)
            if run.failure == "OutcomeUnknown":
                true = any(_in_doubt(attempt, run.ended_at) for attempt in attempts[run.id])
            else:
                true = run.failure == ("Cancelled" if run.phase == "cancelled" else "Terminated")
            if not (asked and true):
                yield f"{run.id}: {run.phase} as {run.failure}"


def false_claims(e):
    receipts = [{"order_id": p["order_id"], "number": n} for n, p in enumerate(e.payments, 1)]
    for run in e.runs:
        if run.phase == "completed":
            claimed = json.loads(json.loads(run.output))
            yield from (f"{run.id} claims {claim}" for claim in claimed if claim not in receipts)


def orders_left_unpaid(e):
    """Paying nothing would pass most other checks."""
    paid = {payment["order_id"] for payment in e.payments}
    declined = {(visit.run, visit.order_id) for visit in e.visits if visit.fault == "402"}
    for run in e.runs:
        for order in e.jobs[run.id].orders if run.phase == "completed" else ():
            if order not in paid and (run.id, order) not in declined:
                yield f"{run.id} completed without {order}"


def failures_heard_for_landed_writes(e):
    landed = _landed(e)
    for answer in e.answers:
        failure = "error" in answer.content or answer.content.get("status") == "not_run"
        if failure and answer.key in landed:
            yield f"{answer.run_id} heard {answer.content}"


def worker_errors(e):
    yield from e.worker_errors


def left_after_the_operator(e):
    yield from (f"{letter.run_id}: {letter.reason}" for letter in e.letters)
    yield from (f"{x.run_id}: a write is {x.status}" for x in e.effects if x.status != "applied")


# Time may mend these, so the soak waits for them.
PENDING = [unreported_attempts, stuck_runs, disagreements_with_temporal]
CHECKS = [
    duplicate_effects,
    effects_missing_from_the_journal,
    effects_missing_from_the_ledger,
    audit_flaws,
    requests_without_an_attempt,
    untrue_attempts,
    *PENDING,
    untrue_dead_letters,
    untrue_failures,
    false_claims,
    orders_left_unpaid,
    failures_heard_for_landed_writes,
    worker_errors,
]


def judge(evidence, checks=CHECKS):
    return {check.__name__: list(check(evidence)) for check in checks}


def _landed(e):
    return {payment["call"] for payment in e.payments}


def _victims(e, verb):
    return {fault.victim for fault in e.faults if fault.verb == verb}


def _in_doubt(attempt, when):
    return attempt.effect != "read" and (attempt.ending in _DOUBTFUL or attempt.ended_at >= when)


def _by(rows, name):
    grouped = defaultdict(list)
    for row in rows:
        grouped[getattr(row, name)].append(row)
    return grouped
