"""The exact form of a value: its state as JSON, with no serializer, alias or validator in between.

Text, whole numbers, finite floats, booleans, None and dicts with text keys stand for themselves.
Anything else is a list that begins with a tag. Journals hold these, so only ever add tags.
"""

import dataclasses
import ipaddress
import math
import re
from base64 import b64encode
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import Path, PosixPath, PurePosixPath, PureWindowsPath
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Secret, SecretBytes, SecretStr, TypeAdapter

from interlock.contracts.attachments import Attachment, refer
from interlock.text import MAX_DEPTH, Numeral, TooLarge
from interlock.values.classes import name_of

# Each is rebuilt from its str().
AS_TEXT: dict[type, Callable[[str], Any]] = {
    **{kind: kind for kind in (float, complex, Decimal, Fraction, UUID)},
    **{kind: kind for kind in (PurePosixPath, PureWindowsPath)},
    **{
        kind: kind
        for version in "46"
        for what in ("Address", "Interface", "Network")
        for kind in [getattr(ipaddress, f"IPv{version}{what}")]
    },
    PosixPath: Path,
    date: date.fromisoformat,
    Numeral: Numeral,
}
COLLECTIONS = (list, tuple, set, frozenset)
# The classes whose subclasses keep their class.
BASES: dict[str, Any] = {
    kind.__name__: kind
    for kind in (str, int, float, bytes, Decimal, *COLLECTIONS, OrderedDict, dict)
}
SECRETS = (Secret, SecretStr, SecretBytes)
ABSENT = ["absent"]


@dataclasses.dataclass
class Opaque:
    """In place of a value that has no exact form. It can be compared, and JSON refuses it."""

    kind: type
    state: Any


class _Cycle(TooLarge):
    pass


def flatten(value: Any, max_bytes: float = math.inf) -> Any:
    """Two values are equal and of the same classes if their exact forms are equal."""
    return _Flattener(max_bytes).form(value)


