"""Making outside text safe to store and to send."""

import json
import math
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal, InvalidOperation
from itertools import count
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

T = TypeVar("T")

MAX_DEPTH = 64

# Postgres refuses NUL, and UTF-8 has no lone surrogates.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Failed(Protocol):
    """A validation error, of Pydantic or of FastAPI."""

    def errors(self) -> Sequence[Any]: ...


class TooLarge(ValueError):
    """The message says which limit a value is past."""

    @classmethod
    def over(cls, max_bytes: float) -> "TooLarge":
        return cls(f"it is over the limit of {max_bytes} bytes of JSON")


class Numeral(float):
    """A JSON number with more digits than a float holds. Its `str` has them all."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


def read_number(text: str) -> float:
    """For `parse_float` of `json.loads`."""
    number = float(text)
    try:
        whole = repr(number) == text or Decimal(repr(number)) == Decimal(text)
    except InvalidOperation:
        raise ValueError("number out of range") from None
    return number if whole else Numeral(text)


def loads(text: str) -> Any:
    """With every digit of its numbers, which `dumps_digits` writes again."""
    return json.loads(text, parse_float=read_number)


def dumps_digits(value: Any) -> str:
    match value:
        case Numeral():
            return str(value)
        case dict():
            return "{" + ",".join(f"{dumps(k)}:{dumps_digits(v)}" for k, v in value.items()) + "}"
        case list():
            return "[" + ",".join(map(dumps_digits, value)) + "]"
    return dumps(value)


def is_json(value: Any) -> bool:
    """Whether it is made only of what `loads` gives. Check its size first."""
    if type(value) is dict:
        return all(type(key) is str and is_json(item) for key, item in value.items())
    if type(value) is list:
        return all(map(is_json, value))
    return value is None or type(value) in (str, int, bool, float, Numeral)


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


def unclip(text: str) -> tuple[str, int] | None:
    """If `clip` made this text: the beginning that it kept, and the length of the whole."""
    found = re.search(r"… \[([0-9]{1,12}) more characters\]\Z", text[-40:])
    kept = len(text) - len(found[0]) if found else 0
    return (text[:kept], kept + int(found[1])) if found else None


def brief(value: Any, limit: int = 1000) -> Any:
    """A JSON value itself if it is short, else its beginning as text."""
    text = as_text(value)
    return clean(value if len(text) <= limit else clip(text, limit))


def too_deep(value: Any) -> bool:
    return any(depth > MAX_DEPTH for depth, _ in _levels(value))


def bounded(value: T, max_bytes: int) -> T:
    """Raises TooLarge, without copying a huge value or a list that holds another many times."""
    size = 0
    for depth, at_least in _levels(value):
        if depth > MAX_DEPTH:
            raise TooLarge(f"it is nested more than {MAX_DEPTH} levels deep")
        if (size := size + at_least) > max_bytes:
            raise TooLarge.over(max_bytes)
    return value


def bounded_text(value: Any, max_bytes: int) -> str:
    """`dumps` of a JSON value. Raises TooLarge."""
    if len(text := dumps(bounded(value, max_bytes))) > max_bytes:
        raise TooLarge.over(max_bytes)
    return text


def serialise(value: Any, max_bytes: int, by_alias: bool = True) -> str:
    """A value as Pydantic prints it. Raises TooLarge, or ValueError if JSON cannot hold it."""
    return bounded_text(to_jsonable_python(bounded(value, max_bytes), by_alias=by_alias), max_bytes)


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


def with_problems(message: str, fields: Iterable[Mapping[str, str]]) -> str:
    return message + "".join(f" {each['field']}: {each['problem']}." for each in fields)
