from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from interlock.core.attempt_messages import exhausted, not_retryable, summary, unknown
from interlock.core.attempts import PARTIAL, Attempt, AttemptStatus

NOW = datetime(2026, 1, 1, tzinfo=UTC)
DOUBT = "The call to pay may or may not have been applied. "


def attempt(ending, timeout=60, dependency="model:a", **error):
    deadline = NOW + timedelta(seconds=timeout)
    made = Attempt("token", "key", 1, 0, None, "worker", NOW, NOW, deadline)
    return replace(made, ending=ending, error=error, dependency=dependency)


def of_pay(*attempts):
    return [replace(each, tool="pay", dependency="target:bank") for each in attempts]


TIMEOUT = attempt(AttemptStatus.TIMEOUT, type="Timeout")
BUSY = attempt(AttemptStatus.TRANSIENT, type="ModelHTTPError", status=503)
RESET = attempt(AttemptStatus.TRANSIENT, type="ReadError")
LOST = attempt(AttemptStatus.LOST)


@pytest.mark.parametrize(
    ("attempts", "said"),
    [
        ([TIMEOUT] * 3, "timed out three times, after 60 s each"),
        ([TIMEOUT], "timed out after 60 s"),
        ([BUSY] * 12, "returned HTTP 503 on 12 attempts"),
        ([RESET] * 2, "failed with ReadError twice"),
        ([BUSY, TIMEOUT, BUSY], "returned HTTP 503 twice, and timed out once, after 60 s"),
        (
            [TIMEOUT, attempt(AttemptStatus.TIMEOUT, timeout=0.5)],
            "timed out once, after 60 s, and timed out once, after 0.5 s",
        ),
        (
            [TIMEOUT, BUSY, LOST],
            "timed out once, after 60 s; returned HTTP 503 once; and was cut off once, because "
            "its worker stopped or stalled",
        ),
    ],
)
def test_a_summary_counts_each_ending(attempts, said):
    assert summary(None, attempts) == f"The model {said}."


def test_each_model_answers_for_its_own_attempts():
    assert summary(None, [BUSY, replace(TIMEOUT, dependency="model:openai:b"), BUSY]) == (
        "The model a returned HTTP 503 twice. The model openai:b timed out after 60 s."
    )


@pytest.mark.parametrize("ending", [None, *AttemptStatus])
def test_every_ending_makes_a_sentence_in_which_a_write_has_not_failed(ending):
    for error in ({}, {"type": "KeyError"}, {"type": "StatusError", "status": 500}):
        tried = of_pay(attempt(ending, **error))
        for said in (unknown("pay", tried, []), exhausted("pay", tried, NOW, in_doubt=True)):
            assert said.startswith(DOUBT) and said.endswith(".") and "fail" not in said


def test_exhausted_attempts_are_followed_by_what_to_do():
    assert exhausted(None, [TIMEOUT] * 3, NOW, in_doubt=False) == (
        "The model timed out three times, after 60 s each. Retry the run when it answers again, "
        "or raise its timeout first."
    )
    assert exhausted("pay", of_pay(BUSY, RESET), NOW, in_doubt=False) == (
        "The tool pay got HTTP 503 once, and raised ReadError once. Retry the run when the cause "
        "is gone."
    )
    put_off = replace(BUSY, retry_at=NOW + timedelta(hours=2))
    assert "wait for over an hour" in exhausted(None, [put_off], NOW, in_doubt=False)


def test_an_error_that_is_not_retried_is_named():
    assert not_retryable(None, attempt(AttemptStatus.BROKEN, status=401)) == (
        "The model returned HTTP 401. Another attempt would not help. Fix the cause, then retry "
        "the run."
    )


def test_an_unknown_outcome_says_why_and_what_to_check():
    assert unknown("pay", of_pay(TIMEOUT), [attempt(AttemptStatus.BROKEN, type="KeyError")]) == (
        f"{DOUBT}The tool pay timed out after 60 s. That does not show whether the target applied "
        "it. Check the target, then say whether the call was applied. The tool's reconcile hook "
        "failed with KeyError."
    )
    partial = of_pay(attempt(AttemptStatus.BROKEN, **{PARTIAL: True}))
    assert "finish the call by hand" in unknown("pay", partial, [])
    pending = of_pay(attempt(AttemptStatus.PENDING, message="accepted as re_1"))
    assert "It was accepted as re_1, and no result came" in unknown("pay", pending, [])
