"""The activity that each phase calls for, and how a run reads in the Temporal UI."""

from dataclasses import dataclass
from datetime import UTC

from interlock.contracts.machine import Phase, State, Waiting
from interlock.contracts.payloads import Activity

HEARTBEAT_TIMEOUT = 6

# The runtime enforces timeouts itself and heartbeats find dead workers, so Temporal's limit is a
# backstop. It leaves time for hooks, and for saving a result through an outage.
_GRACE = 600
# For all the hooks of one guardrail or validation: the run parks before Temporal steps in.
HOOKS_TIMEOUT = _GRACE - 60
# Checks run on in the activity before them, for so many seconds and then to the end of a phase.
RUN_ON_FOR = 5
CHECKS = (Phase.GUARDRAIL, Phase.VALIDATING)
# Temporal's attempts include those that the journal does not count, such as during an outage.
_SPARE_ATTEMPTS = 3


@dataclass(frozen=True)
class Task:
    activity: Activity
    summary: str
    local: bool = True
    writes: bool = False
    attempts: int = 10
    timeout: float = _GRACE

    @property
    def interruptible(self) -> bool:
        """Whether a cancel request stops it, rather than waiting for it."""
        return not self.local or self.activity in (Activity.REASON, Activity.EXECUTE)


def task_for(state: State, waited: bool = False) -> Task:
    """`waited` says that the run has been here before, and something has woken it."""
    calls = f"{_names(state.calls)} · step {state.step}"
    # The UI's timeline hides what local activities found, so the next summaries tell it.
    redrive = f" · after redrive {state.generation}" if state.generation else ""
    rejected = tuple(tool for tool, steps in state.strikes.items() if steps[-1] == state.step)
    match state.phase:
        case Phase.PENDING:
            return Task(Activity.ADMIT, "check the input")
        case Phase.REASONING if state.config.undo_of:
            return Task(Activity.PLAN_UNDO, "next write to undo")
        case Phase.REASONING:
            return Task(
                Activity.REASON,
                f"model · step {state.step + 1}"
                + (f" · {_names(rejected)} was rejected" if rejected else ""),
                local=state.config.local,
                attempts=state.config.model_attempts + _SPARE_ATTEMPTS,
                timeout=state.config.model_timeout + _GRACE,
            )
        case Phase.GUARDRAIL:
            return Task(Activity.GUARD, f"guard {calls}")
        case Phase.EXECUTING if batch := state.batch:
            return Task(
                Activity.EXECUTE,
                f"{_names(batch.tools)} · step {state.step}{redrive}",
                local=batch.local,
                writes=batch.writes,
                attempts=batch.attempts + _SPARE_ATTEMPTS,
                timeout=2 * batch.timeout + _GRACE,
            )
        case Phase.VALIDATING:
            return Task(Activity.VALIDATE, f"validate {calls}")
        case Phase.AWAITING_APPROVAL:
            summary = "read the decision" if waited else f"approval for {calls}"
            return Task(Activity.AWAIT_APPROVAL, summary, local=False)
        case Phase.AWAITING_INPUT:
            return Task(Activity.LISTEN, "next message")
        case Phase.DEAD_LETTERED:
            summary = "read the decision" if waited else f"parked: {state.reason}"
            return Task(Activity.DEAD_LETTER, summary, local=False)
    raise ValueError(f"nothing is to be done in {state.phase}")


def describe(state: State, why: str = "") -> str:
    """Markdown for the UI. Every name in it is plain letters and digits, and `why` is safe."""
    facts = [f"**{state.phase}**", f"`{state.config.agent}`", f"step {state.step}"]
    if state.config.dry_run:
        facts.append("dry run")
    if state.config.variant:
        facts.append(f"variant `{state.config.variant}`")
    if state.calls:
        facts.append(f"`{_names(state.calls)}`")
    if state.reason:
        facts.append(f"parked as `{state.reason}`: see `interlock dlq show`")
    elif why:
        facts.append(why)
    return " · ".join(facts)


def timer_summary(waiting: Waiting) -> str:
    """Markdown that fits Temporal's 400 bytes. A guard wrote the reason, so it stands as code."""
    why = " ".join(waiting.why.replace("`", "'").split()).encode()[:300].decode(errors="ignore")
    until = f" until {waiting.until.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if waiting.until else ""
    state = {"hold": "on hold", "pause": "paused"}.get(waiting.kind, "waiting")
    return f"{state}{until}: `{why}`"


def _names(tools: tuple[str, ...]) -> str:
    return ", ".join(tools[:2]) + (f" and {len(tools) - 2} more" if len(tools) > 2 else "")
