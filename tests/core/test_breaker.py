from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from interlock import Retry
from interlock.core.attempts import Attempt, AttemptStatus, settled_at
from interlock.core.breaker import THRESHOLD, Breaker


def at(seconds):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def after(*endings):
    breaker = Breaker()
    for key, ending, second in endings:
        breaker.note(str(key), "", ending, at(second))
    return breaker


OUTAGE = [(n, AttemptStatus.TRANSIENT, 0) for n in range(THRESHOLD)]


def test_only_many_different_calls_failing_together_open_it():
    assert after(*OUTAGE).opened_at
    assert not after(*[(1, AttemptStatus.TRANSIENT, 0)] * 99).opened_at
    assert not after(*OUTAGE[:-1], (99, AttemptStatus.REJECTED, 0), OUTAGE[-1]).opened_at
    assert not after(*[(n, AttemptStatus.TRANSIENT, n * 60) for n in range(99)]).opened_at
    assert not after(*[(n, AttemptStatus.LOST, 0) for n in range(99)]).opened_at


def test_one_probe_at_a_time_and_only_a_probe_closes_it():
    breaker = after(*OUTAGE)
    assert [bool(breaker.admit(token, 30, at(2), 0)) for token in "abc"] == [False, True, True]
    breaker.note("old", "not the probe", AttemptStatus.OK, at(3))
    assert breaker.admit("d", 30, at(20), 0)
    assert not breaker.admit("e", 30, at(40), 0), "the first probe's worker died"
    breaker.note("k", "e", AttemptStatus.UNAVAILABLE, at(41), retry_after=100)
    assert breaker.admit("f", 30, at(140), 0) and not breaker.admit("f", 30, at(141), 0)
    breaker.note("k", "f", AttemptStatus.OK, at(142))
    assert not breaker.opened_at


def test_after_recovery_the_pace_rises_until_it_is_lifted():
    breaker = Breaker(closed_at=at(0))
    passed = [
        sum(not breaker.admit("", 30, at(second + n / 1000), 0) for n in range(1000))
        for second in (0, 10, 31)
    ]
    assert passed[0] <= 6 < passed[1] <= 24 and passed[2] == 1000


@given(st.integers(1, 10**6), st.floats(0, 1), st.none() | st.floats(0, 999))
def test_backoff_stays_within_its_bounds(failures, jitter, retry_after):
    delay = Retry(initial=0.5, max_delay=30).delay(failures, jitter, retry_after)
    assert delay == max(jitter * [0.5, 1, 2, 4, 8, 16, 30][min(failures, 7) - 1], retry_after or 0)


def test_a_lost_attempt_may_be_sending_until_its_deadline():
    def attempt(ending):
        return Attempt("", "", 1, 0, "t", "", at(0), at(0), at(30), at(7), ending=ending)

    assert settled_at([attempt(AttemptStatus.TRANSIENT)], 60) == at(67)
    assert settled_at([attempt(AttemptStatus.LOST)], 60) == at(90)


def test_one_tenants_failures_open_it_for_that_tenant_until_others_fail_as_often():
    breaker = Breaker()

    def fail(tenant, calls):
        for n in range(calls):
            breaker.note(f"{tenant} {n}", "", AttemptStatus.UNAVAILABLE, at(0), tenant=tenant)

    fail("a", THRESHOLD)
    fail("b", THRESHOLD - 1)
    breaker.note("c", "", AttemptStatus.OK, at(0), tenant="c")
    fail("b", THRESHOLD - 1)
    assert breaker.opened_at and breaker.covers("a") and not breaker.covers("b")
    fail("c", 1)
    assert breaker.covers("anyone")

    breaker = Breaker()
    fail("a", THRESHOLD - 1)
    fail("b", 1)
    assert breaker.opened_at and breaker.covers("anyone")
