"""How often each case really occurred, which is less often than it was planned."""

from itertools import combinations

from tests.soak.conversations import IDS
from tests.soak.evidence import by, by_family
from tests.soak.process_checks import cancelled_holds
from tests.soak.processes import PENDING_FOR
from tests.soak.webhooks import ROUTES
from tests.soak.workload import root

FULL_SIZE = 1000  # a soak of so many runs must meet every case


def count(e):
    found = _results(e) | _holds(e) | _undos(e) | _others(e) | _gateway(e)
    return {case: sum(map(bool, occurrences)) for case, occurrences in found.items()}


def never_met(counts, runs):
    return [f"never occurred: {case}" for case, n in counts.items() if not n and runs >= FULL_SIZE]


def _results(e):
    transfers = {transfer.reference: transfer for transfer in e.transfers}
    heard, visits = by(e.webhooks, "reference"), by(e.visits, "call")
    settled = [(x, transfers[x.reference]) for x in e.webhooks if x.status == "settled"]
    ended_well = {attempt.key for attempt in e.attempts if attempt.ending in ("ok", "rejected")}
    parked = {letter.key for letter in e.letters + e.decided if letter.reason == "outcome_unknown"}
    polled = [
        transfer
        for transfer in e.transfers
        if "polled" in transfer.news and transfer.call not in parked
        if any(visit.found and visit.reference for visit in visits[transfer.call])
    ]
    return {
        "webhook on time": (x.at < t.at + PENDING_FOR and not x.stopped for x, t in settled),
        "webhook before the tool had returned": (
            x.status == "early" and transfers[x.reference].call in ended_well for x in e.webhooks
        ),
        "webhook twice": (
            t.news == "twice" and any(x.status == "repeated" for x in heard[t.reference])
            for t in e.transfers
        ),
        "webhook after a cancel": (x.stopped == "cancelled" for x, _ in settled),
        "webhook after pending_for": (
            x.stopped == "dead_lettered" and x.at > t.at + PENDING_FOR for x, t in settled
        ),
        "webhook never": (t.news == "never" and t.call in parked for t in e.transfers),
        "webhook with a rejection": ("rejected" in t.outcome for _, t in settled),
        **{f"webhook by {way}": [x.route == way for x, _ in settled] for way in ROUTES},
        "result polled": ("number" in t.outcome for t in polled),
        "rejection polled": ("rejected" in t.outcome for t in polled),
    }


def _holds(e):
    held = {wait.run_id for wait in e.waits if wait.kind == "hold"}
    return {
        "request after a hold": {x.order_id for x in e.visits if x.due and x.run in held},
        "cancel during a hold": {deed.run for deed in cancelled_holds(e)},
    }


def _undos(e):
    undone, runs = by_family(e.undos, "run"), {run.id: run for run in e.runs}
    made = {undo["call"] for undo in e.undos}
    troubled = made & {visit.call for visit in e.visits if visit.role == "undo" and visit.fault}
    effects = {attempt.key: attempt.effect for attempt in e.attempts}
    undo_runs = {run.id for run in e.runs if run.undo_of}
    killed = e.victims("kill")

    def asked_by(verb):
        return {deed.run for deed in e.deeds if deed.verb == verb and undone.get(deed.run)}

    def struck(verb):
        return {x.victim for x in e.faults if x.verb == verb and x.kind and x.victim in undo_runs}

    def decided(action):
        return [x.action == action for x in e.decided if x.run_id in undo_runs]

    return {
        "undo after Abandon": (runs[id].failure == "Abandoned" for id in undone if id in runs),
        "undo by client.undo": asked_by("undo"),
        "undo by cancel": asked_by("cancel and undo"),
        "undo by dlq.abort": asked_by("abort and undo"),
        "undo asked for again": asked_by("undo again"),
        "undo of several writes": (len(each) > 1 for each in undone.values()),
        "undo of a sub-agent's write": (undo["run"] not in e.jobs for undo in e.undos),
        "undo that waited for a write": (
            x.kind == "write" and x.run_id in undo_runs for x in e.waits
        ),
        "idempotent undo under faults": (effects.get(key) == "idempotent" for key in troubled),
        "plain undo under faults": (effects.get(key) == "write" for key in troubled),
        "undo whose worker was killed": (
            x.run_id in undo_runs and x.ending == "lost" and x.pid in killed for x in e.attempts
        ),
        "undo run reset": struck("reset"),
        "undo run terminated": struck("terminate"),
        "undo run parked": {x.run_id for x in e.letters + e.decided} & undo_runs,
        "undo resolved": decided("resolve"),
        "undo declared not applied": decided("not_applied"),
        "undo retried": decided("retry"),
        "payment after an undo": (
            root(paid["run"]) in e.processes and e.jobs[root(paid["run"])].follows
            for paid in e.payments
        ),
    }


