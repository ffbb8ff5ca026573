"""The state machine of a run.

The workflow feeds it what each activity found and schedules what the new phase calls for. The
journal applies the same function to the same outcome, in the transaction that records it, so the
two never disagree about where a run stands.

Stored histories replay through this module: see CONTRIBUTING.md before changing it.
"""

from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from interlock.errors import Refused


class Phase(StrEnum):
    """Where a run is in the state machine."""

    PENDING = auto()
    REASONING = auto()
    GUARDRAIL = auto()
    EXECUTING = auto()
    VALIDATING = auto()
    AWAITING_APPROVAL = auto()
    AWAITING_INPUT = auto()
    DEAD_LETTERED = auto()
    COMPLETED = auto()
    FAILED = auto()
    CANCELLED = auto()


ENDED = frozenset({Phase.COMPLETED, Phase.FAILED, Phase.CANCELLED})
WORKING = (Phase.REASONING, Phase.GUARDRAIL, Phase.EXECUTING, Phase.VALIDATING)


class Trigger(StrEnum):
    STARTED = auto()
    PROPOSED = auto()  # the model called tools
    ANSWERED = auto()  # the model gave an output
    MALFORMED = auto()  # the model gave neither
    ALLOWED = auto()
    DENIED = auto()
    ASKED = auto()
    DECIDED = auto()  # approved, denied or expired: the guardrail acts on it
    RECALLED = auto()  # the call has a result already
    RETURNED = auto()
    REJECTED = auto()  # the tool said no, and changed nothing
    STALE = auto()  # the allow no longer holds
    DEFERRED = auto()  # a long wait begins, within the phase
    RELEASED = auto()  # that wait has ended
    VERIFIED = auto()
    INVALID = auto()
    REPLIED = auto()
    FINISHED = auto()
    MESSAGE = auto()
    CLOSED = auto()
    INTERRUPTED = auto()  # by the user, once no call that had begun is left
    PARKED = auto()
    RESUMED = auto()
    CANCELLED = auto()
    STOPPED = auto()  # aborted, expired, terminated or timed out


class Reason(StrEnum):
    """Why a run is parked. docs/operate/runbook.md has a section for each reason."""

    RETRIES_EXHAUSTED = auto()
    OUTCOME_UNKNOWN = auto()
    FIXATION = auto()
    NO_PROGRESS = auto()
    LIMIT_REACHED = auto()
    VERIFICATION_FAILED = auto()
    BLOCKED = auto()
    DEPENDENCY_DOWN = auto()
    TOOL_FAILED = auto()
    MODEL_FAILED = auto()
    MODEL_REFUSED = auto()
    HOOK_FAILED = auto()
    DEFINITION_CHANGED = auto()
    INTERNAL_ERROR = auto()
    JOURNAL_BEHIND = auto()
    DUPLICATE_EFFECT = auto()
    CONFLICTING_OUTCOME = auto()
    REPEATED_REFUSAL = auto()


# Letters about a run that itself goes on.
ALARMS = (Reason.DUPLICATE_EFFECT, Reason.CONFLICTING_OUTCOME, Reason.REPEATED_REFUSAL)

# On to the guardrail while the reply has calls left, and then to reasoning. A parked call is
# resumed this way too, because an allow goes stale.
NEXT: Final = "next"

TRANSITIONS: dict[tuple[Phase, Trigger], Phase | Literal["next"]] = {
    (Phase.PENDING, Trigger.STARTED): Phase.REASONING,
    (Phase.REASONING, Trigger.PROPOSED): Phase.GUARDRAIL,
    (Phase.REASONING, Trigger.ANSWERED): Phase.VALIDATING,
    (Phase.REASONING, Trigger.MALFORMED): Phase.REASONING,
    (Phase.REASONING, Trigger.DEFERRED): Phase.REASONING,  # of an undo
    (Phase.REASONING, Trigger.FINISHED): Phase.COMPLETED,  # of a run with no model
    (Phase.GUARDRAIL, Trigger.ALLOWED): Phase.EXECUTING,
    (Phase.GUARDRAIL, Trigger.DEFERRED): Phase.GUARDRAIL,
    (Phase.GUARDRAIL, Trigger.RELEASED): Phase.GUARDRAIL,
    (Phase.GUARDRAIL, Trigger.DENIED): NEXT,
    (Phase.GUARDRAIL, Trigger.RECALLED): Phase.VALIDATING,
    (Phase.GUARDRAIL, Trigger.ASKED): Phase.AWAITING_APPROVAL,
    (Phase.AWAITING_APPROVAL, Trigger.DECIDED): Phase.GUARDRAIL,
    (Phase.EXECUTING, Trigger.RETURNED): Phase.VALIDATING,
    (Phase.EXECUTING, Trigger.REJECTED): NEXT,
    (Phase.EXECUTING, Trigger.STALE): Phase.GUARDRAIL,
    (Phase.EXECUTING, Trigger.DEFERRED): Phase.EXECUTING,
    (Phase.EXECUTING, Trigger.RELEASED): Phase.EXECUTING,
    (Phase.VALIDATING, Trigger.VERIFIED): NEXT,
    (Phase.VALIDATING, Trigger.INVALID): NEXT,
    (Phase.VALIDATING, Trigger.REPLIED): Phase.AWAITING_INPUT,
    (Phase.VALIDATING, Trigger.FINISHED): Phase.COMPLETED,
    (Phase.AWAITING_INPUT, Trigger.MESSAGE): Phase.REASONING,
    (Phase.AWAITING_INPUT, Trigger.CLOSED): Phase.COMPLETED,
    (Phase.DEAD_LETTERED, Trigger.RESUMED): NEXT,
    (Phase.AWAITING_APPROVAL, Trigger.INTERRUPTED): Phase.AWAITING_INPUT,
    **{(phase, Trigger.INTERRUPTED): Phase.AWAITING_INPUT for phase in WORKING},
    **{(phase, Trigger.PARKED): Phase.DEAD_LETTERED for phase in WORKING},
    **{(phase, Trigger.CANCELLED): Phase.CANCELLED for phase in Phase if phase not in ENDED},
    **{(phase, Trigger.STOPPED): Phase.FAILED for phase in Phase if phase not in ENDED},
}

