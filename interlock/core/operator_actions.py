"""What an operator may do about a dead letter, and why not otherwise."""

from dataclasses import dataclass
from typing import Literal, get_args

from interlock.contracts.machine import ALARMS, ENDED, Phase, Reason
from interlock.contracts.payloads import OUTPUT_TOOL

Action = Literal["retry", "edit", "resolve", "not_applied", "skip", "abort"]


@dataclass(frozen=True)
class ParkedCall:
    tool: str
    effect: str | None  # None before it has passed the guardrail
    in_doubt: bool
    has_result: bool
    recalled: bool  # its result is another write's


@dataclass(frozen=True)
class Parked:
    run_id: str
    phase: Phase
    reason: Reason
    call: ParkedCall | None
    undoes: bool = False  # the run is an undo

    def refusal(self, action: Action) -> str | None:
        call, settles = self.call, action in ("resolve", "not_applied")
        if self.reason in ALARMS:
            alarm = (
                "This dead letter is an alarm, and its run is not parked for it. Put right what it "
                "reports, then close it with skip."
            )
            return None if action == "skip" else alarm
        if self.phase in ENDED and not settles:
            return (
                f"Run {self.run_id} is {self.phase} and cannot go on. Check the target, then say "
                "whether its write was applied."
            )
        if action == "abort" or (action == "retry" and call is None):
            return None
        if call is None or (
            call.tool == OUTPUT_TOOL if action == "edit" else settles and not call.effect
        ):
            return (
                f"Run {self.run_id} is parked as {self.reason}, with no tool call to "
                f"{'resolve' if settles else action}."
            )
        if call.in_doubt and not settles and (action, call.effect) != ("retry", "idempotent"):
            return (
                f"Cannot {action}: the call to {call.tool} may have been applied. Check the "
                "target, then say whether it was."
            )
        if self.undoes and action == "edit":
            return "An undo has no arguments of its own to edit. Use retry, resolve or skip."
        if self.undoes and action == "not_applied" and call.has_result:
            return (
                "This undo was applied, and its write is already recorded as undone. Use retry, "
                "resolve or skip."
            )
        if action == "edit" and call.effect != "read" and call.has_result:
            return (
                f"The call to {call.tool} was applied, so an edit would be a second write. Use "
                "retry, resolve or skip."
            )
        if action == "not_applied" and (call.effect == "read" or call.recalled):
            return f"This run made no write with {call.tool}. Use retry or skip."
        return None

    @property
    def hint(self) -> str:
        """The command that helps after a refusal."""
        in_doubt = self.phase in ENDED or (self.call and self.call.in_doubt)
        if in_doubt and self.reason not in ALARMS:
            return f"Use `interlock dlq resolve {self.run_id}` with --result or --not-applied."
        return "See `interlock dlq show`."

    def offered(self) -> list[Action]:
        """Those that would not be refused, and that could help."""
        if self.reason is Reason.JOURNAL_BEHIND and self.phase not in ENDED:
            return ["abort"]
        call = self.call
        sent = call and (call.in_doubt or call.has_result or self.phase in ENDED)
        pointless = ["edit"] if sent else ["resolve", "not_applied"]
        return [each for each in get_args(Action) if not (self.refusal(each) or each in pointless)]
