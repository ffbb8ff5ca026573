"""A call's frozen arguments as text: canonical for keys, and in their own time zones for people."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, RootModel

from interlock.contracts.keys import canonical, encode


def freeze(arguments: BaseModel, generated: bool = True) -> str:
    """JSON that reads as the canonical form, whose times are in UTC.

    An argument with a time in another zone comes twice, first as the tool gets it. JSON readers
    take the last, also those of older workers, so the two spellings cannot come apart.
    """
    plain = canonical(arguments, generated=generated)
    local = {name: item for name, item in _local(arguments, plain).items() if item != plain[name]}
    return f"{encode(local)[:-1]},{encode(plain)[1:]}" if local else encode(plain)


def as_the_tool_gets(frozen: str) -> Any:
    def first_wins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return dict(pairs) | dict(reversed(pairs))

    return json.loads(frozen, object_pairs_hook=first_wins)


def changed_defaults(one: str, other: str) -> list[str]:
    """For calls with one digest: the arguments in which a default that both have has changed."""
    first, second = json.loads(one), json.loads(other)
    return [name for name in first if name in second and _differ(first[name], second[name])]


def _differ(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return any(_differ(one[name], other[name]) for name in one.keys() & other.keys())
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return any(map(_differ, one, other))
    return bool(one != other)


def _local(value: Any, plain: Any) -> Any:
    """`plain` is the value's canonical form, which has its parts in the same order."""
    match value:
        case datetime():
            return value.isoformat()
        case RootModel():
            return _local(value.root, plain)
        case BaseModel():
            parts = [item for _, item in value]
        case Mapping() if len(value) == len(plain):
            pairs = zip(value.items(), plain.items(), strict=True)
            return {
                _local(key, name) if isinstance(key, datetime) else name: _local(item, shown)
                for (key, item), (name, shown) in pairs
            }
        case set() | frozenset():
            return _local(sorted(value, key=lambda item: encode(canonical(item))), plain)
        case list() | tuple():
            return [*map(_local, value, plain)]
        case _ if is_dataclass(value) and isinstance(plain, dict):
            parts = [getattr(value, field.name) for field in fields(value)]
        case _:
            return plain
    if len(parts) != len(plain):  # an extra field has the name of an alias, or one is left out
        return plain
    return dict(zip(plain, map(_local, parts, plain.values()), strict=True))
