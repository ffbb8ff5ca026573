"""Inferring tools' parameters from their recorded calls: the files hold no schemas."""

import operator
from collections.abc import Collection, Sequence
from functools import reduce
from inspect import Parameter
from typing import Any, NotRequired

from recording import Call
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from interlock import Grounded


def parameters(calls: Sequence[Call], grounded: Collection[str] = ()) -> list[Parameter]:
    """The narrowest parameters that take every call that succeeded, or all calls if none did."""
    # A failed call may have failed for its shape, and then the schema should refuse it too.
    samples = [call for call in calls if call.succeeded] or calls
    return [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=hint)
        if required
        else Parameter(name, Parameter.KEYWORD_ONLY, annotation=hint | None, default=None)
        for name, hint, required in _fields([call.arguments or {} for call in samples], grounded)
    ]


def _fields(
    objects: list[dict[str, Any]], grounded: Collection[str]
) -> list[tuple[str, Any, bool]]:
    values: dict[str, list[Any]] = {}
    for each in objects:
        for name, value in each.items():
            values.setdefault(name, []).append(value)
    return [
        (name, _hint(name, seen, grounded), len(seen) == len(objects))
        for name, seen in values.items()
    ]


def _hint(name: str, values: list[Any], grounded: Collection[str]) -> Any:
    hints: list[Any] = []
    for kind in dict.fromkeys(map(type, values)):
        alike = [value for value in values if type(value) is kind]
        if kind is list:
            hints.append(list[_hint(name, [item for value in alike for item in value], grounded)])
        elif kind is dict:
            fields = {
                key: hint if required else NotRequired[hint]
                for key, hint, required in _fields(alike, grounded)
            }
            hints.append(TypedDict("".join(filter(str.isalnum, name.title())) or "Item", fields))
        else:
            hints.append(Grounded[str] if kind is str and name in grounded else kind)
    return reduce(operator.or_, hints) if hints else Any
