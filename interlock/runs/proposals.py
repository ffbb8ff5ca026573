"""Taking up what is proposed for a run's next step. A model proposes, or a gateway's caller."""

from typing import Any

from interlock.agents.agent import Agent
from interlock.contracts.calls import Call
from interlock.contracts.machine import REPLY, Outcome, Trigger
from interlock.contracts.payloads import (
    OUTPUT_TOOL,
    ActivityResult,
)
from interlock.contracts.transcript import Proposal
from interlock.guardrails.feedback import Denial
from interlock.journal.transaction import RunTransaction
from interlock.runs import transitions
from interlock.runs.rejections import Rejections


def is_answer(agent: Agent, calls: list[Call]) -> bool:
    """Whether these calls, all those of a reply, are the model's output."""
    if len(calls) != 1 or calls[0].tool != OUTPUT_TOOL:
        return False
    return agent.typed_output or calls[0].provider_id is None


def accept(
    run: RunTransaction, agent: Agent, proposals: list[Proposal], **usage: int
) -> ActivityResult:
    """Make these the calls of the next step, for the guardrail or, as an answer, for validation."""
    calls = run.propose(proposals)
    trigger = Trigger.ANSWERED if is_answer(agent, calls) else Trigger.PROPOSED
    outcome = Outcome(trigger=trigger).model_copy(update=usage)
    return transitions.advance(run, outcome, calls=calls)


def reject(
    run: RunTransaction, proposals: list[Proposal], denial: Denial, **usage: Any
) -> ActivityResult:
    """Spend a step on proposals of which none may run."""
    rejections, calls = Rejections(run, run.state.step + 1), run.propose(proposals)
    rejections.of_reply(REPLY, denial, calls)
    return rejections.advance(Trigger.MALFORMED, calls, **usage)
