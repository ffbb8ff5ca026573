"""The checks of undo, holds, approvals, files and webhooks, by the ledger's records and clock."""

import hashlib
from collections import Counter
from itertools import combinations

from tests.soak.evidence import by, by_family
from tests.soak.workload import root


def duplicate_undos(e):
    undone = Counter((undo["run"], undo["order_id"]) for undo in e.undos)
    yield from (
        f"{run}: {order} was undone {n} times" for (run, order), n in undone.items() if n > 1
    )


def undos_missing(e):
    """An undo run that is open has not had its last word. Other checks say whether it may be."""
    undone = {(undo["run"], undo["number"]) for undo in e.undos}
    due = _to_be_undone(e) - {run.undo_of for run in e.runs if not run.ended_at}
    for number, paid in enumerate(e.payments, 1):
        if root(paid["run"]) in due and (paid["run"], number) not in undone:
            yield f"{paid['run']}: {paid['order_id']} stands"


def undos_that_nobody_asked_for(e):
    asked = _to_be_undone(e)
    yield from (f"{x['run']}: {x['order_id']}" for x in e.undos if root(x["run"]) not in asked)


def undos_before_their_writes(e):
    """Even a request that the ledger refused counts, and so does one for another's payment."""
    paid = {(p["run"], p["order_id"], n): p["at"] for n, p in enumerate(e.payments, 1)}
    for visit in e.visits:
        made = paid.get((visit.run, visit.order_id, visit.number))
        if visit.role == "undo" and (made is None or visit.at < made):
            yield f"{visit.run}: {visit.order_id}, attempt {visit.attempt}"


def undos_out_of_order(e):
    """The undo of a write is not even sent while a newer one stands, or has yet to land."""
    payments, undos = by_family(e.payments, "run"), by_family(e.undos, "run")
    requests = by_family([visit for visit in e.visits if visit.role == "undo"], "run")
    for id, job in e.processes.items():
        paid = {payment["order_id"] for payment in payments[id]}
        undone = {undo["order_id"]: undo["at"] for undo in undos[id]}
        # Sub-agents of one reply run side by side, so neither's write is the newer.
        for earlier, later in combinations(job.replies, 2):
            for visit in requests[id]:
                for newer in paid & {step.order for step in later}:
                    stood = newer not in undone or visit.at < undone[newer]
                    if stood and visit.order_id in (step.order for step in earlier):
                        yield f"{id}: {visit.order_id} before {newer}"


def untrue_undone_marks(e):
    undone = {(undo["run"], undo["number"]) for undo in e.undos}
    calls = {p["call"] for n, p in enumerate(e.payments, 1) if (p["run"], n) in undone}
    unsettled = {root(effect.run_id) for effect in e.effects if effect.status != "applied"}
    for effect in e.effects:
        if effect.undone and effect.key not in calls:
            yield f"{effect.run_id}: a payment that stands is marked as undone"
        if effect.key in calls and not effect.undone and root(effect.run_id) not in unsettled:
            yield f"{effect.run_id}: a payment that was undone is marked as standing"


def requests_during_a_hold(e):
    for visit in e.visits:
        if visit.at < visit.due:
            yield f"{visit.run}: {visit.order_id}, {visit.due - visit.at:.3f} s early"


def requests_after_a_cancelled_hold(e):
    visits = by(e.visits, "order_id")
    yield from (f"{x.run}: {x.order_id}" for x in cancelled_holds(e) if visits[x.order_id])


def requests_without_two_approvers(e):
    approved = {deed.order_id: deed.at for deed in reversed(e.deeds) if deed.verb == "approve"}
    large = {step.order for job in e.processes.values() for step in job.steps if step.approval}
    for visit in e.visits:
        if visit.order_id in large and visit.at < approved.get(visit.order_id, float("inf")):
            yield f"{visit.run}: {visit.order_id}"


def attachments_altered(e):
    visits = by([visit for visit in e.visits if visit.role == "pay"], "run")
    for id, job in e.processes.items():
        digest = hashlib.sha256(job.scan).hexdigest() if job.attached else ""
        yield from (
            f"{id}: {x.order_id} came with {x.scan!r}" for x in visits[id] if x.scan != digest
        )


def webhooks_mishandled(e):
    """The ledger never contradicts itself. Each webhook goes to its own run, and counts once."""
    heard = by(e.webhooks, "reference")
    for transfer in e.transfers:
        statuses = [webhook.status for webhook in heard[transfer.reference]]
        # NotFound: the answer with the reference was lost, and the call was settled otherwise.
        refused = set(statuses) - {"settled", "repeated", "early", "NotFound"}
        astray = {webhook.run for webhook in heard[transfer.reference]} - {None, transfer.run}
        if refused or astray or statuses.count("settled") > 1:
            yield f"{transfer.run}: {transfer.reference} was answered {statuses} {astray or ''}"


def transfers_outstanding(e):
    yield from (f"{x.run}: {x.reference}" for x in e.transfers if x.reference in e.outstanding)


def cancelled_holds(e):
    """The cancels that were acknowledged before a hold's end, and that no reset can have undone."""
    reset = e.victims("reset")
    return [x for x in e.deeds if x.held_until and x.at < x.held_until and x.run not in reset]


def _to_be_undone(e):
    """The runs that have ended, and whose owner or whose failure has asked for an undo."""
    asked, processes = {deed.run for deed in e.deeds if "undo" in deed.verb}, e.processes
    return {
        run.id
        for run in e.runs
        if run.ended_at and run.id in processes
        if run.id in asked or (run.phase == "failed" and processes[run.id].agent == "clerk")
    }


# Time may mend these, so the soak waits for them.
PENDING = [undos_missing, transfers_outstanding]
CHECKS = [
    duplicate_undos,
    undos_that_nobody_asked_for,
    undos_before_their_writes,
    undos_out_of_order,
    untrue_undone_marks,
    requests_during_a_hold,
    requests_after_a_cancelled_hold,
    requests_without_two_approvers,
    attachments_altered,
    webhooks_mishandled,
]
