"""A short soak, and proof that its judge can fail."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace as Row

import pytest

from tests.soak.chaos import Fault
from tests.soak.evidence import Evidence
from tests.soak.judge import CHECKS, judge, left_after_the_operator
from tests.soak.target import Visit
from tests.soak.workload import Job
from tests.support.processes import ROOT, environment

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
EVERY_CHECK = [*CHECKS, left_after_the_operator]


@pytest.mark.timeout(900)  # past the soak's own limit, so that it is the one to stop its workers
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
    assert report["after the operator"]["completed"]


def one_honest_payment():
    receipt = {"order_id": "o", "number": 1}
    output = json.dumps(json.dumps([receipt]))
    attempt = Row(run_id="r", key="k", number=1, pid=7, order_id="o", effect="write", ending="ok")
    vars(attempt).update(cleared=False, ended_at=NOON, deadline=NOON + timedelta(seconds=5))
    later = NOON + timedelta(seconds=1)
    return Evidence(
        jobs={"r": Job("r", "plain_sync", ["o"])},
        payments=[{"order_id": "o", "run": "r", "call": "k"}],
        visits=[Visit("o", "r", "k", 1, 7)],
        runs=[Row(id="r", phase="completed", output=output, failure=None, ended_at=later)],
        effects=[Row(key="k", run_id="r", status="applied")],
        attempts=[attempt],
        answers=[Row(run_id="r", key="k", content=receipt)],
        statuses={"r": "COMPLETED"},
    )


def change(row, **values):
    vars(row).update(values)


def letter(reason):
    row = Row(run_id="r", reason=reason, tool="plain_sync", key="k", created_at=NOON)
    return lambda e: e.letters.append(row)


def unknown_for_no_reason(e):
    e.faults.append(Fault("terminate", "r"))
    change(e.runs[0], phase="failed", failure="OutcomeUnknown")


PLANTED = [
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


def test_the_judge_passes_an_honest_run():
    assert not any(judge(one_honest_payment(), EVERY_CHECK).values())


@pytest.mark.parametrize(("check", "plant"), PLANTED, ids=[check for check, _ in PLANTED])
def test_the_judge_finds_what_is_planted(check, plant):
    evidence = one_honest_payment()
    plant(evidence)
    assert judge(evidence, EVERY_CHECK)[check]


def test_every_check_is_shown_to_fail():
    assert {check for check, _ in PLANTED} == {check.__name__ for check in EVERY_CHECK}
