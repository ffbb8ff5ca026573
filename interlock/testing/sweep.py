"""The fault sweep: one trial for each fault point, judged by what the target applied."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.client import Client
from interlock.client.starting import Who
from interlock.core.errors import InterlockError
from interlock.core.machine import Phase
from interlock.core.verdicts import REPEAT
from interlock.embedded import Stack
from interlock.journal.views import RunInfo
from interlock.testing.faults import FaultyPlugin, Points
from interlock.testing.serving import serving

_CALLBACK_TIMEOUT = 60


@dataclass(frozen=True)
class Scenario:
    agent: Agent
    input: Any
    principal: Who
    messages: Sequence[str]
    effects: Callable[[], Any]
    reset: Callable[[], Any]


@dataclass(frozen=True)
class Trial:
    fault: str
    outcome: str  # the run's phase, or the reason why it parked
    duplicates: list[Any]  # effects that the target applied more often than in the clean run


@dataclass(frozen=True)
class Sweep:
    trials: list[Trial]

    @property
    def duplicates(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.duplicates]

    def __str__(self) -> str:
        lines = [f"{len(self.trials)} faults, {len(self.duplicates)} with an effect applied twice"]
        return "\n".join(lines + [f"  when {t.fault}: {t.duplicates}" for t in self.duplicates])


async def sweep(stack: Stack, scenario: Scenario) -> Sweep:
    clean = Points(None)
    outcome, expected = await _trial(stack, scenario, clean)
    if outcome not in (Phase.COMPLETED, Phase.AWAITING_INPUT):
        raise InterlockError(f"With no fault the scenario ends as {outcome}. Mend that first.")
    if not expected:
        raise InterlockError("With no fault effects() lists nothing, so the sweep could not fail.")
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
                "effects() differs between runs, so duplicates cannot be told. "
                f"Leave out ids and times: {min(applied.keys() - expected.keys())}"
            )
        trials.append(Trial(fault, outcome, [json.loads(each) for each in applied - expected]))
    return Sweep(trials)


async def _trial(stack: Stack, scenario: Scenario, points: Points) -> tuple[str, Counter[str]]:
    await hooks.call(scenario.reset, _CALLBACK_TIMEOUT)
    async with serving(stack, lambda url: FaultyPlugin(scenario.agent, points, url)) as client:
        run_id = await client.start(
            scenario.agent.name, scenario.input, principal=scenario.principal
        )
        info = await _settled(client, run_id)
        for text in scenario.messages:
            if info.phase is Phase.AWAITING_INPUT:
                await client.send(run_id, text)
                info = await _settled(client, run_id)
    effects = await hooks.call(scenario.effects, _CALLBACK_TIMEOUT)
    applied = Counter(json.dumps(to_jsonable_python(each), sort_keys=True) for each in effects)
    return str(info.reason or info.phase), applied


async def _settled(client: Client, run_id: str) -> RunInfo:
    """Stand in for an approver who allows every call but a repeated write."""
    while (info := await client.wait(run_id)).phase is Phase.AWAITING_APPROVAL:
        for each in (await client.approvals.list(run_id=run_id))[:1]:
            repeat = any(reason["rule"] == REPEAT for reason in each.reasons)
            await (client.approvals.deny if repeat else client.approvals.approve)(
                each.id, by="sweep"
            )
    return info
