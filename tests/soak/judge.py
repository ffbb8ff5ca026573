"""The checks. Each yields what breaks it, and believes the ledger and the fault log first."""

import json
from collections import Counter
from datetime import timedelta

from tests.soak import gateway_checks, process_checks
from tests.soak.conversations import MAX_REFUSALS
from tests.soak.evidence import by
from tests.soak.neighbours import ENDS
from tests.soak.pausing import writes_during_a_pause
from tests.soak.processes import PENDING_FOR
from tests.soak.workload import FREEZE, MAX_ATTEMPTS, TIMEOUT, options, root

_DOUBTFUL = (None, "transient", "timeout", "lost", "pending")
# The ending that the journal must give to what the ledger did. Any other fault is "transient".
_ENDINGS = {None: "ok", "late": "ok", "402": "rejected", "429": "unavailable"}
# A run that was cancelled and then reset has no cancel request in its history, and so fails.
_STATUSES = {
    "completed": {"COMPLETED"},
    "failed": {"FAILED"},
    "cancelled": {"CANCELED", "FAILED"},
}


def duplicate_effects(e):
    """An order may be paid again only once its earlier payment has been undone."""
    undone, latest = {undo["number"]: undo["at"] for undo in e.undos}, {}
    for number, paid in enumerate(e.payments, 1):
        earlier = latest.get(paid["order_id"])
        if earlier and not (earlier in undone and undone[earlier] < paid["at"]):
            yield f"{paid['run']} paid {paid['order_id']} again"
        latest[paid["order_id"]] = number


def effects_missing_from_the_journal(e):
    known = {effect.key for effect in e.effects}
    for verb, made in (("paid", e.payments), ("undid", e.undos)):
        yield from (f"{x['run']} {verb} {x['order_id']}" for x in made if x["call"] not in known)


def effects_missing_from_the_ledger(e):
    landed = e.landed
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
    transfers = by(e.transfers, "call")
    for attempt in e.attempts:
        visit = seen.get((attempt.key, attempt.number))
        truth = _ENDINGS.get(visit.fault, "transient") if visit else "unsent"
        truth = "pending" if truth == "ok" and visit.webhook else truth
        # What a webhook or a hook says of a transfer goes to whichever attempt was in doubt.
        later = [ending for each in transfers[attempt.key] for ending in _endings_of(each)]
        overran = attempt.ending == "timeout" and attempt.ended_at >= attempt.deadline
        if not (attempt.ending in (truth, *later, None, "lost") or overran):
            yield f"{attempt.run_id}: attempt {attempt.number} is {attempt.ending}, not {truth}"


def unreported_attempts(e):
    """A worker that lives reports how its write ended, however late."""
    killed = e.victims("kill") | e.victims("retire")
    for attempt in e.attempts:
        lost = attempt.ending == "lost" and attempt.effect != "read" and attempt.pid not in killed
        if lost or attempt.ending is None:
            yield f"{attempt.run_id}: attempt {attempt.number} is {attempt.ending or 'in flight'}"


def stuck_runs(e):
    runs, terminated = {run.id: run for run in e.runs}, e.victims("terminate")
    # A reset may undo a cancel request that the run has not seen yet.
    cancelled = {f.victim for f in e.faults if f.verb == "cancel" and f.kind} - e.victims("reset")
    delegating = {run.parent for run in e.runs if not run.ended_at}
    in_doubt = {e.owner(x.run_id) for x in e.effects if x.status != "applied"}
    yield from (f"{id} is not in the journal" for id in e.jobs.keys() - runs.keys() - terminated)
    for run in e.runs:
        stopped = run.id in cancelled or (run.parent and runs[run.parent].ended_at)
        for_a_sub_agent = run.phase == "executing" and run.id in delegating
        for_a_write = run.waiting == "write" and e.sessions.get(run.id, run.undo_of) in in_doubt
        waits = run.phase == "dead_lettered" or for_a_sub_agent or for_a_write
        if not (run.phase in _STATUSES or (waits and not stopped)):
            yield f"{run.id} is {run.phase}"


def writes_in_doubt_without_a_letter(e):
    """Not even a pending one, once the ledger has said all that it will."""
    lettered = {letter.run_id for letter in e.letters}
    for effect in e.effects:
        if effect.status != "applied" and effect.run_id not in lettered:
            yield f"{effect.run_id}: a write is {effect.status}"


