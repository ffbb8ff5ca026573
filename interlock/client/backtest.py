"""Today's guardrails on recorded runs. No model or tool is called, and nothing is written."""

from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from interlock.agents import dependencies
from interlock.agents.agent import Agent
from interlock.agents.dependencies import open_deps
from interlock.agents.registry import AgentRegistry
from interlock.contracts import votes
from interlock.contracts.events import VerdictRecord
from interlock.contracts.keys import canonical
from interlock.contracts.verdicts import FORK, GAP, NEAR, REPEAT, Question
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park
from interlock.errors import InterlockError
from interlock.guardrails import rules
from interlock.guardrails.feedback import Denial
from interlock.guardrails.rules import RuleResults, context_for
from interlock.journal.database import Journal
from interlock.journal.queries import recorded, views
from interlock.journal.queries.recorded import Judged
from interlock.journal.queries.views import Backtest, Change
from interlock.journal.transaction import RunTransaction
from interlock.text import brief, clean, with_problems

_SEVERITY = ("allow", "ask", "deny", "error")
_BUILT_IN = (REPEAT, FORK, NEAR, GAP)


@dataclass(frozen=True)
class _Trial:
    run: RunTransaction
    judged: Judged
    arguments: Any
    rule_results: RuleResults
    unheld: bool = False  # it was put on hold, and today's rules would not have held it then


async def backtest(journal: Journal, served: AgentRegistry, run_ids: list[str]) -> Backtest:
    agents, trials = served.values(), []
    async with AsyncExitStack() as exits:
        deps = {a.name: a.deps and await open_deps(exits, a.name, a.deps) for a in agents}
        for each_agent in agents:
            await dependencies.list_tools(exits, each_agent, deps[each_agent.name], None)
        for run_id in run_ids:
            run, history, judged = await journal.update(run_id, recorded.read)
            if (agent := served.for_run(run.state.config)) is None:
                raise InterlockError(
                    f"Run {run_id!r} belongs to the agent {run.state.config.agent!r}, which is not "
                    f"among those given: {', '.join(served)}. Backtest it with its own app."
                )
            run.mask.mark(agent.sensitive)
            holds = await journal.transact(partial(views.last_holds, run_id=run_id))
            attempt = partial(_try, agent, deps[agent.name], run, history)
            for each in judged:
                if each.verdict["verdict"] == "repeat":  # no rule could have run it
                    continue
                trial = await attempt(each)
                if held := holds.get((each.call.step, each.call.slot)):
                    then = await attempt(replace(each, verdict=held[0], at=held[1]))
                    trial = replace(trial, unheld=not _holds(then.rule_results))
                trials.append(trial)
    trials.sort(key=lambda trial: (trial.judged.at, trial.judged.call.slot))
    _count_quotas(trials)
    changes = [change for trial in trials if (change := _change(trial))]
    return Backtest(runs=len(run_ids), calls=len(trials), changes=changes)


async def _try(
    agent: Agent, deps: Any, run: RunTransaction, history: RunHistory, judged: Judged
) -> _Trial:
    call, history = judged.call, history.until(judged.verdict["seen"])
    try:
        arguments = await rules.check_arguments(agent, run.principal, history, call)
    except Park as park:
        return _Trial(run, judged, run.masked_arguments(call), RuleResults(park))
    if isinstance(arguments, Denial):
        return _Trial(run, judged, run.masked_arguments(call), RuleResults(arguments))
    tool, ctx = (
        agent.tools[call.tool],
        context_for(agent, deps, run, history, call.key or "", 1, judged.at, call.proposed_at),
    )
    shown = run.mask.hide(f"arguments of {call.tool}", canonical(arguments))
    return _Trial(
        run, judged, shown, await rules.evaluate(agent, tool, call, tool.by_name(arguments), ctx)
    )