# Strikes for replies that name no real tool. No tool can have this name.
REPLY = "(reply)"
# The name under which histories and journals hold a run's configuration.
_TERMS = Field(validation_alias="terms", serialization_alias="terms")


class Payload(BaseModel):
    """Crosses Temporal as plain JSON, so that any data converter can carry it."""

    model_config = ConfigDict(frozen=True, serialize_by_alias=True, validate_by_name=True)

    def wire(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def read(cls, wire: Any) -> Self:
        """For whoever acts on it. An unknown field is a newer version's, and must not be lost."""
        return cls.model_validate(wire, extra="forbid")


class RunConfig(Payload):
    """What the agent's definition said when the run started."""

    agent: str = ""
    conversational: bool = False
    local: bool = False  # model calls are local activities
    stream: bool = False
    searchable: tuple[str, ...] = ()  # the search attributes that the namespace has
    max_steps: int = 0
    max_repairs: int = 0
    max_stalls: int = 0
    parked_for: float = 0
    model_attempts: int = 1
    model_timeout: float = 0
    undo_on_failure: bool = False
    undo_of: str = ""  # the run whose writes this one undoes, with no model
    gateway: bool = False  # it is one call that an outside agent has proposed
    session: str = ""  # the id of that call's session, also in the runs of its sub-agents
    session_name: str | None = None
    max_refusals: int = 0  # in a row, in that session
    variant: str = ""
    variant_named: bool = False  # by whoever started it, so it is no fair sample of that variant
    dry_run: bool = False  # older workers do not know this field, so they leave such a run alone
    recorded_run: str = ""  # of an evaluation: the run whose record answers its calls
    recorded_at: datetime | None = None  # when that run's present turn began


class Batch(Payload):
    """Calls that run together: reads or parallel sub-agents that follow each other, or one call."""

    slots: tuple[int, ...]
    tools: tuple[str, ...]
    writes: bool = False
    local: bool = False
    # Local activities hold back a cancel request, so the workflow may not have seen one yet.
    blind: bool = False
    unguarded: bool = False  # let through because it may have landed, and for no other reason
    attempts: int = 1
    timeout: float = 0
    # It has parallel sub-agents or a tool that may answer later, so older workers must leave it.
    stays_open: bool = False


class Waiting(Payload):
    """A long wait: a hold, a pause, a pending result, another run's write, or a sign-in."""

    kind: Literal["hold", "pause", "result", "write", "authorization"]
    why: str
    until: datetime | None = None
    key: str = ""  # the idempotency key of the other run's write


class Failure(Payload):
    """Why a run ended without an output. docs/reference/temporal.md lists the types."""

    type: str
    message: str


class Outcome(Payload):
    """What one activity found: small facts, never content."""

    trigger: Trigger
    calls: tuple[str, ...] | None = None  # tools of the reply still unanswered, if that changed
    batch: Batch | None = None
    rejected: dict[str, str] = {}  # tool -> error code
    succeeded: tuple[str, ...] = ()
    changed: int | None = None  # how many of the verified results are news
    input_tokens: int = 0
    output_tokens: int = 0
    config: Annotated[RunConfig | None, _TERMS] = None
    inherited_steps: int = 0  # of a fork
    reason: Reason | None = None
    failure: Failure | None = None
    waiting: Waiting | None = None
    interrupted: bool = False  # so the turn is about to end, and has reached no limit


class State(Payload):
    phase: Phase = Phase.PENDING
    position: int = 0  # transitions so far; survives reset and continue-as-new
    generation: int = 0  # redrives so far; each has a fresh attempt budget
    step: int = 0  # model replies so far
    turn_steps: int = 0  # and since the last user message
    config: Annotated[RunConfig, _TERMS] = RunConfig()
    calls: tuple[str, ...] = ()
    batch: Batch | None = None
    strikes: dict[str, tuple[int, ...]] = {}  # tool -> the steps of its rejections in a row
    stalls: tuple[int, ...] = ()  # the steps in a row that brought no news
    input_tokens: int = 0
    output_tokens: int = 0
    reason: Reason | None = None
    left: Phase | None = None  # the phase that a parked run was in, or was about to enter
    failure: Failure | None = None
    waiting: Waiting | None = None
    holds: int = 0  # in a row
    has_waited: bool = False  # never unset: older workers cannot read such a run's attempts
    attachments: int = 0  # set by the journal alone; older workers cannot show a model files
    # The event of an interrupt that the model has yet to hear of. It too is the journal's alone.
    interrupted: int = 0


class IllegalTransition(Exception):
    pass


def advance(state: State, outcome: Outcome) -> State:
    """Return the state after `outcome`, or raise if the table has no such move."""
    trigger = outcome.trigger
    target = TRANSITIONS.get((state.phase, trigger))
    # Not in the table, because it is no move of the run's own: it can be found in any open phase.
    if outcome.reason is Reason.JOURNAL_BEHIND and state.phase not in ENDED:
        target = Phase.DEAD_LETTERED
    if trigger is Trigger.RESUMED and state.reason is Reason.JOURNAL_BEHIND:
        raise Refused(
            "The run cannot be resumed: the journal has lost some of its steps, so it could "
            "repeat a write. Check the targets, then abort it.",
            hint="Use `interlock dlq abort`.",
        )
    if target is None:
        raise IllegalTransition(f"{trigger} is not possible in {state.phase}")

    replies = trigger in (Trigger.PROPOSED, Trigger.ANSWERED, Trigger.MALFORMED)
    step = state.step + replies + outcome.inherited_steps
    turn_steps = 0 if trigger is Trigger.MESSAGE else state.turn_steps + replies
    config = outcome.config or state.config
    calls = state.calls if outcome.calls is None else outcome.calls
    strikes = _strikes(state, outcome, step)
    stalls = stalls_after(state, outcome)

    onward = Phase.GUARDRAIL if calls else Phase.REASONING
    phase = target if isinstance(target, Phase) else onward
    reason, left = None, None
    if phase is Phase.DEAD_LETTERED:
        reason, left = outcome.reason, state.phase
    elif outcome.interrupted:
        pass
    elif any(len(strikes[tool]) >= config.max_repairs for tool in outcome.rejected):
        reason, left, phase = Reason.FIXATION, phase, Phase.DEAD_LETTERED
    elif phase is Phase.REASONING and 0 < config.max_stalls <= len(stalls):
        reason, left, phase = Reason.NO_PROGRESS, phase, Phase.DEAD_LETTERED
    elif phase is Phase.REASONING and turn_steps >= config.max_steps:
        reason, left, phase = Reason.LIMIT_REACHED, phase, Phase.DEAD_LETTERED

    return State(
        phase=phase,
        position=state.position + 1,
        generation=state.generation + (trigger is Trigger.RESUMED),
        step=step,
        turn_steps=turn_steps,
        config=config,
        calls=calls,
        batch=outcome.batch if phase is Phase.EXECUTING else None,
        strikes=strikes,
        stalls=stalls,
        input_tokens=state.input_tokens + outcome.input_tokens,
        output_tokens=state.output_tokens + outcome.output_tokens,
        reason=reason,
        left=left,
        failure=outcome.failure,
        waiting=outcome.waiting,
        holds=_holds(state, outcome),
        attachments=state.attachments,
        interrupted=state.interrupted,
        has_waited=state.has_waited or outcome.waiting is not None,
    )


def strikes_with(state: State, tool: str, step: int) -> tuple[int, ...]:
    """The steps at which `tool` was rejected in a row, if it is rejected at `step` too.

    Rejections in one reply count once: the model has had no chance to learn from them.
    """
    earlier = state.strikes.get(tool, ())
    return earlier if step in earlier else (*earlier, step)


def stalls_after(state: State, outcome: Outcome) -> tuple[int, ...]:
    if outcome.changed or outcome.trigger in (Trigger.MESSAGE, Trigger.RESUMED):
        return ()
    stalled = outcome.changed == 0 and state.step not in state.stalls
    return (*state.stalls, state.step) if stalled else state.stalls


def _holds(state: State, outcome: Outcome) -> int:
    if outcome.waiting:
        return state.holds + (outcome.waiting.kind == "hold")
    return state.holds if outcome.trigger is Trigger.RELEASED else 0


def _strikes(state: State, outcome: Outcome, step: int) -> dict[str, tuple[int, ...]]:
    if outcome.trigger in (Trigger.MESSAGE, Trigger.RESUMED):
        return {}
    forgiven = (*outcome.succeeded, REPLY) if outcome.succeeded else ()
    kept = {tool: steps for tool, steps in state.strikes.items() if tool not in forgiven}
    return kept | {tool: strikes_with(state, tool, step) for tool in outcome.rejected}
