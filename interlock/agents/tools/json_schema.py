"""Checking arguments against a JSON schema, with errors in the form that Pydantic's have."""

import copy
import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, reduce
from itertools import islice
from operator import getitem
from typing import Any

import jsonschema_rs
from jsonschema_rs import ValidationErrorKind as Kind
from pydantic import FiniteFloat, TypeAdapter, ValidationError
from pydantic_core import InitErrorDetails, PydanticCustomError

from interlock.agents.tools.schema_parts import CHOICES, extra_names, parts, properties_of
from interlock.contracts.keys import Filled
from interlock.text import dumps

log = logging.getLogger(__name__)

# The names under which the guardrail knows the spellings that it mends.
_KINDS = {"string": "string_type", "array": "list_type", "object": "dict_type"}
_SCALARS: dict[str, TypeAdapter[Any]] = {
    "integer": TypeAdapter(int),
    "number": TypeAdapter(int | FiniteFloat),
    "boolean": TypeAdapter(bool),
}
# Nothing that a server names is fetched: a $ref to another document allows any value.
_OPTIONS: dict[str, Any] = {"validate_formats": False, "retriever": lambda uri: {}}


class Arguments:
    """The arguments that a schema allows. Unlike in JSON Schema, unknown names need its leave."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self._schema = schema
        self.names = tuple(properties_of(schema))
        self._extra = extra_names(schema)

    def allows(self, name: str) -> bool:
        if name in self.names:
            return True
        return any(_validator({"pattern": each})[0].is_valid(name) for each in self._extra)

    def parse(self, given: dict[str, Any]) -> Filled:
        if unknown := [name for name in given if not self.allows(name)]:
            raise _invalid(("extra", [name], "There is no such argument", None) for name in unknown)
        validator, _ = self._compiled
        given = json.loads(dumps(given))  # MCP's SDK has nothing more exact than a float
        for error in list(_causes(validator.iter_errors(given))):
            _mend(given, error)
        if errors := list(islice(_causes(validator.iter_errors(given)), 10)):
            raise _invalid(
                (_KINDS.get(_wanted(e), "schema"), e.instance_path, e.message, e.instance)
                for e in errors
            )
        # Leaving out a default and spelling it out are the same write, and rules see the value.
        defaults: dict[str, Any] = {}
        for part in parts(self._schema, lambda pointer: self._fits(pointer, given)):
            for name, about in part.get("properties", {}).items():
                if isinstance(about, dict) and "default" in about:
                    defaults.setdefault(name, about["default"])
        filled = Filled(defaults | given if validator.is_valid(defaults | given) else given)
        filled.defaults = frozenset(n for n in defaults if given.get(n, defaults[n]) == defaults[n])
        return filled

    @cached_property
    def _compiled(self) -> tuple[jsonschema_rs.Validator, dict[str, Any]]:
        return _validator(self._schema)

    @cached_property
    def _branches(self) -> jsonschema_rs.ValidatorMap:
        return jsonschema_rs.validator_map_for(self._compiled[1], **_OPTIONS)

    def _fits(self, pointer: str, given: dict[str, Any]) -> bool:
        branch = self._branches.get(pointer)
        return branch is not None and branch.is_valid(given)


def _validator(schema: dict[str, Any]) -> tuple[jsonschema_rs.Validator, dict[str, Any]]:
    """With the schema that it holds. A keyword that cannot be read is left to the server."""
    schema = copy.deepcopy(schema)
    while True:
        try:
            return jsonschema_rs.validator_for(schema, **_OPTIONS), schema
        except jsonschema_rs.ValidationError as error:
            if not (path := error.instance_path):
                raise TypeError(f"its schema is invalid: {error.message}") from None
            log.warning("Part of a tool's schema is not checked, at %s: %s", path, error.message)
            holder: Any = reduce(getitem, path[:-1], schema)  # type: ignore[arg-type]
            a_schema = path[-2:-1] == ["properties"] or (path[-2:-1] and path[-2] in CHOICES)
            if a_schema and holder[path[-1]] != {}:  # or a property is called "properties"
                holder[path[-1]] = {}
            else:
                del holder[path[-1]]


def _causes(
    errors: Iterable[jsonschema_rs.ValidationError],
) -> Iterator[jsonschema_rs.ValidationError]:
    """For a value that fits none of several choices, what is wrong by the nearest one."""
    for error in errors:
        if isinstance(error.kind, Kind.AnyOf | Kind.OneOfNotValid) and error.kind.context:
            yield from min((list(_causes(choice)) for choice in error.kind.context), key=_distance)
        else:
            yield error


def _distance(errors: list[jsonschema_rs.ValidationError]) -> tuple[int, int]:
    # A wrong constant is mostly the tag of another choice.
    return sum(isinstance(error.kind, Kind.Constant) for error in errors), len(errors)


def _wanted(error: jsonschema_rs.ValidationError) -> str:
    types = set(error.kind.types) - {"null"} if isinstance(error.kind, Kind.Type) else ()
    return " ".join(types)


def _mend(given: Any, error: jsonschema_rs.ValidationError) -> None:
    """A number or a boolean that was sent as a string."""
    path, scalar = error.instance_path, _SCALARS.get(_wanted(error))
    if path and scalar and isinstance(error.instance, str):
        with suppress(ValidationError):
            reduce(getitem, path[:-1], given)[path[-1]] = scalar.validate_python(error.instance)


def _invalid(problems: Iterable[tuple[str, Iterable[Any], str, Any]]) -> ValidationError:
    details = [
        InitErrorDetails(
            type=PydanticCustomError(kind, "{why}", {"why": why}), loc=tuple(path), input=value
        )
        for kind, path, why, value in problems
    ]
    return ValidationError.from_exception_data("arguments", details)
