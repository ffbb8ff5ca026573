"""Getting every digit of a JSON number into a Decimal or an int. Pydantic goes through a float."""

from collections.abc import Iterator
from copy import deepcopy
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import RootModel, TypeAdapter

from interlock.text import Numeral, dumps

T = TypeVar("T")
Place = tuple[str | int, ...]

# Where a part of a core schema names the part that reads the same JSON.
_INNER = ("schema", "lax_schema", "json_schema", "arguments_schema")


class Parsed(RootModel[T]):
    """Arguments that another library validates. It gets each long number as a `Numeral`."""


def validate(adapter: TypeAdapter[T], given: Any) -> T:
    """Validate a JSON value, with unknown fields refused."""
    if issubclass(adapter.core_schema.get("cls", object), Parsed):
        return adapter.validate_python(deepcopy(given))
    return adapter.validate_json(spelt(adapter, given), extra="forbid")


def spelt(adapter: TypeAdapter[Any], given: Any) -> str:
    """A JSON value as text, with each long number in quotes where a float would change it."""
    schema: Any = adapter.core_schema
    definitions = {each["ref"]: each for each in schema.get("definitions", ())}

    def quoted(value: Any, place: Place) -> Any:
        match value:
            case Numeral() if _is_a("decimal", schema, place, definitions, set()):
                return str(value)
            case float() if _rounded(value) and _is_a("int", schema, place, definitions, set()):
                exact = Decimal(str(value))
                return int(exact) if exact == int(exact) else str(value)
            case dict():
                return {name: quoted(item, (*place, name)) for name, item in value.items()}
            case list():
                return [quoted(item, (*place, index)) for index, item in enumerate(value)]
        return value

    return dumps(quoted(given, ()))


def _rounded(number: float) -> bool:
    """Whether the float is a whole number other than the one that was written."""
    return number.is_integer() and int(number) != Decimal(str(number))


def _is_a(
    kind: str,
    node: dict[str, Any],
    place: Place,
    definitions: dict[str, Any],
    seen: set[tuple[int, int]],
) -> bool:
    if (id(node), len(place)) in seen:  # a recursive union would be tried again and again
        return False
    seen.add((id(node), len(place)))
    if node["type"] == kind:
        return not place
    if node["type"] == "definition-ref":
        return _is_a(kind, definitions[node["schema_ref"]], place, definitions, seen)
    return any(_is_a(kind, part, rest, definitions, seen) for part, rest in _parts(node, place))


def _parts(node: dict[str, Any], place: Place) -> Iterator[tuple[dict[str, Any], Place]]:
    """The parts that may read this place, each with the way that is left from it."""
    choices = node.get("choices", [])
    same = [node.get(key) for key in _INNER] + node.get("steps", [])
    for part in (*same, *(choices.values() if isinstance(choices, dict) else choices)):
        if isinstance(part, dict | tuple):  # a choice may come with a label
            yield (part[0] if isinstance(part, tuple) else part), place
    if not place:
        return
    step, rest = place[0], place[1:]
    items = node.get("items_schema")
    if isinstance(step, int) and items:
        if isinstance(items, list):  # a tuple, whose last item may repeat
            items = items[min(step, len(items) - 1)]
        yield items, rest
    matched = False
    for index, (name, field) in enumerate(_fields(node).items()):
        by_position = [[index]] if node["type"] in ("arguments", "named-tuple") else []
        ways: list[Any] = [*_aliases(field), [name], *by_position]
        for way in ways:
            if list(place[: len(way)]) == way:
                matched = True
                yield field["schema"], place[len(way) :]
    if not matched and (others := node.get("values_schema") or node.get("extras_schema")):
        yield others, rest


def _fields(node: dict[str, Any]) -> dict[str, Any]:
    if node["type"] in ("model-fields", "typed-dict"):
        return dict(node["fields"])
    if node["type"] in ("dataclass-args", "named-tuple", "arguments"):
        return {
            field["name"]: field for field in node.get("fields") or node.get("arguments_schema", ())
        }
    return {}


def _aliases(field: dict[str, Any]) -> list[list[str | int]]:
    alias = field.get("validation_alias") or field.get("alias") or []
    if isinstance(alias, str):
        return [[alias]]
    return alias if all(isinstance(each, list) for each in alias) else [alias]
