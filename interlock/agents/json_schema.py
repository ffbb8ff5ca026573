"""Checking arguments against a JSON schema, with errors in the form that Pydantic's have."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, reduce
from itertools import islice
from operator import getitem
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from pydantic import FiniteFloat, TypeAdapter, ValidationError
from pydantic_core import InitErrorDetails, PydanticCustomError
from referencing import Registry

# The names under which the guardrail knows the spellings that it mends.
_KINDS = {"string": "string_type", "array": "list_type", "object": "dict_type"}
_SCALARS: dict[str, TypeAdapter[Any]] = {
    "integer": TypeAdapter(int),
    "number": TypeAdapter(int | FiniteFloat),
    "boolean": TypeAdapter(bool),
}


def parser(schema: dict[str, Any]) -> Callable[[dict[str, Any]], dict[str, Any]]:
    properties = schema.get("properties", {})

    @cache
    def validator() -> Validator:
        # With a registry of its own it fetches no $ref that a server names.
        kind = validator_for(schema, default=Draft202012Validator)
        made: Validator = kind(schema, registry=Registry())
        return made

    def parse(given: dict[str, Any]) -> dict[str, Any]:
        if unknown := given.keys() - properties.keys():
            raise _invalid(
                [("extra", (name,), "There is no such argument", None) for name in unknown]
            )
        for error in list(validator().iter_errors(given)):
            if error.validator == "type" and isinstance(error.instance, str):
                _mend(given, tuple(error.absolute_path), error.instance, error.validator_value)
        if errors := list(islice(validator().iter_errors(given), 10)):
            raise _invalid(
                [
                    (
                        _KINDS.get(str(e.validator_value), "schema"),
                        tuple(e.absolute_path),
                        e.message,
                        e.instance,
                    )
                    for e in errors
                ]
            )
        # Leaving out a default and spelling it out are the same write, and rules see the value.
        defaults = {
            n: p["default"] for n, p in properties.items() if isinstance(p, dict) and "default" in p
        }
        return defaults | given if validator().is_valid(defaults | given) else given

    return parse


def _mend(given: Any, path: tuple[Any, ...], text: str, wanted: Any) -> None:
    """A number or a boolean that was sent as a string."""
    if path and isinstance(wanted, str) and wanted in _SCALARS:
        with suppress(ValidationError):
            reduce(getitem, path[:-1], given)[path[-1]] = _SCALARS[wanted].validate_python(text)


def _invalid(problems: list[tuple[str, tuple[Any, ...], str, Any]]) -> ValidationError:
    details = [
        InitErrorDetails(
            type=PydanticCustomError(kind, "{why}", {"why": why}), loc=path, input=value
        )
        for kind, path, why, value in problems
    ]
    return ValidationError.from_exception_data("arguments", details)
