"""What goes into Temporal's history for the day when the journal has lost it."""

from collections.abc import Mapping

from interlock.agents.agent import Agent
from interlock.contracts.machine import Trigger
from interlock.contracts.payloads import CLAIMED, ActivityResult
from interlock.journal import checkpoint


def known_head() -> str:
    known = checkpoint.current.get()
    return known.head if known else ""


def added_to(report: ActivityResult, agents: Mapping[str, Agent]) -> ActivityResult:
    """The head, where a report tells of no move, and the claim of a `once_per` write."""
    known = checkpoint.current.get()
    if known is None:
        return report
    triggers = [outcome.trigger for outcome in report.outcomes]
    if triggers in ([], [Trigger.STARTED]):
        return report.model_copy(update={"head": known.head})
    if known.saved and known.write and triggers[0] is Trigger.RETURNED:
        agent, call = agents.get(known.saved.row.workflow_name), known.write
        tool = agent.tools.get(call.tool) if agent else None
        if tool and tool.once_per and call.identity:
            # Older workers would refuse a field of its own. This one is shown only with a wait.
            return report.model_copy(update={"why": f"{CLAIMED} {call.tool} {call.identity}"})
    return report
