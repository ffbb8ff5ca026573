"""The fault sweep: one trial for each fault point, judged by what the target applied."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from interlock.agents import hooks
from interlock.contracts.machine import Phase
from interlock.embedded import Stack
from interlock.errors import InterlockError
from interlock.testing.faults import FaultyPlugin, Points
from interlock.testing.scenario import CALLBACK_TIMEOUT, UNDONE, Player, Scenario
from interlock.testing.serving import serving


@dataclass(frozen=True)
class Trial:
    """One run of a sweep, with one fault."""

    fault: str  # what went wrong, and where
    outcome: str  # the run's phase, `undone`, or the reason why it parked
    duplicates: list[Any]  # effects that the target applied more often than in the clean run


@dataclass(frozen=True)
class Sweep:
    """The report of `Harness.sweep`. `str()` gives a summary of it."""

    trials: list[Trial]  # one trial for each fault

    @property
    def duplicates(self) -> list[Trial]:
        """The trials in which the target applied something more often than it should have."""
        return [trial for trial in self.trials if trial.duplicates]

    def __str__(self) -> str:
        lines = [f"{len(self.trials)} faults, {len(self.duplicates)} with an effect applied twice"]
        return "\n".join(lines + [f"  when {t.fault}: {t.duplicates}" for t in self.duplicates])


async def sweep(stack: Stack, scenario: Scenario) -> Sweep:
    clean = Points(None)
    outcome, expected = await _trial(stack, scenario, clean)
    if outcome not in (Phase.COMPLETED, Phase.AWAITING_INPUT, UNDONE):
        raise InterlockError(f"With no fault the scenario ends as {outcome}. Fix that first.")
    if not expected:
        raise InterlockError(
            "With no fault effects() lists nothing, so the sweep could not fail. Make it list what "
            "the target has applied."
        )
    trials = []
    for fault in clean.passed:
        points = Points(fault)
        outcome, applied = await _trial(stack, scenario, points)
        if fault not in points.passed:
            raise InterlockError(
                f"The scenario took another path and never got to where {fault}. "
                "Use a scripted model, and check that reset() restores the target."
            )
        if applied.keys() - expected.keys() and applied.total() <= expected.total():
            raise InterlockError(
                "effects() differs between runs, so duplicates cannot be recognised. Leave out ids "
                f"and times: {min(applied.keys() - expected.keys())}"
            )
        trials.append(Trial(fault, outcome, [json.loads(each) for each in applied - expected]))
    return Sweep(trials)


async def _trial(stack: Stack, scenario: Scenario, points: Points) -> tuple[str, Counter[str]]:
    await hooks.call(scenario.reset, CALLBACK_TIMEOUT)
    async with serving(stack, lambda url: FaultyPlugin(scenario.agent, points, url)) as clock:
        outcome = await Player(scenario, clock, points).play()
    effects = await hooks.call(scenario.effects, CALLBACK_TIMEOUT)
    applied = Counter(json.dumps(to_jsonable_python(each), sort_keys=True) for each in effects)
    return outcome, applied
