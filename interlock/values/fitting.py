"""Making a Python value fit its declared type, without validating any part of it twice."""

import copy
import dataclasses
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property, lru_cache, partial
from typing import Any

from pydantic import BaseModel, PydanticUserError, TypeAdapter, ValidationError
from pydantic.dataclasses import is_pydantic_dataclass
from pydantic_core import SchemaValidator, core_schema, to_jsonable_python

from interlock.values.classes import origin_of
from interlock.values.core_schemas import nodes
from interlock.values.exact import flatten

Node = dict[str, Any]

_WRAPPERS = ("function-before", "function-after", "function-wrap")
# These may change a value, so what they have made may not pass them again.
_CONVERTERS = (*_WRAPPERS, "function-plain", "chain", "json")
_CONVERTING_CONFIG = ("str_to_lower", "str_to_upper", "str_strip_whitespace")
_PARTS = {
    *("schema", "choices", "fields", "steps", "definitions"),
    *(f"{part}_schema" for part in ("items", "keys", "values", "extras", "arguments")),
    *(f"{mode}_schema" for mode in ("lax", "strict", "json", "python")),
}
_NAMED = ("model-fields", "typed-dict", "dataclass-args")
_UNKNOWN: Any = object()


class _Mode(Enum):
    """What is done with the validators of a type."""

    RUN = auto()
    TRY = auto()  # an instance has passed them, but may have been changed since
    SKIP = auto()