class _Flattener:
    def __init__(self, max_bytes: float) -> None:
        self._max_bytes = max_bytes
        self._size = self._opaque = 0
        self._within: set[int] = set()
        # One list may be in another many times. The value is held so that its id stays its own.
        self._done: dict[int, tuple[Any, Any, int, int]] = {}

    def form(self, value: Any) -> Any:
        kind = type(value)
        if kind is str or kind is int or kind is bool or value is None:
            self._size += len(value) if kind is str else 1
            return value
        if kind is float and math.isfinite(value):
            self._size += 1
            return value
        if done := self._done.get(id(value)):
            _, form, size, opaque = done
            self._size, self._opaque = self._size + size, self._opaque + opaque
        else:
            if id(value) in self._within or len(self._within) > MAX_DEPTH:
                raise _Cycle(f"it is nested more than {MAX_DEPTH} levels deep")
            size, opaque = self._size, self._opaque
            self._size += 2
            self._within.add(id(value))
            try:
                form = self._of(value, kind)
            finally:
                self._within.remove(id(value))
            self._done[id(value)] = value, form, self._size - size, self._opaque - opaque
        if self._size > self._max_bytes:
            raise TooLarge.over(self._max_bytes)
        return form

    def _of(self, value: Any, kind: type) -> Any:
        if (form := self._standard(value, kind)) is not None:
            return form
        if isinstance(value, Attachment):
            return ["attachment", refer(value)]
        name = name_of(kind)
        if isinstance(value, Enum):
            return ["enum", name, self.form(value.value)]
        if isinstance(value, SECRETS):
            return ["secret", name, self.form(value.get_secret_value())]
        if isinstance(value, BaseModel):
            state = {n: vars(value)[n] for n in type(value).model_fields if n in vars(value)}
            extra = self.form(value.__pydantic_extra__)
            private = dict.fromkeys(value.__private_attributes__, ABSENT)
            private |= self._attributes(value.__pydantic_private__ or {})
            unset = Unset(sorted(state.keys() - value.model_fields_set))
            fields = type(value).model_fields
            excluded = self._attributes({n: state[n] for n in state if fields[n].exclude})
            opaque = self._opaque
            forms = {n: excluded[n] if n in excluded else self.form(state[n]) for n in state}
            if self._opaque > opaque and (custom := _custom(value)):
                self._opaque = opaque
                return custom
            return ["model", name, forms, extra, private, unset]
        if dataclasses.is_dataclass(kind):
            names = (field.name for field in dataclasses.fields(kind))
            state = {n: getattr(value, n) for n in names if hasattr(value, n)}
            rest = {n: item for n, item in getattr(value, "__dict__", {}).items() if n not in state}
            return ["dataclass", name, self.form(state), self._attributes(rest)]
        for base in kind.__mro__[1:]:
            if (form := self._standard(value, base)) is None:
                continue
            if base in BASES.values():
                attributes = self._attributes(getattr(value, "__dict__", {}))
                return ["subclass", name, base.__name__, form, attributes]
            return form
        if hasattr(kind, "__get_pydantic_core_schema__") and (custom := _custom(value)):
            return custom
        self._opaque += 1
        by_identity = kind.__eq__ is object.__eq__  # type: ignore[comparison-overlap]
        return Opaque(kind, getattr(value, "__dict__", value) if by_identity else value)

    def _standard(self, value: Any, kind: Any) -> Any:
        """The value's form as that class, if it is one of the standard library's."""
        if kind is dict and all(type(key) is str for key in value):
            self._size += sum(map(len, value))
            return {key: self.form(item) for key, item in value.items()}
        if kind in (dict, OrderedDict, defaultdict):
            pairs = [[self.form(key), self.form(item)] for key, item in value.items()]
            factory = getattr(value.default_factory, "__name__", "") if kind is defaultdict else ""
            return [kind.__name__, pairs, factory]
        if kind in COLLECTIONS:
            items = [self.form(item) for item in value]
            return [kind.__name__, items if kind in (list, tuple) else sorted(items, key=repr)]
        if kind is deque:
            return ["deque", [self.form(item) for item in value], value.maxlen]
        if kind in (str, int):
            return self.form(str.__str__(value) if kind is str else int.__index__(value))
        if kind in AS_TEXT:
            text = float.__repr__(value) if kind is float else kind.__str__(value)
            return [kind.__name__, text]
        if kind in (bytes, bytearray):
            self._size += len(value)
            return [kind.__name__, b64encode(value).decode()]
        if kind in (datetime, time):
            zone = value.tzinfo.key if isinstance(value.tzinfo, ZoneInfo) else None
            return [kind.__name__, value.isoformat(), zone, value.fold]
        if kind is timedelta:
            return ["timedelta", value.days, value.seconds, value.microseconds]
        if kind is re.Pattern:
            return ["pattern", self.form(value.pattern), value.flags]
        return None

    def _attributes(self, attributes: dict[str, Any]) -> dict[str, Any]:
        """One such as a connection is left out, so that whatever reads it raises."""
        forms = {}
        for name, item in attributes.items():
            size, opaque = self._size, self._opaque
            with suppress(_Cycle):
                form = self.form(item)
                if self._opaque == opaque:
                    forms[name] = form
                    continue
            forms[name], self._size, self._opaque = ABSENT, size, opaque
        return forms


def _custom(value: Any) -> list[str] | None:
    """The form of a value that only its own Pydantic schema can give back, such as a URL."""
    with suppress(Exception):
        adapter = TypeAdapter[Any](type(value))
        if adapter.validate_json(text := adapter.dump_json(value, by_alias=True).decode()) == value:
            return ["custom", name_of(type(value)), text]
    return None


class Unset(list[str]):
    """The fields that took their defaults. Models are equal whichever those are."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list)

    def __repr__(self) -> str:
        return "..."
