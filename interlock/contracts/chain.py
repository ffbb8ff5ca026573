"""The hash chain of a run's events. Audits depend on this encoding: never change it."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from interlock.contracts.keys import encode

CHAINED = (
    "id",
    "run_id",
    "seq",
    "step",
    "event_type",
    "tool_name",
    "input_payload",
    "output_payload",
    "execution_duration_ms",
    "verified",
    "created_at",
)


def link(previous: str, event: Mapping[str, Any]) -> str:
    """An event's hash. Before a run's first event, `previous` is empty."""
    return hashlib.sha256(encode([previous, *chained(event).values()]).encode()).hexdigest()


def chained(event: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that are hashed, in the order and the spelling in which they are."""
    return {name: _stable(event[name]) for name in CHAINED}


def _stable(value: Any) -> Any:
    """The same before and after JSONB, which writes 1e23 out in full and has no -0."""
    match value:
        case float() if value.is_integer():
            return int(Decimal(repr(value)))
        case datetime():
            return value.astimezone(UTC).isoformat(timespec="microseconds")
        case dict():
            return {name: _stable(item) for name, item in value.items()}
        case list():
            return [_stable(item) for item in value]
    return value