def _count_quotas(trials: list[_Trial]) -> None:
    """Over the writes that were made, and that today's rules would not have stopped."""
    made: defaultdict[tuple[str, str], list[tuple[datetime, Decimal]]] = defaultdict(list)
    for trial in trials:
        now, rule_results = trial.judged.at, trial.rule_results
        for charge, shadow in rule_results.charges:
            window = charge["window"]
            used = sum(
                amount
                for at, amount in made[charge["quota"], charge["scope"]]
                if window is None or (now - at).total_seconds() < window
            )
            if used + Decimal(charge["amount"]) > Decimal(charge["limit"]):
                rule_results.exceed(charge, shadow)
        if trial.judged.written and _now(rule_results)["verdict"] in ("allow", "ask"):
            amounts = {
                (c["quota"], c["scope"]): Decimal(c["amount"]) for c, _ in rule_results.charges
            }
            for counter, amount in amounts.items():
                made[counter].append((now, amount))


def _was(verdict: VerdictRecord) -> str:
    """What the rules said, apart from what earlier writes or a person added."""
    if verdict.get("error") not in (None, "already_done", "approval_denied", "approval_expired"):
        return "deny"
    return (
        "ask"
        if any(each["rule"] not in _BUILT_IN for each in verdict.get("reasons", ()))
        else "allow"
    )


def _now(rule_results: RuleResults) -> dict[str, Any]:
    """The sternest verdict on whether it may run, with rules in shadow taken as enforced."""
    said: list[dict[str, Any]] = [{"verdict": "allow", "rule": None, "message": ""}]
    if isinstance(objection := rule_results.objection, Park):
        why = f"{objection.details.detail} {(objection.details.error or {}).get('message', '')}"
        said.append({"verdict": "error", "rule": rule_results.rule, "message": why.strip()})
    elif objection:
        words = objection.words()
        message = with_problems(words["message"], words["fields"])
        rule = rule_results.rule or objection.code
        said.append({"verdict": "deny", "rule": rule, "message": message})
    said += [{"verdict": "ask", **question} for question in rule_results.questions]
    said += [each | {"shadow": True} for each in rule_results.shadow if each["verdict"] != "hold"]
    return max(said, key=lambda each: _SEVERITY.index(each["verdict"]))


def _holds(rule_results: RuleResults) -> list[dict[str, Any]]:
    """Those that are enforced come first, and of them the longest."""
    said: list[dict[str, Any]] = [
        {"verdict": "hold", "rule": rule, "message": hold.reason}
        for rule, hold in sorted(rule_results.holds, key=lambda x: x[1].until, reverse=True)
    ]
    return said + [x | {"shadow": True} for x in rule_results.shadow if x["verdict"] == "hold"]


def _difference(trial: _Trial) -> tuple[str, dict[str, Any]] | None:
    """In whether the call may run; or else in who must approve it; or else in when it runs."""
    then, today = trial.judged.verdict, trial.rule_results
    was, now = _was(then), _now(today)
    if was != now["verdict"]:
        return was, now
    if was == "deny":
        return None
    before, after = _takes(then.get("reasons", [])), _takes(today.questions)
    # An edited call kept the questions of the call that it replaced.
    if not now.get("shadow") and (after - before if trial.judged.call.edited else after != before):
        asked = next((x for x in today.questions if _takes([x]) - before), None)
        takes = votes.in_words(today.questions, [])
        now |= asked or {}
        return was, now | {"message": f"{now['message']} It takes {takes}."}
    if (holds := _holds(today)) and then["verdict"] == "allow":
        return was, holds[0]
    return ("hold", now) if trial.unheld else None


def _takes(questions: list[Question]) -> set[tuple[int, str | None]]:
    return {(each.get("approvers", 1), each.get("role")) for each in questions} - {(1, None)}


def _change(trial: _Trial) -> Change | None:
    if (difference := _difference(trial)) is None:
        return None
    call, (was, now) = trial.judged.call, difference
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
