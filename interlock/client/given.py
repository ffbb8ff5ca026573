"""What a person gives with a decision."""

import getpass
from typing import Any

from pydantic_core import to_jsonable_python

from interlock.core.errors import Refused
from interlock.core.payloads import MAX_JSON_BYTES
from interlock.core.text import MAX_DEPTH, dumps, too_deep


def who(by: str | None) -> str:
    try:
        return by or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        raise Refused("Say who you are, with --by.") from None


def as_json(value: Any) -> Any:
    try:
        plain = to_jsonable_python(value)
    except ValueError as error:
        raise Refused(f"The value cannot be stored as JSON: {error}.") from None
    if too_deep(plain) or len(dumps(plain)) > MAX_JSON_BYTES:
        raise Refused(f"The value is over {MAX_JSON_BYTES} bytes or {MAX_DEPTH} levels of nesting.")
    return plain
