"""What crosses Temporal, and under which names. Stored histories depend on all of it."""

import re
from enum import StrEnum
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from interlock.core.machine import Failure, Outcome, Payload, Phase, State

RUN_WORKFLOW = "AgentRun"
QUEUE_WORKFLOW = "DeadLetterQueue"
OUTPUT_TOOL = "final_result"
GROUNDED_IN = "interlock.grounded_in"  # in a Pydantic core schema's metadata
READ_TOOL = "read_more"
NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")  # of a tool or an agent: the strictest provider's rule

# For an input, a message, a call's arguments and an output, as JSON. Half of Temporal's limit.
MAX_JSON_BYTES = 1_000_000

MAX_ANCESTORS = 4  # of a sub-agent's run

Label = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00-\x1f]*$")]


class Activity(StrEnum):
    ADMIT = "interlock.admit"
    REASON = "interlock.reason"
    GUARD = "interlock.guard"
    EXECUTE = "interlock.execute"
    VALIDATE = "interlock.validate"
    RECEIVE = "interlock.receive"
    AWAIT_APPROVAL = "interlock.await_approval"
    LISTEN = "interlock.listen"
    DEAD_LETTER = "interlock.dead_letter"
    CANCEL = "interlock.cancel"
    CONCLUDE = "interlock.conclude"
    SURVEY = "interlock.survey"
    ALERT = "interlock.alert"
    REDRIVE = "interlock.redrive"


class Signal(StrEnum):
    MESSAGE = "message"
    CLOSE = "close"
    # Says only "look at the journal", so a reset that applies it again does no harm.
    WAKE = "wake"
    DEAD_LETTER = "dead_letter"


class SearchAttribute(StrEnum):
    AGENT = "InterlockAgent"
    PHASE = "InterlockPhase"


class _Outside(Payload):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Principal(_Outside):
    """On whose behalf a run acts. It is fixed when the run starts."""

    id: Annotated[Label, Field(min_length=0)] = ""
    tenant: Annotated[Label, Field(min_length=0)] = ""
    scopes: tuple[Label, ...] = ()


class Fork(_Outside):
    run: str
    step: Annotated[int, Field(ge=1, le=10**9)]


class Start(_Outside):
    agent: Label
    input: Any
    principal: Principal | None = None
    # With either of these, the journal has the input and the principal.
    fork: Fork | None = None
    parent: str | None = None


class Message(_Outside):
    id: Label
    text: Any  # checked by hand: pydantic refuses the lone surrogates that real text has


class Cue(Payload):
    """Tells an activity where the workflow thinks the run stands."""

    position: int = 0
    phase: Phase = Phase.PENDING
    slots: tuple[int, ...] = ()
    closed: str = ""  # the id of a child workflow that has just closed

    @classmethod
    def of(cls, state: State, closed: str = "") -> "Cue":
        slots = state.batch.slots if state.batch else ()
        return cls(position=state.position, phase=state.phase, slots=slots, closed=closed)

    def matches(self, state: State) -> bool:
        return (state.position, state.phase) == (self.position, self.phase)


class Child(Payload):
    """A sub-agent's run, for the workflow to start and wait for."""

    id: str
    agent: str


class Report(Payload):
    """An activity's answer. With neither outcomes nor state, there is nothing to do yet."""

    outcomes: tuple[Outcome, ...] = ()
    reached: State | None = Field(default=None, exclude=True)  # the workflow works it out itself
    # The journal is ahead: after a lost completion, a reset, or an operator's decision.
    state: State | None = None
    child: Child | None = None
    wait: float | None = None  # seconds before going on; None waits for a signal
    why: str = ""
    # "seq:hash" of the run's latest event, for history to keep where no database user can edit it.
    head: str = ""

    def then(self, later: "Report") -> "Report":
        """As one answer, with that of the next phase."""
        both = {"outcomes": self.outcomes + later.outcomes, "head": later.head or self.head}
        return later.model_copy(update=both)


class Conclusion(Payload):
    result: dict[str, Any] = Field(default_factory=dict)
    failure: Failure | None = None
    head: str = ""


class Cause(Payload):
    """Dead letters, or an open breaker, that one fix is likely to clear."""

    name: str
    parked: int = 0
    outage: bool = False
    runs: tuple[str, ...] = ()  # a few examples


class Survey(Payload):
    causes: tuple[Cause, ...] = ()
    redrivable: bool = False


class Alert(Payload):
    id: str
    agent: str
    cause: Cause
    cleared: bool = False


def safe_name(tool: str) -> str:
    """A name that a model wrote, made fit for a provider and for the Temporal UI."""
    return tool if NAME.fullmatch(tool) else "invalid_tool_name"


def queue_id(task_queue: str, agent: str) -> str:
    """The workflow id of an agent's dead-letter queue."""
    return f"interlock-dlq:{task_queue}:{agent}"
