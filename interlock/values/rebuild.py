"""Making a value again from its exact form."""

import dataclasses
import json
import re
from base64 import b64decode
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable
from copy import deepcopy
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo

from interlock.contracts.attachments import resolve
from interlock.values.classes import Classes, UnknownClass
from interlock.values.exact import ABSENT, AS_TEXT, BASES, COLLECTIONS, SECRETS

_BY_TAG = {kind.__name__: make for kind, make in AS_TEXT.items()}
_FACTORIES = {kind.__name__: kind for kind in (*COLLECTIONS, dict, int, float, str, bool, Decimal)}


class Builder:
    """Makes values from exact forms. It calls no constructor and no validator of a model."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes

    def build(self, form: Any) -> Any:
        if isinstance(form, dict):
            return {key: self.build(item) for key, item in form.items()}
        if not isinstance(form, list):
            return form
        match form:
            case ["list" | "tuple" | "set" | "frozenset" as tag, items]:
                return BASES[tag](map(self.build, items))
            case ["dict" | "OrderedDict" as tag, pairs, _]:
                return BASES[tag](self.pairs(pairs))
            case ["defaultdict", pairs, factory]:
                return defaultdict(_FACTORIES.get(factory), self.pairs(pairs))
            case ["deque", items, maxlen]:
                return deque(map(self.build, items), maxlen)
            case ["bytes", text]:
                return self.bytes(b64decode(text))
            case ["bytearray", text]:
                return bytearray(self.bytes(b64decode(text)))
            case ["datetime" | "time" as tag, text, zone, fold]:
                read = (datetime if tag == "datetime" else time).fromisoformat(text)
                return _in_zone(read.replace(fold=fold), zone)
            case ["timedelta", days, seconds, microseconds]:
                return timedelta(days, seconds, microseconds)
            case ["pattern", pattern, flags]:
                return re.compile(self.build(pattern), flags)
            case ["attachment", reference]:
                return resolve(reference)
            case [tag, text] if tag in _BY_TAG:
                return _BY_TAG[tag](text)
            case ["subclass", name, base, inner, attributes]:
                return self._subclass(name, BASES[base], self.build(inner), attributes)
            case ["enum" | "secret" | "model" | "dataclass" | "custom" as tag, name, *state]:
                return self.instance(tag, name, state)
        raise ValueError("a newer version of Interlock stored it")

    def bytes(self, value: bytes) -> Any:
        return value

    def unknown(self, tag: str, name: str, state: list[Any]) -> Any:
        raise UnknownClass(name)

    def pairs(self, pairs: list[list[Any]]) -> Iterable[tuple[Any, Any]]:
        return ((self.build(key), self.build(item)) for key, item in pairs)

    def instance(self, tag: str, name: str, state: list[Any]) -> Any:
        kind: Any = self._classes.find(name, {"enum": Enum, "model": BaseModel}.get(tag, object))
        if kind and tag == "enum":
            return kind(self.build(state[0]))
        if kind and tag == "model":
            return self._model(kind, *state)
        if tag == "dataclass" and dataclasses.is_dataclass(kind):
            return self._dataclass(kind, *state)
        if kind and tag == "secret" and issubclass(kind, SECRETS):
            return kind(self.build(state[0]))
        if tag == "custom" and hasattr(kind, "__get_pydantic_core_schema__"):
            return TypeAdapter(kind).validate_json(state[0])
        return self.unknown(tag, name, state)

    def _model(
        self, kind: type[BaseModel], stored: Any, extra: Any, private: Any, unset: list[str]
    ) -> BaseModel:
        extra, known = self.build(extra) or {}, kind.model_fields
        state: dict[str, Any] = {}
        for name, field in known.items():
            if name in stored:
                state |= self.present({name: stored[name]})
            elif name in extra:  # a deploy has declared it
                state[name] = extra.pop(name)
            elif field.is_required():
                raise _lacks(kind, name)
            else:
                state[name] = field.get_default(call_default_factory=True, validated_data=state)
                unset = [*unset, name]
        extra = extra if kind.model_config.get("extra") == "allow" else None
        made = object.__new__(kind)
        vars(made).update(state)
        object.__setattr__(made, "__pydantic_fields_set__", {*state, *(extra or ())} - {*unset})
        if not kind.__pydantic_root_model__:
            object.__setattr__(made, "__pydantic_extra__", extra)
        if kind.__private_attributes__ or not kind.__pydantic_root_model__:
            object.__setattr__(made, "__pydantic_private__", self._private(kind, private, state))
        return made

    def _private(
        self, kind: type[BaseModel], stored: dict[str, Any], state: dict[str, Any]
    ) -> dict[str, Any] | None:
        if not kind.__private_attributes__:
            return None
        added = kind.__private_attributes__.keys() - stored.keys()  # by a deploy
        fresh = kind.model_construct(**deepcopy(state)).__pydantic_private__ if added else {}
        kept = {n: form for n, form in stored.items() if n in kind.__private_attributes__}
        return {n: v for n, v in (fresh or {}).items() if n in added} | self.present(kept)

    def _dataclass(self, kind: Any, stored: dict[str, Any], attributes: dict[str, Any]) -> Any:
        made, state = object.__new__(kind), self.present(attributes)
        for field in dataclasses.fields(kind):
            if field.name in stored:
                state[field.name] = self.build(stored[field.name])
            elif field.init and field.name not in state:
                state[field.name] = _default(kind, field)
        for name, item in state.items():
            object.__setattr__(made, name, item)
        return made

    def _subclass(self, name: str, base: Any, value: Any, attributes: dict[str, Any]) -> Any:
        kind: Any = self._classes.find(name, base)
        if kind is None:
            return value
        if hasattr(kind, "_fields") and base is tuple:  # a deploy may add or remove the last
            added = [kind._field_defaults[field] for field in kind._fields[len(value) :]]
            return kind._make([*value[: len(kind._fields)], *added])
        try:
            made = base.__new__(kind, value)
        except TypeError:  # one written in C, such as NumPy's float, has no other way to be made
            return value
        if base in (list, set, dict, OrderedDict):
            base.__init__(made, value)
        if attributes:
            vars(made).update(self.present(attributes))
        return made

    def present(self, attributes: dict[str, Any]) -> dict[str, Any]:
        return {name: self.build(form) for name, form in attributes.items() if form != ABSENT}


class DataBuilder(Builder):
    """Gives an instance of an unknown class as a dict of its fields."""

    def unknown(self, tag: str, name: str, state: list[Any]) -> Any:
        if tag == "custom":
            return json.loads(state[0])
        data = self.present(state[0]) if tag == "model" else self.build(state[0])
        if tag == "model":
            return data["root"] if data.keys() == {"root"} else data | (self.build(state[1]) or {})
        return data


def _in_zone(value: Any, zone: str | None) -> Any:
    if zone is None:
        return value
    zoned = value.replace(tzinfo=ZoneInfo(zone))
    # The instant matters more, where two workers' zone tables disagree.
    return zoned if zoned.utcoffset() == value.utcoffset() else value


def _default(kind: type, field: dataclasses.Field[Any]) -> Any:
    if isinstance(field.default, FieldInfo):
        if not field.default.is_required():
            return field.default.get_default(call_default_factory=True, validated_data={})
    elif field.default is not dataclasses.MISSING:
        return field.default
    elif field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    raise _lacks(kind, field.name)


def _lacks(kind: type, name: str) -> ValueError:
    return ValueError(f"it was stored without the field {kind.__name__}.{name}: give it a default")
