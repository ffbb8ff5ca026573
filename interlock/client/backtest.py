"""Today's guardrails on recorded runs. No model or tool is called, and nothing is written."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from interlock.activities import listing, rules
from interlock.activities.faults import Park
from interlock.activities.rules import Ruling
from interlock.activities.runtime import context, open_deps
from interlock.agents.agent import Agent
from interlock.core.errors import InterlockError
from interlock.core.keys import canonical
from interlock.core.text import brief, clean
from interlock.core.verdicts import FORK, REPEAT
from interlock.guardrails.feedback import Denial
from interlock.journal import recorded
from interlock.journal.database import Journal
from interlock.journal.memory import Memory
from interlock.journal.recorded import Judged
from interlock.journal.run import Run
from interlock.journal.views import Backtest, Change

_SEVERITY = ("allow", "ask", "deny", "error")


@dataclass(frozen=True)
class _Trial:
    run: Run
    judged: Judged
    arguments: Any
    ruling: Ruling


async def backtest(journal: Journal, agents: Sequence[Agent], run_ids: list[str]) -> Backtest:
    by_name, trials = {agent.name: agent for agent in agents}, []
    async with AsyncExitStack() as exits:
        deps = {a.name: a.deps and await open_deps(exits, a.name, a.deps) for a in agents}
        for each_agent in agents:
            await listing.bind(exits, each_agent, deps[each_agent.name], None)
        for run_id in run_ids:
            run, memory, judged = await journal.update(run_id, recorded.read)
            if (agent := by_name.get(run.state.terms.agent)) is None:
                raise InterlockError(
                    f"Run {run_id!r} belongs to the agent {run.state.terms.agent!r}, which is not "
                    f"among those given: {', '.join(by_name)}. Backtest it with its own app."
                )
            run.mask.mark(agent.sensitive)
            trials += [
                await _try(agent, deps[agent.name], run, memory, each)
                for each in judged
                if each.verdict["verdict"] != "repeat"  # no rule could have run it
            ]
    trials.sort(key=lambda trial: (trial.judged.at, trial.judged.call.slot))
    _count_quotas(trials)
    changes = [change for trial in trials if (change := _change(trial))]
    return Backtest(runs=len(run_ids), calls=len(trials), changes=changes)


async def _try(agent: Agent, deps: Any, run: Run, memory: Memory, judged: Judged) -> _Trial:
    call, memory = judged.call, memory.until(judged.verdict["seen"])
    try:
        arguments = await rules.check_form(agent, run.principal, memory, call)
    except Park as park:
        return _Trial(run, judged, run.shown(call), Ruling(park))
    if isinstance(arguments, Denial):
        return _Trial(run, judged, run.shown(call), Ruling(arguments))
    tool, ctx = (
        agent.tools[call.tool],
        context(agent, deps, run, memory, call.key or "", 1, judged.at),
    )
    shown = run.mask.hide(f"arguments of {call.tool}", canonical(arguments))
    return _Trial(
        run, judged, shown, await rules.apply(agent, tool, call, tool.by_name(arguments), ctx)
    )


def _count_quotas(trials: list[_Trial]) -> None:
    """Over the writes that were made, and that today's rules would not have stopped."""
    made: defaultdict[tuple[str, str], list[tuple[datetime, Decimal]]] = defaultdict(list)
    for trial in trials:
        now, ruling = trial.judged.at, trial.ruling
        for charge, shadow in ruling.charges:
            window = charge["window"]
            used = sum(
                amount
                for at, amount in made[charge["quota"], charge["scope"]]
                if window is None or (now - at).total_seconds() < window
            )
            if used + Decimal(charge["amount"]) > Decimal(charge["limit"]):
                ruling.exceed(charge, shadow)
        if trial.judged.written and _now(ruling)["verdict"] in ("allow", "ask"):
            amounts = {(c["quota"], c["scope"]): Decimal(c["amount"]) for c, _ in ruling.charges}
            for counter, amount in amounts.items():
                made[counter].append((now, amount))


def _was(verdict: dict[str, Any]) -> str:
    """What the rules said, apart from what the ledger or a person added."""
    if verdict.get("error") not in (None, "already_done", "approval_denied", "approval_expired"):
        return "deny"
    return (
        "ask"
        if any(each["rule"] not in (REPEAT, FORK) for each in verdict.get("reasons", ()))
        else "allow"
    )


def _now(ruling: Ruling) -> dict[str, Any]:
    """The sternest verdict, with rules in shadow taken as enforced."""
    said: list[dict[str, Any]] = [{"verdict": "allow", "rule": None, "message": ""}]
    if isinstance(objection := ruling.objection, Park):
        why = f"{objection.trouble.detail} {(objection.trouble.error or {}).get('message', '')}"
        said.append({"verdict": "error", "rule": ruling.rule, "message": why.strip()})
    elif objection:
        words = objection.words()
        fields = "".join(f" {each['field']}: {each['problem']}." for each in words["fields"])
        rule = ruling.rule or objection.code
        said.append({"verdict": "deny", "rule": rule, "message": words["message"] + fields})
    said += [{"verdict": "ask", **question} for question in ruling.questions]
    said += [each | {"shadow": True} for each in ruling.shadow]
    return max(said, key=lambda each: _SEVERITY.index(each["verdict"]))


def _change(trial: _Trial) -> Change | None:
    call, was, now = trial.judged.call, _was(trial.judged.verdict), _now(trial.ruling)
    if was == now["verdict"]:
        return None
    return Change(
        run_id=trial.run.id,
        step=call.step,
        slot=call.slot,
        tool=call.tool,
        arguments=brief(trial.arguments, 16_000),
        written=trial.judged.written,
        was=was,
        now=now["verdict"],
        rule=now["rule"],
        message=clean(trial.run.mask.scrub(now["message"])),
        shadow=now.get("shadow", False),
    )
