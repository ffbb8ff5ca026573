"""What crosses Temporal, and under which names. Stored histories depend on all of it."""

import hashlib
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from interlock.contracts.attachments import AttachmentInfo
from interlock.contracts.machine import Failure, Outcome, Payload, Phase, State

RUN_WORKFLOW = "AgentRun"
QUEUE_WORKFLOW = "DeadLetterQueue"
SETTLE_WORKFLOW = "SettleCall"
HEAD_HEADER = "interlock-head"
NO_KEY_HEADER = "interlock-no-fairness-key"
# Begins the `why` of a report on an applied `once_per` write, before its tool and its identity.
CLAIMED = "claimed"
OUTPUT_TOOL = "final_result"
GROUNDED_IN = "interlock.grounded_in"  # in a Pydantic core schema's metadata
READ_TOOL = "read_more"
NEWER = "(a newer worker)"  # in place of an agent, in a start whose input is the real start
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
    PLAN_UNDO = "interlock.plan_undo"
    SETTLE = "interlock.settle"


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

    id: Annotated[Label, Field(min_length=0)] = ""  # the user or service that asked for the run
    tenant: Annotated[Label, Field(min_length=0)] = ""  # the customer or account that it belongs to
    scopes: tuple[Label, ...] = ()  # its permissions, which a tool's `scopes` are checked against


def fairness_key(principal: Principal | None) -> str | None:
    """The tenant, or a digest of one that is longer than Temporal allows."""
    tenant = principal.tenant.encode() if principal else b""
    return hashlib.sha256(tenant).hexdigest() if len(tenant) > 64 else tenant.decode() or None


class Fork(_Outside):
    run: str
    step: Annotated[int, Field(ge=1, le=10**9)]


class GatewayCall(_Outside):
    """Names a call that a client has put in the journal, which has its arguments."""

    tool: str
    digest: str
    owner: str  # of its session, for the day when the journal has lost it


class Start(_Outside):
    agent: Label
    input: Any
    exact: str | None = None  # the input's exact form, if its JSON would lose something
    principal: Principal | None = None
    # The files in the input, which its principal has uploaded.
    attachments: tuple[AttachmentInfo, ...] | None = None
    call: GatewayCall | None = None
    message_id: Label | None = None  # of the input, as a conversation's first message
    variant: Label | None = None  # in place of the one that the rollout would choose
    dry_run: bool = False
    # With any of these, the journal has the input and the principal.
    fork: Fork | None = None
    parent: str | None = None
    undo: str | None = None
    recorded_run: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _unwrapped(cls, given: Any) -> Any:
        wrapped = isinstance(given, dict) and given.get("agent") == NEWER
        return given.get("input") if wrapped else given

    @property
    def summary(self) -> str:
        """For the Temporal UI."""
        name = safe_name(self.agent)
        if self.call:
            return f"Gateway {name} · {safe_name(self.call.tool)}"
        return f"Agent {name}" + " · dry run" * self.dry_run

    @property
    def is_too_new(self) -> bool:
        """Whether a worker of 0.1.0 would refuse it."""
        newer = self.call or self.message_id or self.variant or self.dry_run
        return bool(newer) or self.attachments is not None

    def argument(self) -> dict[str, Any]:
        """Of the workflow. The input is JSON already, and may hold text that Pydantic refuses."""
        rest = self.model_dump(mode="json", exclude_defaults=True, exclude={"input"})
        return rest | {"input": self.input}


class Message(_Outside):
    id: Label
    text: Any  # checked by hand: pydantic refuses the lone surrogates that real text has
    interrupt: bool = False


class ExpectedPosition(Payload):
    """Tells an activity where the workflow thinks the run stands."""

    position: int = 0
    phase: Phase = Phase.PENDING
    slots: tuple[int, ...] = ()
    # The ids of child workflows that have just closed. Older workers know only of one.
    closed: str = ""
    also_closed: tuple[str, ...] = ()

    @classmethod
    def of(cls, state: State, closed: Sequence[str] = ()) -> "ExpectedPosition":
        slots = state.batch.slots if state.batch else ()
        first, *rest = closed or [""]
        place = cls(position=state.position, phase=state.phase, slots=slots)
        return place.model_copy(update={"closed": first, "also_closed": tuple(rest)})

    def matches(self, state: State) -> bool:
        return (state.position, state.phase) == (self.position, self.phase)


class Child(Payload):
    """A sub-agent's run, for the workflow to start and wait for."""

    id: str
    agent: str


class ActivityResult(Payload):
    """An activity's answer. With neither outcomes nor state, there is nothing to do yet."""

    outcomes: tuple[Outcome, ...] = ()
    reached: State | None = Field(default=None, exclude=True)  # the workflow works it out itself
    # The journal is ahead: after a lost completion, a reset, or an operator's decision.
    state: State | None = None
    child: Child | None = None
    siblings: tuple[Child, ...] = ()  # that run beside it
    wait: float | None = None  # seconds before going on; None waits for a signal
    why: str = ""
    # "seq:hash" of the run's latest event, for history to keep where no database user can edit it.
    head: str = ""

    def then(self, later: "ActivityResult") -> "ActivityResult":
        """As one answer, with that of the next phase."""
        both = {"outcomes": self.outcomes + later.outcomes, "head": later.head or self.head}
        return later.model_copy(update=both)


class Conclusion(Payload):
    result: dict[str, Any] = Field(default_factory=dict)
    failure: Failure | None = None
    head: str = ""
    undoing: bool = False  # its writes are being undone, so it is too early to say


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
