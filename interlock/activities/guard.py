"""The guardrail: decide the next calls of a reply. Nothing runs that has not passed here."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from pydantic import BaseModel

from interlock.activities import rules, verdict
from interlock.activities.arguments import thaw
from interlock.activities.faults import Park
from interlock.activities.rejections import Rejections
from interlock.activities.rules import Ruling
from interlock.activities.runtime import Runtime
from interlock.activities.validate import is_answer
from interlock.activities.verdict import Verdict
from interlock.agents.agent import Agent
from interlock.core import keys
from interlock.core.machine import REPLY, Batch, Outcome, Reason, Trigger
from interlock.core.payloads import Cue, Report
from interlock.core.policy import seconds
from interlock.guardrails.feedback import Denial
from interlock.journal import approvals, attempts, moves
from interlock.journal.calls import Call
from interlock.journal.memory import Memory
from interlock.journal.run import Run

# A cancel request is not delivered while a local activity runs, which matters after this long.
_SLOW = 0.5


@dataclass
class _Case:
    call: Call  # once judged: with its arguments and key, if it got that far
    attempted: bool = False
    exempt: bool = False
    shown: bool = False  # to an approver
    ruling: Ruling = field(default_factory=Ruling)


async def guard(runtime: Runtime, cue: Cue) -> Report:
    began = time.monotonic()
    opened = await runtime.look(cue, lambda run: _open(runtime, run))
    if isinstance(opened, Report):
        return opened
    run, memory, cases, later = opened
    agent = runtime.agents[run.state.terms.agent]
    for case in cases:
        await _judge(runtime, agent, run, memory, case)
    # Calls of one reply that need approval wait together. Each is judged again in its turn.
    ahead = later if any(case.ruling.questions for case in cases) else []
    for case in ahead:
        await _judge(runtime, agent, run, memory, case)
    slow = time.monotonic() - began > _SLOW
    return await runtime.at(cue, lambda run: _decide(run, runtime.agent(run), cases, ahead, slow))


def _open(runtime: Runtime, run: Run) -> tuple[Run, Memory, list[_Case], list[_Case]] | Report:
    agent = runtime.agent(run)
    if is_answer(agent, run.calls()):  # parked on its way through validation
        return moves.advance(run, Outcome(trigger=Trigger.RECALLED))

    def reads(call: Call) -> bool:
        tool = agent.tools.get(call.tool)
        plain = tool is not None and tool.policy.effect == "read" and not tool.delegate
        return plain and not call.writes

    def case(call: Call) -> _Case:
        (runtime.tool if call.key else runtime.find_tool)(run, call)  # may defer to a newer worker
        return _Case(
            call,
            attempted=bool(call.key and attempts.load(run, call.key)),
            exempt=_exempt(run, call),
            shown=bool(call.arguments and approvals.latest(run, call)),
        )

    waiting = run.open_calls()
    now = list(takewhile(reads, waiting)) or waiting[:1]
    later = [_Case(call) for call in waiting[len(now) :] if not (call.arguments or call.edited)]
    return run, runtime.memories.of(run), [case(call) for call in now], later


def _exempt(run: Run, call: Call) -> bool:
    # To deny a call that has landed, or may have, would report a failure that is none.
    return call.result is not None or attempts.in_doubt(run, call)


async def _judge(runtime: Runtime, agent: Agent, run: Run, memory: Memory, case: _Case) -> None:
    if case.exempt:
        return
    call = case.call
    try:
        arguments = await rules.check_form(agent, run.principal, memory, call)
        if isinstance(arguments, Denial):
            case.call, case.ruling = replace(call, identity=None), Ruling(arguments)
            return
        tool = agent.tools[call.tool]
        settled = case.attempted or case.shown
        values = await thaw(agent, tool, call) if settled else tool.by_name(arguments)
    except Park as park:
        case.call, case.ruling = replace(call, identity=None), Ruling(park)
        return
    if not case.attempted:
        case.call = _freeze(runtime, agent, run, case, arguments)
    ctx = runtime.context(run, memory, case.call.key or "")
    case.ruling = await rules.apply(agent, tool, call, values, ctx)


def _freeze(runtime: Runtime, agent: Agent, run: Run, case: _Case, arguments: BaseModel) -> Call:
    call, tool = case.call, agent.tools[case.call.tool]
    plain = json.loads(call.arguments or "") if case.shown else keys.canonical(arguments)
    return replace(
        call,
        arguments=keys.encode(plain),
        digest=keys.digest_of(arguments),
        key=keys.call_key(runtime.installation, run.id, call.step, call.slot, tool.name, plain),
        identity=tool.identity(run.id, run.principal.tenant, arguments),
        effect=tool.policy.effect,
        hearsay=tool.hearsay,
    )


def _decide(run: Run, agent: Agent, cases: list[_Case], ahead: list[_Case], slow: bool) -> Report:
    rejections = Rejections(run)
    allowed: list[Call] = []
    asking: list[Verdict] = []
    for case in cases:
        call = run.calls()[case.call.slot]
        if _exempt(run, call):  # asked again: a late outcome may have arrived meanwhile
            allowed.append(call)
            continue
        if case.exempt or call.raw != case.call.raw:  # or an approver has edited it meanwhile
            return Report(wait=0)
        reached = verdict.reach(run, agent, case.call, case.ruling)
        if reached.kind == "blocked" and reached.holder:
            return _blocked(run, agent, call, reached.holder.run_id)
        if reached.kind == "ask":
            asking.append(reached)
            continue
        verdict.enter(run, agent, reached)
        if reached.denial:
            rejections.of_call(call, reached.denial, None if call.tool in agent.tools else REPLY)
        else:
            allowed.append(call)

    if len(asking) == len(cases):  # else the others go first, and these are judged again
        for reached in (*asking, *_also_asking(run, agent, ahead)):
            verdict.enter(run, agent, reached)
        return moves.advance(run, Outcome(trigger=Trigger.ASKED))
    if to_run := [call for call in allowed if call.result is None]:
        return rejections.advance(Trigger.ALLOWED, batch=_batch(run, agent, to_run, slow))
    return rejections.advance(Trigger.RECALLED if allowed else Trigger.DENIED)


def _also_asking(run: Run, agent: Agent, ahead: list[_Case]) -> list[Verdict]:
    found = []
    for case in ahead:
        with suppress(Park):
            found.append(verdict.reach(run, agent, case.call, case.ruling))
    return [reached for reached in found if reached.kind == "ask"]


def _blocked(run: Run, agent: Agent, call: Call, by: str) -> Report:
    waited = (run.now - run.row.phase_at).total_seconds()
    left = seconds(agent.limits.blocked_for) - waited
    if left <= 0:
        detail = f"Run {by} has claimed this write of {call.tool}, and its outcome is not known."
        raise Park(Reason.BLOCKED, detail, call)
    return Report(wait=min(max(waited / 2, 0.25), left), why="another run holds this write")


def _batch(run: Run, agent: Agent, calls: list[Call], slow: bool) -> Batch:
    local = not calls[0].writes and all(agent.runs_locally(agent.tools[c.tool]) for c in calls)
    in_lane = run.state.terms.local or any(map(agent.runs_locally, agent.tools.values()))
    acts = calls[0].writes or agent.tools[calls[0].tool].delegate is not None
    policies = [agent.tools[call.tool].policy for call in calls]
    return Batch(
        slots=tuple(call.slot for call in calls),
        tools=tuple(call.tool for call in calls),
        writes=calls[0].writes,
        local=local,
        # After the first call of a reply, a slow `verify` hook may have just run.
        blind=not local and (slow or (acts and (in_lane or calls[0].slot > 0))),
        unguarded=_exempt(run, calls[0]),
        attempts=max(policy.retry.max_attempts for policy in policies),
        timeout=max(policy.timeout for policy in policies),
    )
