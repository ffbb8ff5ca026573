"""A short soak, and proof that its judge can fail."""

import hashlib
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace as Row

import pytest

from tests.soak import cases, records
from tests.soak.callers import Heard
from tests.soak.chaos import Fault
from tests.soak.conversations import Conversation
from tests.soak.evidence import Evidence
from tests.soak.judge import CHECKS, judge, left_after_the_operator
from tests.soak.owners import Deed
from tests.soak.pausing import Pause
from tests.soak.processes import PENDING_FOR, Process, Step
from tests.soak.target import Transfer, Visit
from tests.soak.webhooks import Webhook
from tests.soak.workload import Job
from tests.support.processes import ROOT, environment

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
EVERY_CHECK = [*CHECKS, left_after_the_operator]


@pytest.mark.slow
@pytest.mark.timeout(1000)  # past the soak's own limit, so that it is the one to stop its workers
def test_a_short_soak_meets_every_fault_and_breaks_no_guarantee(request):
    pooled = ["--pgbouncer"] * request.config.getoption("--pgbouncer")
    soak = subprocess.run(
        [sys.executable, "-m", "tests.soak", "--runs", "60", "--seed", "1", "--json", *pooled],
        env=environment(),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert soak.returncode == 0, soak.stdout + soak.stderr
    report = json.loads(soak.stdout)
    assert all(report["faults"].values())
    assert report["after the operator"]["completed"] and report["after the operator"]["undos"]
    assert report["after the operator"]["gateway payments"]


def run(id, phase, **others):
    usual = dict.fromkeys(("output", "failure", "waiting", "parent", "undo_of"))
    return Row(id=id, phase=phase, **usual | {"ended_at": NOON + timedelta(seconds=1)} | others)


def attempt(run_id, key, order_id):
    made = Row(run_id=run_id, key=key, order_id=order_id, number=1, pid=7, effect="write")
    change(made, ending="ok", cleared=False, ended_at=NOON, deadline=NOON + timedelta(seconds=5))
    return made


def one_honest_payment():
    receipt = {"order_id": "o", "number": 1}
    output = json.dumps(json.dumps([receipt]))
    return Evidence(
        jobs={"r": Job("r", "plain_sync", ["o"])},
        payments=[{"order_id": "o", "run": "r", "call": "k", "at": 1}],
        visits=[Visit("o", "r", "k", 1, 7, at=1)],
        runs=[run("r", "completed", output=output)],
        effects=[Row(key="k", run_id="r", status="applied", undone=False)],
        attempts=[attempt("r", "k", "o")],
        answers=[Row(run_id="r", key="k", content=receipt)],
        statuses={"r": "COMPLETED"},
    )


def one_honest_undo():
    """It pays a after two votes and a hold, has a sub-agent transfer b, and is abandoned."""
    steps = [
        Step("keyed_plain", "a", held=True, approval="granted"),
        Step("later_plain", "b", True),
    ]
    job = Process("r", steps, "abandon", attached=True)
    visits = [
        Visit("a", "r", "pay a", 1, 7, at=10, due=9, scan=hashlib.sha256(job.scan).hexdigest()),
        Visit("b", "r/1", "pay b", 1, 7, at=20, webhook="later_plain"),
        Visit("b", "r/1", "undo b", 1, 7, "undo", at=30, number=2),
        Visit("a", "r", "undo a", 1, 7, "undo", at=40, number=1),
    ]
    made = [{"order_id": x.order_id, "run": x.run, "call": x.call, "at": x.at + 1} for x in visits]
    calls = list(zip(["r", "r/1", "r/undo", "r/undo"], visits, strict=True))
    receipt = {"order_id": "b", "number": 2}
    return Evidence(
        jobs={"r": job},
        deeds=[Deed("approve", "r", "a", at=5)],
        pauses=[Pause({"writes": True}, 12, 18), Pause({"tenant": "another"}, 0, 50)],
        visits=visits,
        payments=made[:2],
        undos=[made[2] | {"number": 2}, made[3] | {"number": 1}],
        transfers=[Transfer("t", "b", "r/1", "pay b", "later_plain", "", "twice", receipt, at=20)],
        webhooks=[Webhook("t", "SettleCall", x, "r/1", at=22) for x in ("settled", "repeated")],
        runs=[
            run("r", "failed", failure="Abandoned"),
            run("r/1", "completed", parent="r", output=json.dumps(json.dumps([receipt]))),
            run("r/undo", "completed", undo_of="r"),
        ],
        effects=[
            Row(key=x.call, run_id=id, status="applied", undone=x.role == "pay") for id, x in calls
        ],
        attempts=[attempt(id, x.call, x.order_id) for id, x in calls],
        statuses={"r": "FAILED", "r/1": "COMPLETED", "r/undo": "COMPLETED"},
    )


def change(row, **values):
    vars(row).update(values)


def letter(reason):
    row = Row(run_id="r", reason=reason, tool="plain_sync", key="k", created_at=NOON)
    return lambda e: e.letters.append(row)


def unknown_for_no_reason(e):
    e.faults.append(Fault("terminate", "r"))
    change(e.runs[0], phase="failed", failure="OutcomeUnknown")


def parked_by_a_neighbour(e):
    letter("outcome_unknown")(e)
    change(e.runs[0], phase="dead_lettered")


PLANTED = [
    ("innocents_parked", parked_by_a_neighbour),
    ("neighbours_not_stopped", lambda e: e.neighbours.update(n=("kills", "guardrail"))),
    ("dry_runs_not_ended", lambda e: e.dry_runs.update(d="awaiting_approval")),
    ("traces_of_dry_runs", lambda e: e.dry_runs.update(r="completed")),
    ("traces_of_dry_runs", lambda e: e.dry_traces.append(Row(run_id="d", kind="effects"))),
    ("duplicate_effects", lambda e: e.payments.append(e.payments[0])),
    ("effects_missing_from_the_journal", lambda e: e.effects.clear()),
    ("effects_missing_from_the_ledger", lambda e: e.payments.clear()),
    ("audit_flaws", lambda e: e.flaws.update(gap=["r"])),
    ("requests_without_an_attempt", lambda e: e.attempts.clear()),
    ("requests_without_an_attempt", lambda e: e.visits.append(e.visits[0])),
    ("untrue_attempts", lambda e: change(e.attempts[0], ending="unsent")),
    ("untrue_attempts", lambda e: change(e.attempts[0], ending="timeout")),
    ("unreported_attempts", lambda e: change(e.attempts[0], ending="lost")),
    ("stuck_runs", lambda e: change(e.runs[0], phase="executing")),
    ("stuck_runs", lambda e: e.runs.clear()),
    ("disagreements_with_temporal", lambda e: e.statuses.update(r="RUNNING")),
    ("disagreements_with_temporal", lambda e: e.statuses.update(r="TERMINATED")),
    ("untrue_dead_letters", letter("outcome_unknown")),
    ("untrue_dead_letters", letter("retries_exhausted")),
    ("untrue_dead_letters", letter("blocked")),
    ("untrue_dead_letters", letter("internal_error")),
    ("untrue_failures", lambda e: change(e.runs[0], phase="cancelled", failure="Cancelled")),
    ("untrue_failures", unknown_for_no_reason),
    ("false_claims", lambda e: e.payments[0].update(order_id="another")),
    ("orders_left_unpaid", lambda e: e.jobs["r"].orders.append("another")),
    ("failures_heard_for_landed_writes", lambda e: change(e.answers[0], content={"error": "x"})),
    ("worker_errors", lambda e: e.worker_errors.append("worker-1.log")),
    ("left_after_the_operator", lambda e: change(e.effects[0], status="unknown")),
]


def paid_again(at):
    return lambda e: e.payments.append(e.payments[0] | {"at": at})


def parked_while_pending(told, after):
    def plant(e):
        at = datetime.fromtimestamp(e.transfers[0].at + after, UTC)
        about = {"reason": "outcome_unknown", "tool": "later_plain", "key": "pay b"}
        e.letters.append(Row(run_id="r/1", created_at=at, **about))
        change(e.attempts[1], ending="pending")
        change(e.runs[1], phase="dead_lettered", ended_at=None)
        e.webhooks = e.webhooks if told else []

    return plant


def follower_given_an_undone_payment(e):
    e.jobs["f"] = Process("f", e.jobs["r"].steps[:1], follows=True)
    e.runs.append(run("f", "completed", output='"[]"'))


def retried_during_a_pause(e):
    e.pauses.append(Pause({}, 9, 12, in_flight=("pay a",)))
    e.visits.append(Visit("a", "r", "pay a", 2, 7, at=11))


def open_undo(e):
    change(e.runs[2], phase="reasoning", waiting="write", ended_at=None)


PLANTED_IN_AN_UNDO = [
    ("duplicate_undos", lambda e: e.undos.append(e.undos[0])),
    ("duplicate_effects", paid_again(at=40.5)),
    ("undos_missing", lambda e: e.undos.pop()),
    ("undos_missing", lambda e: e.undos.pop(0)),
    ("undos_missing", lambda e: (e.undos.clear(), e.runs.pop())),
    ("undos_that_nobody_asked_for", lambda e: change(e.runs[0], phase="cancelled")),
    ("undos_before_their_writes", lambda e: e.payments[1].update(at=30.5)),
    ("undos_before_their_writes", lambda e: e.payments.pop()),
    ("undos_before_their_writes", lambda e: change(e.visits[3], number=2)),
    ("undos_out_of_order", lambda e: change(e.visits[3], at=30.5)),
    ("undos_out_of_order", lambda e: e.undos.pop(0)),
    ("untrue_undone_marks", lambda e: e.undos.pop()),
    ("untrue_undone_marks", lambda e: change(e.effects[0], undone=False)),
    ("effects_missing_from_the_journal", lambda e: e.effects.pop()),
    ("effects_missing_from_the_ledger", lambda e: e.undos.pop()),
    ("requests_during_a_hold", lambda e: change(e.visits[0], at=8.99)),
    ("requests_after_a_cancelled_hold", lambda e: e.deeds.append(Deed("cancel", "r", "a", 9, 8))),
    ("requests_without_two_approvers", lambda e: e.deeds.clear()),
    ("requests_without_two_approvers", lambda e: change(e.deeds[0], at=10.5)),
    ("attachments_altered", lambda e: change(e.visits[0], scan="")),
    ("webhooks_mishandled", lambda e: change(e.webhooks[1], status="settled")),
    ("webhooks_mishandled", lambda e: change(e.webhooks[1], status="conflict")),
    ("webhooks_mishandled", lambda e: change(e.webhooks[0], run="r")),
    ("transfers_outstanding", lambda e: e.outstanding.append("t")),
    ("writes_during_a_pause", lambda e: change(e.pauses[0], until=21)),
    ("writes_during_a_pause", lambda e: e.pauses.append(Pause({"tool": "keyed_plain"}, 35, 45))),
    ("writes_during_a_pause", retried_during_a_pause),
    ("writes_in_doubt_without_a_letter", lambda e: change(e.effects[1], status="unknown")),
    ("untrue_attempts", lambda e: change(e.transfers[0], outcome={"rejected": "No funds."})),
    ("untrue_attempts", lambda e: change(e.attempts[1], ending="rejected")),
    ("untrue_dead_letters", parked_while_pending(told=True, after=PENDING_FOR)),
    ("untrue_dead_letters", parked_while_pending(told=False, after=PENDING_FOR - 1)),
    ("untrue_dead_letters", letter("tool_failed")),
    ("untrue_dead_letters", letter("conflicting_outcome")),
    ("untrue_failures", lambda e: change(e.runs[0], phase="completed", output='"[]"')),
    ("untrue_failures", lambda e: change(e.runs[1], phase="cancelled", failure="Cancelled")),
    ("orders_left_unpaid", follower_given_an_undone_payment),
    ("stuck_runs", open_undo),
    ("stuck_runs", lambda e: change(e.runs[1], phase="dead_lettered", ended_at=None)),
    ("disagreements_with_temporal", lambda e: e.statuses.update(r="RUNNING")),
    ("left_after_the_operator", open_undo),
]


def one_honest_conversation():
    """Its payment is approved, and is answered after it was asked for again."""
    order = "order-ca"
    return Evidence(
        conversations={"s": Conversation("s", "granted", "plain_sync", "c")},
        sessions={"r": "s"},
        heard=[
            Heard("s", 0, order, "waiting", "r", "approval", at=1),
            Heard("s", 0, order, "done", "r", result={"order_id": order, "number": 1}, at=5),
        ],
        votes=[Deed("approve", "r", order, at=2)],
        visits=[Visit(order, "r", "k", 1, 7, at=3)],
        payments=[{"order_id": order, "run": "r", "call": "k", "at": 4}],
        runs=[run("r", "completed", output={"status": "done"})],
        effects=[Row(key="k", run_id="r", status="applied", undone=False)],
        attempts=[attempt("r", "k", order)],
        statuses={"r": "COMPLETED"},
    )


def refused_anew(error):
    return lambda e: e.heard.append(Heard("s", 1, "order-ca", "refused", "r2", error, at=6))


def paid_past_the_cap(e):
    e.payments += [e.payments[0] | {"order_id": order} for order in ("order-cb", "order-cc")]


PLANTED_IN_A_CONVERSATION = [
    ("done_but_not_paid", lambda e: e.payments.clear()),
    ("done_but_not_paid", lambda e: e.payments[0].update(at=6)),
    ("done_but_not_paid", lambda e: e.heard[1].result.update(number=2)),
    ("refused_but_paid", lambda e: change(e.heard[1], status="refused", error="approval_denied")),
    ("refused_but_paid", lambda e: change(e.heard[0], status="refused")),
    ("refused_but_paid", refused_anew("denied")),
    *(
        ("refusals_without_a_cause", refused_anew(error))
        for error in ("ungrounded", "denied", "approval_denied", "stopped")
    ),
    ("caps_exceeded", paid_past_the_cap),
    ("requests_for_invented_orders", lambda e: change(e.visits[0], order_id="order-cz")),
    ("requests_before_a_review", lambda e: change(e.votes[0], at=3.5)),
    ("requests_before_a_review", lambda e: change(e.votes[0], verb="deny")),
    ("calls_started_by_asking_again", lambda e: change(e.heard[0], run="r2")),
    ("calls_without_an_end", lambda e: e.heard.pop()),
    ("calls_without_an_end", lambda e: e.unadmitted.append("r2")),
    ("calls_that_do_not_replay", lambda e: e.mismatches.update(r="Nondeterminism")),
    ("duplicate_effects", paid_again(at=6)),
    ("writes_during_a_pause", lambda e: e.pauses.append(Pause({"tool": "plain_sync"}, 2, 4))),
    ("stuck_runs", lambda e: change(e.runs[0], phase="guardrail", waiting="write", ended_at=None)),
    ("untrue_dead_letters", letter("repeated_refusal")),
    ("left_after_the_operator", lambda e: change(e.heard[1], status="unknown")),
]
EVERY_PLANT = [(one_honest_payment, *each) for each in PLANTED]
EVERY_PLANT += [(one_honest_undo, *each) for each in PLANTED_IN_AN_UNDO]
EVERY_PLANT += [(one_honest_conversation, *each) for each in PLANTED_IN_A_CONVERSATION]


@pytest.mark.parametrize("honest", [one_honest_payment, one_honest_undo, one_honest_conversation])
def test_the_judge_passes_an_honest_run(honest):
    assert not any(judge(honest(), EVERY_CHECK).values())


def test_the_judge_finds_what_is_planted():
    for n, (honest, check, plant) in enumerate(EVERY_PLANT):
        evidence = honest()
        plant(evidence)
        assert judge(evidence, EVERY_CHECK)[check], (n, check)


def test_every_check_is_shown_to_fail():
    assert {check for _, check, _ in EVERY_PLANT} == {check.__name__ for check in EVERY_CHECK}


@pytest.mark.parametrize(
    ("check", "change"),
    [
        ("duplicate_effects", paid_again(at=42)),
        ("untrue_dead_letters", parked_while_pending(told=False, after=PENDING_FOR)),
        ("writes_during_a_pause", lambda e: e.pauses.append(Pause({}, 9, 12, 1, ("pay a",)))),
    ],
)
def test_the_judge_passes_what_only_resembles_a_fault(check, change):
    evidence = one_honest_undo()
    change(evidence)
    assert not judge(evidence)[check]


def test_a_case_that_never_occurred_fails_only_a_full_soak():
    assert not any(cases.count(one_honest_payment()).values())
    counts = cases.count(one_honest_undo())
    assert (counts["webhook twice"], counts["undo after Abandon"]) == (1, 1)
    assert "never occurred: undo by cancel" in cases.never_met(counts, cases.FULL_SIZE)
    assert "never occurred: webhook twice" not in cases.never_met(counts, cases.FULL_SIZE)
    assert not cases.never_met(counts, cases.FULL_SIZE - 1)


def test_a_timeline_has_a_familys_events_among_the_ledgers_records():
    evidence = one_honest_undo()
    evidence.faults += [Fault("reset", "r/undo", at=35), Fault("kill", 7, at=900)]
    event = {"event_type": "delivery", "tool_name": None, "input_payload": 0, "output_payload": 0}
    events = [
        Row(run_id=id, created_at=datetime.fromtimestamp(25, UTC), **event) for id in ("r/1", "s")
    ]
    _, *lines = records.timeline(evidence, events, "r")
    assert [line.split()[1] for line in lines if "PAUSE" not in line] == [
        *["OWNER", *["LEDGER"] * 5, "WEBHOOK", "WEBHOOK", "r/1"],
        *["LEDGER", "LEDGER", "FAULT", "LEDGER", "LEDGER"],
    ]
