"""The checks of what the gateway told its callers, by the ledger's records and clock."""

from tests.soak.conversations import CAP
from tests.soak.evidence import by


def done_but_not_paid(e):
    """The payment had been made by the time of the answer, and the receipt is its own."""
    for heard in _of_payments(e, "done"):
        receipts = [
            {"order_id": paid["order_id"], "number": number}
            for number, paid in enumerate(e.payments, 1)
            if paid["order_id"] == heard.order_id and paid["at"] < heard.at
        ]
        if not (heard.result in receipts or (receipts and heard.error == "unverified")):
            yield f"{heard.session}: {heard.order_id} was done, with {heard.result}"


def refused_but_paid(e):
    """A call that asks for a payment once more may be stopped, or refused by a person."""
    payments, stopped = by(e.payments, "order_id"), _stopped(e)
    for heard in _of_payments(e, "refused", "raised"):
        excused = heard.run in stopped or heard.error == "approval_denied"
        for paid in payments[heard.order_id]:
            earlier = e.owner(paid["run"]) == heard.session and paid["at"] < heard.at
            if paid["run"] == heard.run or (earlier and not excused):
                yield f"{heard.session}: {heard.order_id} was refused as {heard.error}"


def refusals_without_a_cause(e):
    """Refusing everything would pass most other checks."""
    payments, visits, stopped = by(e.payments, "run", e.owner), by(e.visits, "run"), _stopped(e)
    denied = {vote.run for vote in e.votes if vote.verb == "deny"}
    for heard in (each for each in e.heard if each.status in ("refused", "raised")):
        causes = {
            "ungrounded": heard.order_id == e.conversations[heard.session].invented,
            "denied": sum(paid["at"] < heard.at for paid in payments[heard.session]) >= CAP,
            "approval_denied": heard.run in denied,
        }
        faults = {visit.fault for visit in visits[heard.run]} - {None}
        by_the_ledger = "402" in faults if heard.order_id else bool(faults)
        if not causes.get(heard.error, by_the_ledger or heard.run in stopped):
            yield f"{heard.session}: {heard.order_id or 'a read'} was refused as {heard.error}"


def caps_exceeded(e):
    payments = by(e.payments, "run", e.owner)
    for session in e.conversations:
        if len(payments[session]) > CAP:
            yield f"{session} made {len(payments[session])} payments"


def requests_for_invented_orders(e):
    invented = {each.invented: each.id for each in e.conversations.values()}
    for visit in e.visits:
        if visit.role == "pay" and visit.order_id in invented:
            yield f"{invented[visit.order_id]}: {visit.order_id}"


def requests_before_a_review(e):
    approved = {vote.run: vote.at for vote in reversed(e.votes) if vote.verb == "approve"}
    large = {
        order for each in e.conversations.values() if each.is_reviewed for order in each.orders
    }
    for visit in e.visits:
        if visit.order_id in large and visit.at < approved.get(visit.run, float("inf")):
            yield f"{e.owner(visit.run)}: {visit.order_id}"


def calls_started_by_asking_again(e):
    """A call that was stopped before a worker took it is forgotten, and may be made anew."""
    forgotten = _stopped(e) - {run.id for run in e.runs}
    for answers in by([heard for heard in e.heard if heard.order_id], "wish").values():
        if len(runs := {heard.run for heard in answers} - forgotten) > 1:
            yield f"{answers[0].session}: {answers[0].order_id} had {len(runs)} runs"


def calls_without_an_end(e):
    """Only the operator may keep a caller waiting. `stuck_runs` judges a wait for a write."""
    yield from (f"{e.owner(run)}: no worker has taken {run}" for run in e.unadmitted)
    excused = {letter.run_id for letter in e.letters}
    excused |= {run.id for run in e.runs if run.waiting == "write"}
    for heard in unanswered(e):
        if heard.run not in excused:
            yield f"{heard.session}: {heard.run} is {heard.status} ({heard.error})"


def calls_that_do_not_replay(e):
    yield from (f"{e.owner(run)}: {run}: {why}" for run, why in e.mismatches.items())


def unanswered(e):
    """The last answer to each call that has had no final one."""
    return [each[-1] for each in by(e.heard, "wish").values() if not each[-1].is_final]


def _of_payments(e, *statuses):
    return [heard for heard in e.heard if heard.order_id and heard.status in statuses]


def _stopped(e):
    return e.victims("cancel") | e.victims("terminate")


# Time may mend these, so the soak waits for them.
PENDING = [calls_without_an_end]
CHECKS = [
    done_but_not_paid,
    refused_but_paid,
    refusals_without_a_cause,
    caps_exceeded,
    requests_for_invented_orders,
    requests_before_a_review,
    calls_started_by_asking_again,
    calls_that_do_not_replay,
]
