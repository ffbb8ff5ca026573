"""Turns what a model wrote into validated values, or into a denial that says what to repair."""

import json
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from interlock.contracts.keys import canonical, encode
from interlock.contracts.payloads import MAX_JSON_BYTES
from interlock.guardrails.feedback import no_source
from interlock.guardrails.grounding import UNGROUNDED, Evidence, against
from interlock.text import MAX_DEPTH, clean, clip, problems, read_number, too_deep
from interlock.values import decimals

T = TypeVar("T")

_WANTS_CONTAINER = {
    f"{kind}_type" for kind in ("list", "tuple", "set", "frozen_set", "dict", "model", "dataclass")
}


class Malformed(Exception):
    def __init__(self, message: str, fields: list[dict[str, str]] | None = None) -> None:
        super().__init__(message)
        self.fields = fields or []


class NotJson(Malformed):
    pass


class Ungrounded(Malformed):
    pass


def parse(raw: str) -> Any:
    """Read JSON, refusing whatever two readers could take differently."""
    if len(raw.encode(errors="replace")) > MAX_JSON_BYTES:
        raise Malformed(f"The JSON is over the limit of {MAX_JSON_BYTES} bytes.")
    deep = Malformed(f"The JSON is nested more than {MAX_DEPTH} levels deep.")
    try:
        value = json.loads(raw, object_pairs_hook=_object, parse_float=read_number)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise NotJson(f"This is not valid JSON, at {place}.") from None
    except ValueError:
        raise Malformed("A number has too many digits.") from None
    except RecursionError:
        raise deep from None
    if too_deep(value):
        raise deep
    if clean(value) != value:
        raise Malformed("The JSON holds NaN, infinity, NUL or half of a surrogate pair.")
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found and not _same(found[name], value):
            raise Malformed(f"The field {clip(name, 100)!r} is given twice, with different values.")
        found[name] = value
    return found


def _same(one: Any, other: Any) -> bool:
    """To the last digit, and with true apart from 1, and 1 apart from 1.0."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return Decimal(str(one)) == Decimal(str(other))
    return type(one) is type(other) and one == other


def validate(adapter: TypeAdapter[T], raw: str, evidence: Evidence | None = None) -> T:
    """Validate JSON text, with unknown fields refused and harmless spellings accepted."""
    given = parse(raw)
    for _ in range(MAX_DEPTH):
        try:
            with against(evidence):
                value = decimals.validate(adapter, given)
            break
        except ValidationError as error:
            if all(problem["type"] == UNGROUNDED for problem in error.errors()):
                message = no_source(error.errors()[0]["ctx"].get("reads", ()))
                raise Ungrounded(message, problems(error)) from None
            if not _respell(given, error):
                raise Malformed("Some fields are invalid.", problems(error)) from None
    else:
        raise Malformed("Too many values are wrapped in strings.")
    try:
        plain = canonical(value)
        encode(plain)
    except (ValueError, OverflowError):
        raise Malformed("A number or a date is out of range.") from None
    if (path := _boolean_as_number(given, plain)) is not None:
        problem = {"field": ".".join(path), "problem": "Input should be a number, not a boolean"}
        raise Malformed("Some fields are invalid.", [problem])
    return value


def _respell(given: Any, error: ValidationError) -> bool:
    """Mend, in place, 7 for "7" and a list or object that was sent inside a string."""
    mended = False
    for problem in error.errors():
        value, path = problem["input"], problem["loc"]
        try:
            if problem["type"] == "string_type" and type(value) is int:
                better = str(value)
            elif problem["type"] in _WANTS_CONTAINER and isinstance(value, str):
                better = parse(value)
                if not isinstance(better, dict | list):
                    continue
            else:
                continue
            holder = given
            for part in path[:-1]:
                holder = holder[part]
            if holder[path[-1]] == value:
                holder[path[-1]] = better
                mended = True
        except (Malformed, LookupError, TypeError):
            continue  # not JSON, or the path names a member of a union and not a field
    return mended


def _boolean_as_number(given: Any, validated: Any) -> list[str] | None:
    # Pydantic reads true as 1, which is no harmless spelling of an amount.
    if isinstance(given, bool):
        return [] if type(validated) in (int, float) else None
    if isinstance(given, dict) and isinstance(validated, dict):
        pairs = [(name, item, validated.get(name)) for name, item in given.items()]
    elif isinstance(given, list) and isinstance(validated, list):
        # A set may have fewer members than it was given.
        members = validated + validated[-1:] * (len(given) - len(validated))
        pairs = [(str(i), *both) for i, both in enumerate(zip(given, members, strict=False))]
    else:
        return None
    for name, item, result in pairs:
        if (path := _boolean_as_number(item, result)) is not None:
            return [name, *path]
    return None
