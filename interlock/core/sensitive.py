"""Keeping values that are marked sensitive out of what people read: events, letters, approvals."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import GetJsonSchemaHandler, TypeAdapter
from pydantic.errors import PydanticInvalidForJsonSchema

from interlock.core.payloads import OUTPUT_TOOL

T = TypeVar("T")

HIDDEN = "[sensitive]"
# JSON Schema's own word for it, so Pydantic's SecretStr counts too.
_MARK = "writeOnly"
_ANY = "*"
_SHORTEST = 4  # a shorter value, looked for in other text, would blot out half of it
_REMEMBERED = 1000

Path = list[str]
Paths = dict[str, list[Path]]  # by place, such as "arguments of refund"


class _Marker:
    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        return {**handler(schema), _MARK: True}


Sensitive: TypeAlias = Annotated[T, _Marker()]


def unmarked(schema: dict[str, Any]) -> Any:
    """For a provider, whose strict mode may refuse a keyword that it does not know."""
    return json.loads(
        json.dumps(schema),
        object_pairs_hook=lambda pairs: dict(pair for pair in pairs if pair != (_MARK, True)),
    )


def marked(adapter: TypeAdapter[Any]) -> list[Path]:
    """Where a type's JSON holds sensitive values, by field names and by aliases."""
    found: set[tuple[str, ...]] = set()
    for by_alias in (True, False):
        with suppress(PydanticInvalidForJsonSchema):
            schema = adapter.json_schema(by_alias=by_alias)
            if schema != unmarked(schema):
                found.update(_walk(schema, schema.get("$defs", {}), (), ()))
    return sorted(map(list, found))


def _walk(
    node: Any, definitions: dict[str, Any], at: tuple[str, ...], within: tuple[str, ...]
) -> Iterator[tuple[str, ...]]:
    if not isinstance(node, dict):
        return
    name = node.get("$ref", "").rpartition("/")[2]
    if node.get(_MARK) or name in within:  # paths cannot recur, so the rest is hidden whole
        yield at
        return
    if name:
        yield from _walk(definitions.get(name), definitions, at, (*within, name))
    anywhere = [node.get("items"), node.get("additionalProperties")]
    children = [
        *(((), each) for kind in ("anyOf", "oneOf", "allOf") for each in node.get(kind, ())),
        *(((field,), each) for field, each in node.get("properties", {}).items()),
        *(((str(n),), each) for n, each in enumerate(node.get("prefixItems", ()))),
        *(((_ANY,), each) for each in (*anywhere, *node.get("patternProperties", {}).values())),
        ((), node.get("propertyNames")),
    ]
    for step, child in children:
        yield from _walk(child, definitions, at + step, within)


class Mask:
    """One run's marked places, and the values seen in them, which are hidden everywhere."""

    def __init__(self, stored: dict[str, Any] | None) -> None:
        self._paths: Paths = dict(stored["paths"]) if stored else {}
        self._values: list[str] = list(stored["values"]) if stored else []

    @property
    def stored(self) -> dict[str, Any] | None:
        return {"paths": self._paths, "values": self._values} if self._paths else None

    def for_a_child(self) -> dict[str, Any] | None:
        """The values alone, stored so that they stay hidden in a sub-agent's run."""
        return {"paths": {"input": []}, "values": self._values} if self._values else None

    def mark(self, paths: Paths) -> None:
        self._paths |= paths

    def hide(self, place: str, value: Any) -> Any:
        for path in self._paths.get(place, ()):
            value = self._hide(value, path)
        return self._scrub_data(value) if self._values else value

    def output(self, value: Any) -> Any:
        hidden = self.hide(f"output of {OUTPUT_TOOL}", value)
        return self.words(value) if isinstance(value, str) else hidden

    def words(self, text: Any) -> Any:
        """Free text, in which a sensitive argument appears before anything can recognise it."""
        withheld = any(not place.startswith(("result ", "input")) for place in self._paths)
        return HIDDEN if withheld and text else self.scrub(text)

    def scrub(self, value: Any) -> Any:
        if not self._values:
            return value
        match value:
            case str():
                for secret in sorted(self._values, key=len, reverse=True):
                    for spelling in (secret, json.dumps(secret)[1:-1], repr(secret)[1:-1]):
                        value = value.replace(spelling, HIDDEN)
            case dict():
                return {name: self.scrub(item) for name, item in value.items()}
            case list() | tuple():
                return [self.scrub(item) for item in value]
        return value

    def _scrub_data(self, value: Any) -> Any:
        """Keys and numbers too, which `scrub` leaves because our own records have them."""
        match value:
            case dict():
                return {self.scrub(name): self._scrub_data(item) for name, item in value.items()}
            case list() | tuple():
                return [self._scrub_data(item) for item in value]
            case int() | float() if str(value) in self._values:
                return HIDDEN
        return self.scrub(value)

    def _hide(self, value: Any, path: Path) -> Any:
        if path and isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            inner = {
                name: self._hide(item, path[1:]) if path[0] in (_ANY, str(name)) else item
                for name, item in items
            }
            return inner if isinstance(value, dict) else list(inner.values())
        if value is None or (path and not isinstance(value, str)):
            return value
        self._remember(value)  # also text where a nest should be: it may be that nest as JSON
        return HIDDEN

    def _remember(self, value: Any) -> None:
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                self._remember(item)
        elif type(value) in (str, int, float):
            text = str(value)
            if _SHORTEST <= len(text) <= 10_000 and text not in (HIDDEN, *self._values):
                self._values = [*self._values, text][-_REMEMBERED:]
