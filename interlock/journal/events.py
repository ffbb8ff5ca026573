"""The kinds of audit event. docs/reference.md has a row for each."""

from enum import StrEnum, auto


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
    RECONCILIATION = auto()
    VERIFICATION = auto()
    DEAD_LETTER = auto()
    OPERATOR = auto()
    FORK = auto()
