"""Keeping values that are marked sensitive out of what people read: events, letters, approvals."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import GetJsonSchemaHandler, TypeAdapter
from pydantic.errors import PydanticInvalidForJsonSchema

from interlock.contracts.attachments import info_of
from interlock.contracts.payloads import OUTPUT_TOOL
from interlock.masking.spellings import SHORTEST, Spellings
from interlock.text import as_text, too_deep

T = TypeVar("T")

HIDDEN = "[sensitive]"
# JSON Schema's own word for it, so Pydantic's SecretStr counts too.
_MARK = "writeOnly"
_ANY = "*"
_REMEMBERED = 1000
_LONGEST = 10_000  # characters of a value that are remembered

Path = list[str]
Paths = dict[str, list[Path]]  # by place, such as "arguments of refund"


class _Marker:
    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        return {**handler(schema), _MARK: True}


Sensitive: TypeAlias = Annotated[T, _Marker()]
"""`Sensitive[T]` marks an argument, or a field of an input, a result or an output, to be hidden.

Events, approvals and dead letters show `[sensitive]` in its place.
"""
# So that `Annotated[str, Sensitive]` hides too. Pydantic would ignore it without a word.
vars(Sensitive)["__get_pydantic_json_schema__"] = _Marker().__get_pydantic_json_schema__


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


def places(own: Paths, arguments: Mapping[str, Iterable[str]], inner: Mapping[str, Paths]) -> Paths:
    """An agent's places, given by tool the names of its arguments and its sub-agent's places."""
    found = dict(own)
    for tool, theirs in inner.items():
        if _named_late(theirs):
            found[f"task of {tool}"] = [["input"]]
        if theirs:
            found.setdefault(f"result of {tool}", [])
    if _named_late(found):
        # These tell what has nothing to hide from a misspelling of what has.
        for tool, names in arguments.items():
            if found.setdefault(f"arguments of {tool}", []) or f"task of {tool}" in found:
                found[f"names of {tool}"] = [[name] for name in names]
    return found


def _named_late(paths: Paths) -> bool:
    """Whether a value may be in free text before the model has put it in a marked place."""
    return any(not place.startswith(("result ", "input")) for place in paths)


class Mask:
    """One run's marked places, and the values seen in them, which are hidden everywhere."""

    def __init__(self, stored: dict[str, Any] | None) -> None:
        self._paths: Paths = dict(stored["paths"]) if stored else {}
        # Short ones are stored apart, because 0.1.0 would hide them inside any word.
        known = [*stored["values"], *stored.get("short", ())] if stored else []
        self._values: dict[str, None] = dict.fromkeys(known)
        self._tasks: set[str] = set()  # hidden where a rule quotes them, and not stored
        self._spellings: Spellings | None = None

    @property
    def stored(self) -> dict[str, Any] | None:
        return self._store(self._paths) if self._paths else None

    @property
    def is_partial(self) -> bool:
        """Whether it knows only the beginning of some value, so a long quotation would show."""
        return any(len(value) >= _LONGEST for value in self._values)

    def for_a_child(self) -> dict[str, Any] | None:
        """The values alone, stored so that they stay hidden in a sub-agent's run."""
        return self._store({"input": []}) if self._values else None

    def _store(self, paths: Paths) -> dict[str, Any]:
        values = [value for value in self._values if len(value) >= SHORTEST]
        short = [value for value in self._values if len(value) < SHORTEST]
        return {"paths": paths, "values": values} | ({"short": short} if short else {})

    def mark(self, paths: Paths) -> None:
        # In a rolling deploy, a worker with fewer marks must not take another's away.
        self._paths |= {place: at for place, at in paths.items() if at or place not in self._paths}

    def adopt(self, stored: dict[str, Any] | None) -> None:
        """Hide the values of a sub-agent's mask too: its answer may repeat them."""
        for value in Mask(stored)._values:
            self._paths.setdefault("input", [])
            self._remember(value)

    def learn(self, tool: str, raw: str) -> None:
        """Note the sensitive values of a call as the model wrote it."""
        for path in self._paths.get(f"arguments of {tool}", ()):
            with suppress(ValueError, RecursionError):
                # A Decimal keeps digits that a float does not.
                for number in (float, str):
                    _replace(json.loads(raw, parse_float=number), path, self._remember)

    def suspect(self, tool: str, raw: str) -> None:
        """Take for sensitive whatever `unchecked` has to withhold."""
        self._unchecked(tool, raw, self._remember)

    def hide(self, place: str, value: Any) -> Any:
        for path in self._paths.get(place, ()):
            value = _replace(value, path, self._remember)
        if place.startswith("arguments of "):
            for path in self._paths.get(place.replace("arguments", "task", 1), ()):
                value = _replace(value, path, self._withhold)
        return self._scrub_data(value) if self._values else value

    def unchecked(self, tool: str, raw: str) -> Any:
        """Arguments that have passed no schema, so that a value may be under a wrong name."""
        return self._unchecked(tool, raw, lambda astray: None)

    def _unchecked(self, tool: str, raw: str, note: Callable[[Any], None]) -> Any:
        paths, names = (self._paths.get(f"{kind} of {tool}") for kind in ("arguments", "names"))
        if not (raw and _named_late(self._paths)):
            return self.scrub(raw)
        given: Any = raw.split('"')
        with suppress(ValueError, RecursionError):
            given = given if too_deep(parsed := json.loads(raw)) else parsed
        if paths is None or not isinstance(given, dict) or (paths and names is None):
            if paths == [] and names is None:
                return self.scrub(raw)
            note(given)
            return HIDDEN
        for name, value in given.items():
            inner = (path[1:] for path in paths if path[:1] == [name])
            if names and not ([name] in names and all(_leads(value, path) for path in inner)):
                note(value)
                given[name] = HIDDEN
        return as_text(self.hide(f"arguments of {tool}", given))

    def output(self, value: Any) -> Any:
        hidden = self.hide(f"output of {OUTPUT_TOOL}", value)
        return self.words(value) if isinstance(value, str) else hidden

    def words(self, text: Any) -> Any:
        """Free text, in which a sensitive argument appears before anything can recognise it."""
        return HIDDEN if text and _named_late(self._paths) else self.scrub(text)

    def scrub(self, value: Any) -> Any:
        if not (self._values or self._tasks):
            return value
        match value:
            case str():
                return self._known.replace(value, HIDDEN, prose=True)
            case dict():
                return {name: self.scrub(item) for name, item in value.items()}
            case list() | tuple():
                return [self.scrub(item) for item in value]
        return value

    @property
    def _known(self) -> Spellings:
        self._spellings = self._spellings or Spellings([*self._values, *self._tasks])
        return self._spellings

    def _scrub_data(self, value: Any) -> Any:
        """Keys and numbers too, which `scrub` leaves because our own records have them."""
        match value:
            case dict():
                return {self._scrub_data(k): self._scrub_data(item) for k, item in value.items()}
            case list() | tuple():
                return [self._scrub_data(item) for item in value]
            case str():
                return self._known.replace(value, HIDDEN, prose=False)
            case int() | float() if type(value) is not bool and self._known.has_number(value):
                return HIDDEN
        return value

    def _remember(self, value: Any) -> None:
        for text in _texts(value):
            if text not in self._values:
                self._values[text], self._spellings = None, None
                if len(self._values) > _REMEMBERED:
                    del self._values[next(iter(self._values))]

    def _withhold(self, task: Any) -> None:
        self._tasks.update(text for text in _texts(task) if len(text) >= SHORTEST)
        self._spellings = None


def _texts(value: Any) -> Iterator[str]:
    if file := info_of(value):  # its type and its size are those of other files too
        yield from _texts([file.digest, file.name])
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif type(value) in (str, int, float) and str(value).strip() not in ("", HIDDEN):
        yield str(value)[:_LONGEST]


def _replace(value: Any, path: Path, note: Callable[[Any], None]) -> Any:
    """A copy with what is at the path hidden, after it has been given to `note`."""
    if path and isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        inner = {
            name: _replace(item, path[1:], note) if path[0] in (_ANY, str(name)) else item
            for name, item in items
        }
        return inner if isinstance(value, dict) else list(inner.values())
    if value is None or (path and not isinstance(value, str)):
        return value
    if path:  # text where a nest should be may be that nest as JSON
        with suppress(ValueError, RecursionError):
            _replace(json.loads(value), path, note)
    note(value)
    return HIDDEN


def _leads(value: Any, path: Path) -> bool:
    """Whether there is something at the path."""
    if not path or not isinstance(value, dict | list):
        return not path
    items = value.items() if isinstance(value, dict) else enumerate(value)
    inner = [item for name, item in items if path[0] in (_ANY, str(name))]
    return bool(inner) and all(_leads(item, path[1:]) for item in inner)
