"""Drift on simulated runs, whose calls rise and fall together as those of real runs do."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interlock.stats import drift
from interlock.stats.drift import Sample
from interlock.stats.reports import Spread


def simulate(dice, runs, length=6, size=900, refunds=1, stubborn=0.1, broken=0.05):
    def one():
        calls = 1 + int(dice.expovariate(1 / (length - 0.5)))
        liking = [dice.gammavariate(weight, 1) for weight in (3, 2, refunds, 0.2)]
        tools = Counter(dice.choices(["get", "search", "refund", "escalate"], liking, k=calls))
        denied, failing = 0.8 * (dice.random() < stubborn), 0.7 * (dice.random() < broken)
        denials = sum(dice.random() < denied for _ in range(calls))
        checks = calls - denials + 1
        verified = sum(dice.random() >= failing for _ in range(checks))
        tokens = int((calls + 1) * size * dice.lognormvariate(0, 0.6))
        return Sample(calls + 1, tokens, denials, checks, verified, dict(tools))

    return [one() for _ in range(runs)]


def flagged(before, after):
    return {measure.name for measure in drift.compare(before, after) if measure.drifted}


@pytest.mark.parametrize("sizes", [(20, 20), (120, 25)], ids=str)
@pytest.mark.slow
def test_one_behaviour_is_flagged_in_at_most_one_trial_in_twenty(sizes):
    trials = [[simulate(dice, n) for n in sizes] for dice in map(random.Random, range(200))]
    # By the p-values alone: that a change must also be large only makes flags rarer.
    least = [min(measure.p_value for measure in drift.compare(*trial)) for trial in trials]
    assert sum(p <= drift.ALPHA for p in least) <= 0.05 * len(trials)


PLANTED = {
    "tool_mix": {"refunds": 2.5},
    "denials": {"stubborn": 0.35},
    "steps": {"length": 10},
    "tokens": {"size": 1600},
    "failed_verifications": {"broken": 0.25},
}


@pytest.mark.parametrize("measure", PLANTED)
def test_a_planted_change_is_flagged_and_named(measure):
    found = Counter()
    for dice in map(random.Random, range(10)):
        found.update(flagged(simulate(dice, 200), simulate(dice, 200, **PLANTED[measure])))
    assert found.pop(measure) >= 9
    if measure == "steps":
        del found["tokens"]  # longer runs do use more
    assert found.total() <= 1


def test_one_run_gone_wild_is_not_drift():
    dice = random.Random(1)
    wild = Sample(steps=5000, tokens=10**9, denials=4000, checks=1000, tools={"refund": 5000})
    assert flagged(simulate(dice, 50), [wild, *simulate(dice, 49)]) == set()


def test_a_certain_but_tiny_change_is_not_drift():
    measures = drift.compare([Sample(2, 1000)] * 50, [Sample(2, 1010)] * 50)
    [tokens] = [measure for measure in measures if measure.p_value <= drift.ALPHA]
    assert (tokens.name, tokens.drifted, round(tokens.change, 6)) == ("tokens", False, 0.01)


def test_too_few_runs_give_no_verdict():
    assert drift.compare([Sample(2, 10)] * 19, [Sample(20, 1000)] * 500) == []


def test_a_p_value_is_near_that_of_every_possible_deal():
    values, cut = [1, 2, 4, 3, 9, 5, 12, 8, 7, 15, 11, 6, 14, 10], 5
    gaps = [abs(sum(deal) - sum(values) * cut / 14) for deal in combinations(values, cut)]
    exact = sum(gap >= gaps[0] for gap in gaps) / len(gaps)
    assert drift._p_values([[values]], cut) == [pytest.approx(exact, rel=0.5)]


def test_every_deal_is_as_likely():
    dice, coin = random.Random(0), bytes(byte < 100 for byte in range(256))
    deals = Counter(bytes(drift._deal(dice, coin, 5, 2)) for _ in range(10_000))
    assert len(deals) == 10
    assert all(900 < count < 1100 for count in deals.values())


@given(st.lists(st.integers(0, 50), min_size=1))
def test_percentiles_are_by_nearest_rank(values):
    spread, ranked = Spread.of(values), sorted(values)
    expected = [ranked[math.ceil(len(values) * percent / 100) - 1] for percent in (50, 95, 99, 100)]
    assert [spread.p50, spread.p95, spread.p99, spread.max] == expected