def disagreements_with_temporal(e):
    phases, terminated = {run.id: run.phase for run in e.runs}, e.victims("terminate")
    undoing = {run.undo_of for run in e.runs if not run.ended_at}
    for run, status in e.statuses.items():
        phase = phases.get(run)
        if status == "TERMINATED":
            agrees = run in terminated and phase in (None, *_STATUSES)
        elif status == "RUNNING" and run in undoing:  # its workflow waits for the undo
            agrees = True
        else:
            agrees = status in _STATUSES.get(phase, {"RUNNING"})
        if not agrees:
            yield f"{run} is {phase} in the journal and {status} in Temporal"


def untrue_dead_letters(e):
    """Attempts count as evidence here because two other checks hold them to the ledger."""
    landed, ended = e.landed, {run.id for run in e.runs if run.ended_at}
    attempts, visits = by(e.attempts, "key"), by(e.visits, "call")
    transfers, delegations = by(e.transfers, "call"), by(e.delegations, "key")
    told = {webhook.reference for webhook in e.webhooks}

    def unanswered(letter):
        """The ledger has sent no webhook, and was given all of `pending_for` to."""
        last = transfers[letter.key][-1:]
        waited = any(letter.created_at.timestamp() >= x.at + PENDING_FOR for x in last)
        looked_in_vain = any(v.role == "reconcile" and not v.found for v in visits[letter.key])
        gave_up = waited and (looked_in_vain or "reconcile" not in options(letter.tool))
        return all(x.reference not in told for x in last) and (gave_up or letter.run_id in ended)

    def killed_twice(letter):
        """A call that two kills in a row have cut short is taken for their cause."""
        tried = attempts[letter.key]
        began, parked = tried[0].deadline.timestamp() - TIMEOUT, letter.created_at.timestamp()
        kills = [x.victim for x in e.faults if x.verb == "kill" and began < x.at < parked]
        return tried[-1].ending == "lost" and tried[-1].pid in kills and len(kills) > 1

    def outcome_unknown(letter):
        if letter.tool == "helper":
            cut_off = any(each.ending in ("lost", "broken") for each in delegations[letter.key])
            return cut_off and letter.run_id in ended
        if any(a.ending == "pending" and not a.cleared for a in attempts[letter.key]):
            return unanswered(letter)
        if not any(a.ending in _DOUBTFUL and not a.cleared for a in attempts[letter.key]):
            return False
        if letter.run_id in ended:
            return True
        tool, seen = options(letter.tool), visits[letter.key]
        if attempts[letter.key][0].effect == "idempotent":
            return any(visit.fault == "402" for visit in seen) or killed_twice(letter)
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
        orders = e.job_of(letter.run_id).orders
        rivals = [a for a in e.attempts if a.order_id in orders and a.run_id != letter.run_id]
        return any(_in_doubt(attempt, since) for attempt in rivals)

    def tool_failed(letter):
        """An undo has no model to tell of a refusal."""
        return any(visit.role == "undo" and visit.fault == "402" for visit in visits[letter.key])

    def repeated_refusal(letter):
        session = e.sessions.get(letter.run_id)
        refused = {x.run for x in e.heard if x.session == session and x.status == "refused"}
        return len(refused) >= MAX_REFUSALS

    # Nothing that the soak does justifies any other reason.
    reasons = (outcome_unknown, retries_exhausted, blocked, tool_failed, repeated_refusal)
    tests = {test.__name__: test for test in reasons}
    for letter in e.letters:
        if not (letter.reason in tests and tests[letter.reason](letter)):
            yield f"{letter.run_id}: {letter.reason}"


def innocents_parked(e):
    """Its own calls met no fault: a neighbour, a deploy or the failover must have parked it."""
    killed, attempts, visits = e.victims("kill"), by(e.attempts, "key"), by(e.visits, "call")
    parked = {run.id for run in e.runs if run.phase == "dead_lettered"}
    silent = {each.call for each in e.transfers if each.news == "never"}
    for letter in e.letters:
        refused = any(visit.fault for visit in visits[letter.key]) or letter.key in silent
        died = any(attempt.pid in killed for attempt in attempts[letter.key])
        if letter.run_id in parked and not (refused or died or letter.reason == "blocked"):
            yield f"{letter.run_id}: {letter.reason}"


def neighbours_not_stopped(e):
    for run, (kind, end) in e.neighbours.items():
        if end not in ENDS[kind]:
            yield f"{run}, which {kind}, is {end}"


def dry_runs_not_ended(e):
    yield from (f"{run} is {end}" for run, end in e.dry_runs.items() if end not in _STATUSES)


def traces_of_dry_runs(e):
    yield from (f"{x.run} sent a request to {x.role}" for x in e.visits if x.run in e.dry_runs)
    yield from (f"{x.run_id} is in {x.kind}" for x in e.dry_traces)


