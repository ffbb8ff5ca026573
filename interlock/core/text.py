"""Making outside text safe to store and to send."""

import json
import math
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, is_dataclass
from itertools import count
from typing import Any, Protocol

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

MAX_DEPTH = 64

# Postgres refuses NUL, and UTF-8 has no lone surrogates.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Failed(Protocol):
    """A validation error, of Pydantic or of FastAPI."""

    def errors(self) -> Sequence[Any]: ...


class TooLarge(ValueError):
    """The message says which limit a value is past."""


def clean(value: Any) -> Any:
    """A copy of a JSON value that JSONB and every provider accept."""
    match value:
        case str():
            return _UNSTORABLE.sub("\ufffd", value)
        case float() if not math.isfinite(value):
            return str(value)
        case dict():
            return {clean(key): clean(item) for key, item in value.items()}
        case list() | tuple():
            return [clean(item) for item in value]
    return value


def dumps(value: Any) -> str:
    """Exact JSON for a text column: escapes keep NUL and surrogates, and key order is kept."""
    return json.dumps(value, separators=(",", ":"))


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit} more characters]"


def brief(value: Any, limit: int = 1000) -> Any:
    """A JSON value itself if it is short, else its beginning as text."""
    text = as_text(value)
    return clean(value if len(text) <= limit else clip(text, limit))


def too_deep(value: Any) -> bool:
    return any(depth > MAX_DEPTH for depth, _ in _levels(value))


def serialise(value: Any, max_bytes: int, by_alias: bool = True) -> str:
    """A Python value as exact JSON. Raises TooLarge, or ValueError if JSON cannot hold it."""
    over = TooLarge(f"it is over the limit of {max_bytes} bytes of JSON")

    def check(value: Any) -> Any:
        size = 0
        for depth, at_least in _levels(value):
            if depth > MAX_DEPTH:
                raise TooLarge(f"it is nested more than {MAX_DEPTH} levels deep")
            if (size := size + at_least) > max_bytes:
                raise over
        return value

    # Beforehand too, so that a huge value is not copied, nor a list that holds another many times.
    text = dumps(check(to_jsonable_python(check(value), by_alias=by_alias)))
    if len(text) > max_bytes:
        raise over
    return text


def _levels(value: Any) -> Iterator[tuple[int, int]]:
    """Each level's depth and the fewest bytes that it takes, told before the next is made."""
    # By id, with how often each occurs: one list may be in another many times.
    nests: dict[int, tuple[Collection[Any], int]] = {0: ([value], 1)}
    for depth in count(1):
        inner: dict[int, tuple[Collection[Any], int]] = {}
        size = 0
        for items, times in nests.values():
            for item in items:
                if isinstance(item, str | bytes):
                    size += times * len(item)
                elif (parts := _parts(item)) is not None:
                    size += times * 2 * len(parts)
                    inner[id(item)] = parts, times + inner.get(id(item), (parts, 0))[1]
        yield depth - (not inner), size
        if not (nests := inner):
            return


def _parts(value: Any) -> Collection[Any] | None:
    match value:
        case None | int() | float():
            return None
        case dict():
            return value.values()
        case list() | tuple() | set() | frozenset() | deque():
            return value
        case Iterator():
            raise TooLarge("it holds an iterator, which may never end: make it a list")
        case BaseModel():
            shown = (name for name, field in type(value).model_fields.items() if not field.exclude)
            return [vars(value).get(name) for name in shown]
    return [getattr(value, f.name, None) for f in fields(value)] if is_dataclass(value) else None


def problems(error: Failed) -> list[dict[str, str]]:
    """Where and how a value is invalid, without the value."""
    return [
        {"field": clip(".".join(map(str, each["loc"])), 100), "problem": clip(each["msg"], 300)}
        for each in error.errors()[:10]
    ]


def in_words(fields: list[dict[str, str]]) -> str:
    return "; ".join(f"{f['field']}: {f['problem']}".removeprefix(": ") for f in fields)
