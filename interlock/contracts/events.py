"""Audit events and their payloads, as the journal holds them.

docs/reference/journal.md has a row for each. Stored events are never changed, so a field that is
added must be `NotRequired`.
"""

from datetime import datetime
from enum import StrEnum, auto
from typing import Any, Generic, Literal, NotRequired, Required, TypedDict, TypeVar

from interlock.contracts.verdicts import Question


class EventType(StrEnum):
    TRANSITION = auto()
    MESSAGE = auto()
    MODEL_ATTEMPT = auto()
    MODEL_REPLY = auto()
    MODEL_ERROR = auto()
    COMPACTION = auto()
    VERDICT = auto()
    APPROVAL = auto()
    TOOL_ATTEMPT = auto()
    TOOL_RESULT = auto()
    TOOL_ERROR = auto()
    LATE_OUTCOME = auto()
    DELIVERY = auto()
    RECONCILIATION = auto()
    VERIFICATION = auto()
    DEAD_LETTER = auto()
    OPERATOR = auto()
    FORK = auto()


Move = TypedDict(
    "Move",
    {
        "from": str,
        "trigger": str,
        "changed": NotRequired[int],  # how many of the verified results are news
        "why": NotRequired[str],  # a call goes back to the guardrail
        "waited": NotRequired[str],  # the kind of wait that the event's duration was spent in
        "principal": NotRequired[dict[str, Any]],  # this and the input are in a run's first event
        "input": NotRequired[Any],
    },
)


class Arrival(TypedDict):
    to: str
    delta: dict[str, Any]  # of the state


class MessageStatus(TypedDict):
    status: Literal["queued", "refused"]
    why: NotRequired[str]


class AttemptStart(TypedDict, total=False):
    attempt: Required[int]
    worker: Required[str]
    version: str
    dependency: str  # of a model call
    idempotency_key: str  # this and the rest are of a tool call
    effect: str | None
    simulated: bool  # in a dry run: it reaches no target
    child: str


class AttemptEnd(TypedDict, total=False):
    attempt: Required[int]
    outcome: Required[str]
    type: str  # these three are of an error
    message: str
    status: int
    result: Any
    reference: str  # these two are of a result that is pending
    until: str
    waited: bool  # it had been pending, so this is its second ending
    version: str  # this and the rest are of a model's reply
    text: str
    calls: list[dict[str, Any]]
    flaw: str
    input_tokens: int
    output_tokens: int
    cost: float | None


class VerdictRecord(TypedDict, total=False):
    verdict: Required[str]
    slot: Required[int]
    seen: Required[int]  # entries of the transcript that the rules could see
    version: str
    release: str | None
    rules: list[str]  # those that were evaluated
    shadow: list[dict[str, str]]
    reasons: list[Question]  # these three are of an approval
    approval: str
    by: str | None
    votes: list[str]  # who approved, if several did
    until: str  # of a hold, which also has a rule and a message
    rule: str | None  # these four are of a denial
    error: str
    message: str
    fields: list[dict[str, str]]
    of_run: str  # these two name the write that is not repeated
    of_step: int
    would: list[str]  # in a dry run, what a real run would do first: ask, hold or wait


class ApprovalDecision(TypedDict):
    approval: str
    status: str  # the approval's, or "voted" for a yes that leaves it pending
    by: str
    why: str
    requester: NotRequired[Literal["unknown"]]
    edited: NotRequired[bool]
    roles: NotRequired[list[str]]
    votes: NotRequired[list[str]]  # whose count so far, if one yes of anybody's is not enough
    voided: NotRequired[list[str]]  # whose an edit has voided


# It gave the outcome; it agrees with the one that was known; it contradicts that.
DeliveryStatus = Literal["settled", "repeated", "conflict"]


class DeliveryRecord(TypedDict):
    reference: str
    status: DeliveryStatus
    by: str
    result: NotRequired[Any]
    rejected: NotRequired[str]


class Reconciliation(TypedDict):
    outcome: Literal["found", "not_found", "not_applied", "pending", "rejected", "error"]
    result: NotRequired[Any]
    message: NotRequired[str]


class Parking(TypedDict):
    reason: str
    detail: str


class OperatorAction(TypedDict):
    action: str
    by: str
    why: str
    letter: NotRequired[int]


class ForkOrigin(TypedDict):
    of_run: str
    at_step: int


class Compaction(TypedDict):
    through_step: int
    why: str


_Type = TypeVar("_Type")
_Input = TypeVar("_Input")
_Output = TypeVar("_Output")


class _Event(TypedDict, Generic[_Type, _Input, _Output]):
    id: str
    run_id: str
    seq: int
    step: int
    event_type: _Type
    tool_name: str | None
    input_payload: _Input
    output_payload: _Output
    execution_duration_ms: int | None
    verified: bool
    created_at: datetime


TransitionEvent = _Event[Literal["transition"], Move, Arrival]
AttemptEndEvent = _Event[
    Literal["model_reply", "model_error", "tool_result", "tool_error", "late_outcome"],
    None,
    AttemptEnd,
]
# Comparing `event_type` with a name tells a type checker which payloads an event has.
AuditEvent = (
    TransitionEvent
    | AttemptEndEvent
    | _Event[Literal["message"], dict[str, Any], MessageStatus]
    | _Event[Literal["model_attempt", "tool_attempt"], Any, AttemptStart]
    | _Event[Literal["verdict"], Any, VerdictRecord]
    | _Event[Literal["approval"], Any, ApprovalDecision]
    | _Event[Literal["delivery"], None, DeliveryRecord]
    | _Event[Literal["reconciliation"], None, Reconciliation]
    | _Event[Literal["verification"], Any, Any]
    | _Event[Literal["dead_letter"], None, Parking]
    | _Event[Literal["operator"], Any, OperatorAction]
    | _Event[Literal["fork"], None, ForkOrigin]
    | _Event[Literal["compaction"], None, Compaction]
)
