"""Committing the intent to call a tool: its quotas, its claim and its attempt, or why not yet."""

from dataclasses import dataclass, replace
from typing import Any

from temporalio import activity

from interlock.agents.agent import Agent
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call, UndoTarget, key_of
from interlock.contracts.dry_runs import SIMULATION
from interlock.core.attempts import (
    Attempt,
    AttemptError,
    RetryDecision,
    Wait,
    accepted,
)
from interlock.core.history import RunHistory
from interlock.core.interruptions import RetryActivity
from interlock.core.policy import Policy
from interlock.journal.rows import PauseRow
from interlock.journal.stores import attempt_rows, charges, effect_rows, pause_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import (
    attempts,
    dry_runs,
    effects,
    near_matches,
    pending,
    retries,
    sign_in,
    throttling,
    turns,
    undo,
    withdrawals,
)

# An allow older than this many seconds is not acted on without another look.
_ALLOW_HOLDS = 60


@dataclass(frozen=True)
class PreparedCall:
    run: RunTransaction
    history: RunHistory
    agent: Agent
    tool: Tool[..., Any]
    call: Call
    signed_out: bool = False  # its credentials cannot be had until its user signs in
    recorded: str | AttemptError | None = None  # in an evaluation: how the same call ended

    @property
    def simulated(self) -> bool:
        return dry_runs.is_simulated(self.run, self.call)

    @property
    def policy(self) -> Policy:
        policy = self.tool.policy
        if self.simulated:
            return Policy(
                dependency=SIMULATION, effect="read", retry=policy.retry, timeout=policy.timeout
            )
        dependency = policy.for_tenant(policy.dependency, self.run.principal.tenant)
        return replace(policy, effect=self.call.attempted_as, dependency=dependency)


@dataclass(frozen=True)
class Send:
    """The intent is recorded, and the tool is to be called."""

    attempt: Attempt


@dataclass(frozen=True)
class Recheck:
    """The call goes back to the guardrail. The audit gets the reason."""

    why: str


@dataclass(frozen=True)
class Done:
    """Nothing is to be sent now. The call's attempts say what follows."""

    unknown: bool = False  # it may have been applied
    pending: bool = False
    poll: bool = False  # it is pending, and its `reconcile` hook is to be asked


Intent = Send | Wait | PauseRow | Recheck | Done

CHANGED = Recheck("the tool's definition has changed")


def begin(run: RunTransaction, prepared: PreparedCall, token: str) -> Intent:
    call, policy = run.calls()[prepared.call.slot], prepared.policy
    key = key_of(call)
    if mine := retries.take_over(run, key, token):
        return Send(mine)
    if key != prepared.call.key:
        raise RetryActivity("Superseded", "Another worker has given the call a new key.")
    if attempt_rows.load(run, key):
        effects.settle(run, call)
    elif not call.has_effect(prepared.tool.policy.effect):  # nothing has compared a sub-agent's
        return CHANGED
    if run.state.interrupted:
        withdrawals.withdraw(run)
    if call.has_result or call.answered:
        return Done()
    if (decision := retries.decide(run, key, policy)) is not RetryDecision.SEND:
        if decision is not RetryDecision.PENDING:
            return Done(unknown=decision is RetryDecision.UNKNOWN)
        polled = pending.poll_every(accepted(attempt_rows.load(run, key)))
        return Done(pending=True, poll=bool(polled and run.state.waiting))
    if pause := pause_rows.covering(run, call.tool):
        return pause
    if run.state.waiting and run.state.waiting.kind == "pause":
        return pause_rows.ahead_of_its_turn(run) or Recheck("its pause has been lifted")
    if run.state.waiting and run.state.waiting.kind == "authorization":
        signed_out = prepared.signed_out and sign_in.asked_at(run, call)
        return Done() if signed_out else Recheck("its user may have signed in")
    if not attempts.in_doubt(run, call):
        if run.state.batch and run.state.batch.unguarded and attempt_rows.load(run, key):
            return Recheck("an earlier attempt is now known not to have been applied")
        if (run.now - run.loaded.phase_at).total_seconds() > _ALLOW_HOLDS:
            return Recheck(f"it was allowed over {_ALLOW_HOLDS} seconds ago")
        undoes = run.state.config.undo_of and UndoTarget.of(call)
        if undoes and not effect_rows.lock_standing(run.lock(), undoes.key):
            run.answer(call, {"status": "not_run", "message": "The write no longer stands."})
            return Done()
        if undoes:
            undo.check_undisputed(run, [undoes.run])
    takes_turn = run.state.config.gateway and call.writes and not attempts.in_doubt(run, call)
    if takes_turn and turns.is_lost(run):
        return Recheck("its session has moved on since it was allowed")
    intent = _start(run, prepared, retries.with_next_key(run, call, policy), token)
    if takes_turn:
        turns.use(run, sent=isinstance(intent, Send))
    return intent


def _start(run: RunTransaction, prepared: PreparedCall, call: Call, token: str) -> Intent:
    key, policy, agent = key_of(call), prepared.policy, prepared.agent
    if call.writes and not attempts.in_doubt(run, call) and not charges.reserve(run, call):
        return Recheck("another write has used up a quota")
    if call.writes and not near_matches.claim(run, call, prepared.tool.once_per):
        return Recheck("another call has begun this write, or one like it")
    if wait := throttling.admit(run, policy, agent.limits, call.tool, token):
        effects.settle(run, call)
        return wait
    # Only together with an attempt: the guardrail gives a call that has none its first key again.
    run.calls()[call.slot].key = key
    dispatched_at = activity.info().started_time
    return Send(attempts.start(run, key, token, policy, dispatched_at, call, agent.version))