class _Unfit(Exception):
    """An instance has a bad field. Not a ValueError, so that no other reading of it is tried."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class Fitter:
    """If `unvalidated`, plain data is known never to have passed the type's validators."""

    def __init__(self, adapter: TypeAdapter[Any], *, unvalidated: bool = False) -> None:
        self._adapter, self._unvalidated = adapter, unvalidated
        self._schema: Any = adapter.core_schema
        self._of_fields: dict[tuple[int, _Mode], SchemaValidator] = {}
        found = (node for node in nodes(self._schema) if isinstance(node.get("cls"), type))
        kinds = {origin_of(node["cls"]): node.get("type") for node in found}
        self.classes = tuple(kinds)
        self._records = tuple(kind for kind in kinds if kinds[kind] in ("model", "dataclass"))
        listed = (node["fields"] for node in nodes(self._schema) if node.get("type") in _NAMED)
        self._names = {name for fields in listed for name in _named(fields)}

    def fit(self, value: Any, from_json: Callable[[Any], Any]) -> Any:
        """Validate what is still plain data. An instance of a declared class is only checked."""
        try:
            once = self._validate(value, from_json)
            return _keep(value, once, self._again(self._whole, once))
        except _Unfit as unfit:
            raise unfit.error from None

    def check(self, value: Any) -> Any:
        """For a value that was fitted before: today's types and constraints, and no validator."""
        try:
            once = self._lightly.validate_python(value, by_name=True, by_alias=False)
        except _Unfit as unfit:
            raise unfit.error from None
        return _keep(value, once, _UNKNOWN)

    def _validate(self, value: Any, from_json: Callable[[Any], Any]) -> Any:
        validator = self._whole if (has_records := self._has_records(value)) else self._adapter
        try:
            return validator.validate_python(_copied(value), by_name=True)
        except _Unfit:
            raise
        except Exception:  # its JSON may fit, as that of a UUID fits `str`
            if not (has_records or self._hides_a_field(value)):
                return from_json(value)
            return self._whole.validate_python(self._as_json(value), by_name=True)

    def _again(self, validator: SchemaValidator, once: Any) -> Any:
        if not self._unvalidated:
            with suppress(Exception):
                return validator.validate_python(_copied(once), by_name=True)
        return _UNKNOWN

    def _hides_a_field(self, value: Any) -> bool:
        """Whether it holds a model of another class, which excludes a field that this type has."""
        if isinstance(value, BaseModel):
            fields = type(value).model_fields
            hidden = (name for name in fields if fields[name].exclude or fields[name].exclude_if)
            return not self._names.isdisjoint(hidden) or self._hides_a_field(dict(value))
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, dict | list | tuple) and any(map(self._hides_a_field, items))

    def _has_records(self, value: Any) -> bool:
        if self._records and isinstance(value, dict | list | tuple | set | frozenset | deque):
            return any(map(self._has_records, value.values() if isinstance(value, dict) else value))
        return isinstance(value, self._records)

    def _as_json(self, value: Any) -> Any:
        """All but the instances, whose JSON may lack something."""
        if not (self._has_records(value) or self._hides_a_field(value)):
            return to_jsonable_python(value, by_alias=False)
        if isinstance(value, BaseModel) and not isinstance(value, self._records):
            return {name: self._as_json(item) for name, item in value if name in self._names}
        if isinstance(value, dict):
            return {key: self._as_json(item) for key, item in value.items()}
        return value if isinstance(value, self._records) else [*map(self._as_json, value)]

    @cached_property
    def _whole(self) -> SchemaValidator:
        return SchemaValidator(self._rewrite(self._schema, _Mode.RUN))

    @cached_property
    def _lightly(self) -> SchemaValidator:
        return SchemaValidator(self._rewrite(self._schema, _Mode.SKIP))

    def _rewrite(self, node: Any, mode: _Mode) -> Any:
        """A core schema that hands instances to `_instance`, and converts only in the mode RUN."""
        if isinstance(node, list | tuple):
            return type(node)(self._rewrite(part, mode) for part in node)
        if not isinstance(node, dict):
            return node
        ref = node.get("ref")
        inner = _unwrapped(node) if ref else node  # a model's own validators bear its ref
        if inner.get("type") in ("model", "dataclass"):
            checked = core_schema.no_info_after_validator_function(
                partial(self._instance, inner, mode),
                core_schema.is_instance_schema(origin_of(inner["cls"])),
            )
            if mode is not _Mode.SKIP:
                checked = _tried(node, checked, fatal=True)
            plain: Any = {key: part for key, part in node.items() if key != "ref"}
            return core_schema.union_schema([checked, plain], mode="left_to_right", ref=ref)
        if mode is not _Mode.RUN and node.get("type") in _CONVERTERS:
            anything = core_schema.any_schema()
            tried = _tried(node, anything, fatal=False) if mode is _Mode.TRY else anything
            return tried | ({"ref": ref} if ref else {})
        rewritten = dict(node)
        for key in _PARTS & node.keys():
            if key in ("choices", "fields") and isinstance(node[key], dict):
                rewritten[key] = {n: self._rewrite(part, mode) for n, part in node[key].items()}
            else:
                rewritten[key] = self._rewrite(node[key], mode)
        return rewritten

    def _instance(self, node: Node, mode: _Mode, value: Any) -> Any:
        """A copy, which an outer validator may change, with each field checked."""
        kind: Any = type(value)
        if kind is not node["cls"]:  # its own class says what its fields are
            own = _fitter_of(kind, self._unvalidated)
            return own._instance(own._node_of(kind), mode, value) if own else copy.copy(value)
        # Their constructors have run the validators. That of a plain dataclass has not.
        if mode is _Mode.RUN and (isinstance(value, BaseModel) or is_pydantic_dataclass(kind)):
            mode = _Mode.TRY
        validator, converts = self._fields_validator(node, mode), mode is _Mode.RUN
        given = {
            name: getattr(value, name)
            for name, schema in _fields(node).items()
            if _was_given(value, name, schema)
        }
        try:
            once = validator.validate_python(_copied(given), by_name=True, by_alias=converts)
        except ValidationError as error:
            raise _Unfit(error) from None
        made = copy.copy(value)
        twice = self._again(validator, once) if converts else _UNKNOWN
        for name, item in _keep(given, once, twice).items():
            object.__setattr__(made, name, item)
        return made

    def _node_of(self, kind: type) -> Node:
        return next(node for node in nodes(self._schema) if node.get("cls") is kind)

    def _fields_validator(self, node: Node, mode: _Mode) -> SchemaValidator:
        if (id(node), mode) not in self._of_fields:
            config = node.get("config", {}).copy()
            for option in () if mode is _Mode.RUN else _CONVERTING_CONFIG:
                config.pop(option, None)
            fields = {
                name: core_schema.typed_dict_field(_without_default(schema), required=False)
                for name, schema in _fields(node).items()
            }
            schema = core_schema.definitions_schema(
                core_schema.typed_dict_schema(fields, config=config),
                self._schema.get("definitions", []),
            )
            self._of_fields[id(node), mode] = SchemaValidator(self._rewrite(schema, mode), config)
        return self._of_fields[id(node), mode]