def _gateway(e):
    paid, killed = {payment["run"] for payment in e.payments}, e.victims("kill")
    of_payments = [(x, e.conversations[x.session]) for x in e.heard if x.order_id]

    def asked_again(after, ids=IDS):
        return {x.wish for x, it in of_payments if x.after == after and it.ids in ids}

    def refused(error):
        return {x.run for x, _ in of_payments if x.status == "refused" and x.error == error}

    def struck(verb):
        return {x.victim for x in e.faults if x.verb == verb and x.kind} & e.sessions.keys()

    return {
        **{f"hang-up, then {ids}": asked_again("hang-up", [ids]) for ids in IDS},
        "call asked again during an approval": asked_again("approval"),
        "call asked again while unknown": asked_again("outcome_unknown"),
        "call answered with an earlier result": {x.run for x, _ in of_payments if x.repeat},
        "call paid after a review": {x.run for x in e.votes if x.verb == "approve"} & paid,
        "call grounded by a read": (
            x.status == "done" and x.order_id not in it.message for x, it in of_payments
        ),
        "call refused by a person": refused("approval_denied"),
        "call refused as invented": refused("ungrounded"),
        "call refused at the cap": refused("denied"),
        "call that waited for a write": {x.run for x, _ in of_payments if x.error == "write"},
        "call held back by a pause": (
            x.kind == "pause" and x.run_id in e.sessions for x in e.waits
        ),
        "caller told to stop": (x.reason == "repeated_refusal" for x in e.letters + e.decided),
        "call whose worker was killed": (
            x.run_id in e.sessions and x.ending == "lost" and x.pid in killed for x in e.attempts
        ),
        "call reset": struck("reset"),
        "call terminated": struck("terminate"),
        "call cancelled": struck("cancel"),
    }


def _others(e):
    processes, paid = e.processes, {payment["order_id"] for payment in e.payments}
    children = by([run for run in e.runs if run.parent and run.ended_at], "parent")
    return {
        "made-up answer corrected": (
            run.phase == "completed" and processes[run.id].boasts
            for run in e.runs
            if run.id in processes
        ),
        "payment with two approvers": {x.order_id for x in e.deeds if x.verb == "approve"} & paid,
        "payment with an attachment": {x.order_id for x in e.visits if x.scan} & paid,
        "dry run completed": (end == "completed" for end in e.dry_runs.values()),
        "payment by a variant": {payment["run"] for payment in e.payments} & {*e.variants},
        "pause with a write under way": (pause.begun for pause in e.pauses),
        "run held back by a pause": (wait.kind == "pause" for wait in e.waits),
        "denial after one vote": {deed.order_id for deed in e.deeds if deed.verb == "deny"},
        "sub-agents side by side": (
            max(a.created_at, b.created_at) < min(a.ended_at, b.ended_at)
            for siblings in children.values()
            for a, b in combinations(siblings, 2)
        ),
        "sub-agent cancelled": (run.parent and run.phase == "cancelled" for run in e.runs),
        "rival that waited for a result": (
            x.kind == "write" and x.run_id in e.jobs for x in e.waits
        ),
    }