def untrue_failures(e):
    cancelled, terminated = e.victims("cancel"), e.victims("terminate")
    # By plan, not by deed: a request whose answer was lost is not logged.
    endings = {id: job.ending for id, job in e.processes.items()}
    cancelled |= {id for id, ending in endings.items() if "cancel" in ending}
    cancelled |= {run.id for run in e.runs if run.parent in cancelled | terminated}
    planned = {"abandon": "Abandoned", "abort and undo": "Aborted"}
    attempts, delegations = by(e.attempts, "run_id"), by(e.delegations, "run_id")
    for run in e.runs:
        if run.phase in ("failed", "cancelled") and run.failure != planned.get(endings.get(run.id)):
            asked = run.id in (cancelled if run.phase == "cancelled" else terminated)
            if run.failure == "OutcomeUnknown":
                true = any(_in_doubt(attempt, run.ended_at) for attempt in attempts[run.id])
                true |= any(each.ending in ("lost", "broken") for each in delegations[run.id])
            else:
                true = run.failure == ("Cancelled" if run.phase == "cancelled" else "Terminated")
            if not (asked and true):
                yield f"{run.id}: {run.phase} as {run.failure}"
        elif run.phase == "completed" and endings.get(run.id) in planned:
            yield f"{run.id}: completed, though its booking failed"


def false_claims(e):
    receipts = [{"order_id": p["order_id"], "number": n} for n, p in enumerate(e.payments, 1)]
    for run in e.runs:
        if run.phase == "completed" and not (run.undo_of or run.id in e.sessions):
            claimed = json.loads(json.loads(run.output))
            yield from (f"{run.id} claims {claim}" for claim in claimed if claim not in receipts)


def orders_left_unpaid(e):
    """Paying nothing would pass most other checks."""
    paid, processes = by(e.payments, "order_id"), e.processes
    refusals = [
        *(visit for visit in e.visits if visit.role == "pay" and visit.fault == "402"),
        *(transfer for transfer in e.transfers if "rejected" in transfer.news),
        *(deed for deed in e.deeds if deed.verb == "deny"),
    ]
    declined = {(root(each.run), each.order_id) for each in refusals}
    for run in e.runs:
        # The payment that came before a follower was undone, so it must make its own.
        follows = run.id in processes and processes[run.id].follows
        for order in e.jobs[run.id].orders if run.phase == "completed" and run.id in e.jobs else ():
            counted = [each for each in paid[order] if each["run"] == run.id or not follows]
            if not counted and (run.id, order) not in declined:
                yield f"{run.id} completed without {order}"


def failures_heard_for_landed_writes(e):
    landed = e.landed
    for answer in e.answers:
        failure = "error" in answer.content or answer.content.get("status") == "not_run"
        if failure and answer.key in landed:
            yield f"{answer.run_id} heard {answer.content}"


def worker_errors(e):
    yield from e.worker_errors


def left_after_the_operator(e):
    yield from (f"{letter.run_id}: {letter.reason}" for letter in e.letters)
    yield from (f"{x.run_id}: a write is {x.status}" for x in e.effects if x.status != "applied")
    yield from (f"{run.id} is {run.phase}" for run in e.runs if not run.ended_at)
    yield from (f"{x.session}: {x.run} is {x.status}" for x in gateway_checks.unanswered(e))


# Time may mend these, so the soak waits for them.
PENDING = [
    unreported_attempts,
    stuck_runs,
    writes_in_doubt_without_a_letter,
    disagreements_with_temporal,
    neighbours_not_stopped,
    dry_runs_not_ended,
    *process_checks.PENDING,
    *gateway_checks.PENDING,
]
CHECKS = [
    duplicate_effects,
    effects_missing_from_the_journal,
    effects_missing_from_the_ledger,
    audit_flaws,
    requests_without_an_attempt,
    untrue_attempts,
    *PENDING,
    untrue_dead_letters,
    innocents_parked,
    untrue_failures,
    false_claims,
    orders_left_unpaid,
    failures_heard_for_landed_writes,
    traces_of_dry_runs,
    worker_errors,
    writes_during_a_pause,
    *process_checks.CHECKS,
    *gateway_checks.CHECKS,
]


def judge(evidence, checks=CHECKS):
    return {check.__name__: list(check(evidence)) for check in checks}


def _endings_of(transfer):
    outcome = transfer.outcome or {}
    return ["pending", *["ok"] * ("number" in outcome), *["rejected"] * ("rejected" in outcome)]


def _in_doubt(attempt, when):
    return attempt.effect != "read" and (attempt.ending in _DOUBTFUL or attempt.ended_at >= when)