@lru_cache(maxsize=1000)
def _fitter_of(kind: type, unvalidated: bool) -> Fitter | None:
    with suppress(PydanticUserError):  # a dataclass's subclass may have a field of any type
        adapter = TypeAdapter[Any](kind)
        adapter.rebuild()
        return Fitter(adapter, unvalidated=unvalidated)
    return None


def _tried(node: Node, inner: Any, fatal: bool) -> Any:
    """`inner`, then the node's after-validators. They may refuse a value, and not change it."""
    # One that has a serializer to undo it, as Base64 has, need not take what it has made.
    if node.get("type") not in _WRAPPERS or "serialization" in node:
        return inner
    inner = _tried(node["schema"], inner, fatal)
    if node["type"] != "function-after":
        return inner
    validator = node["function"]["function"]

    def attempt(value: Any, *info: Any) -> Any:
        try:
            validator(copy.deepcopy(value), *info)
        except (ValueError, AssertionError) as error:
            if fatal:
                raise _Unfit(error) from None
            raise
        except Exception:  # it changes a value's type, and cannot take what it has made
            pass
        return value

    function = node["function"] | {"function": attempt}
    return {"type": "function-after", "function": function, "schema": inner}


def _named(fields: Any) -> list[str]:
    return [*fields] if isinstance(fields, dict) else [field["name"] for field in fields]


def _unwrapped(node: Node) -> Node:
    return _unwrapped(node["schema"]) if node.get("type") in _WRAPPERS else node


def _without_default(schema: Node) -> Any:
    return schema["schema"] if schema["type"] == "default" else schema


def _fields(node: Node) -> dict[str, Node]:
    if node.get("root_model"):
        return {"root": node["schema"]}
    fields = _unwrapped(node["schema"])["fields"]
    if isinstance(fields, dict):
        return {name: field["schema"] for name, field in fields.items()}
    taken = (field for field in fields if field.get("init", True) and not field.get("init_only"))
    return {field["name"]: field["schema"] for field in taken}


def _was_given(value: Any, name: str, schema: Node) -> bool:
    """Pydantic does not validate a default."""
    if isinstance(value, BaseModel) and name not in value.model_fields_set:
        return False
    return getattr(value, name, _UNKNOWN) is not schema.get("default", _UNKNOWN)


def _copied(value: Any) -> Any:
    """A validator may change the containers that it is given."""
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    return [*map(_copied, value)] if type(value) is list else value


def _keep(given: Any, once: Any, twice: Any) -> Any:
    """Choose, part by part, between a value and what validating it has made.

    The given part stays if it is equal, since it may be of a subclass. It also stays if validating
    changes it each time, as dollars to cents does: it has the type, so it may be converted already.
    """
    if given is once or not isinstance(given, type(once)):
        return once
    if isinstance(once, dict):
        later = twice if isinstance(twice, dict) else {}
        parts = {
            key: _keep(given[key], item, later.get(key, _UNKNOWN)) if key in given else item
            for key, item in once.items()
        }
        kept = parts.keys() == given.keys() and all(given[key] is parts[key] for key in parts)
        return given if kept else parts
    if isinstance(once, list | tuple) and len(given) == len(once):
        fits = isinstance(twice, list | tuple) and len(twice) == len(once)
        items = [*map(_keep, given, once, twice if fits else [_UNKNOWN] * len(once))]
        if all(item is was for item, was in zip(items, given, strict=True)):
            return given
        return getattr(type(once), "_make", type(once))(items)
    unstable = twice is not _UNKNOWN and not _equal(once, twice)
    return given if unstable or _equal(given, once) else once


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, BaseModel) or dataclasses.is_dataclass(one):
        return bool(flatten(one) == flatten(other))  # their own == may leave out a field
    return bool(one == other)
