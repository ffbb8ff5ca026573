"""Checking what a caller gives."""

import getpass
import json
from datetime import timedelta
from typing import Any

from interlock.core.errors import Invalid, Refused
from interlock.core.payloads import MAX_JSON_BYTES
from interlock.core.policy import Duration, is_amount
from interlock.core.text import serialise

_LONGEST = timedelta(days=365_000)


def who(by: str | None) -> str:
    try:
        return by or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        raise Refused("Say who you are, with --by.") from None


def as_json(value: Any, what: str) -> Any:
    try:
        return json.loads(serialise(value, MAX_JSON_BYTES))
    except ValueError as error:
        raise Invalid(f"The {what} cannot be taken: {error}.") from None


def as_period(duration: Duration, name: str) -> timedelta:
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not is_amount(seconds) or seconds > _LONGEST.total_seconds():
        raise Invalid(f"`{name}` is seconds or a timedelta, from zero to a thousand years.")
    return timedelta(seconds=float(seconds))
