"""Idempotency keys and identities. Targets and the ledger hold these: never change an encoding."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel, Secret, SecretBytes, SecretStr
from pydantic_core import to_jsonable_python

from interlock.core.payloads import Principal, Start


def canonical(value: Any) -> Any:
    """The one JSON spelling of a validated value, so that equal values have equal keys."""
    match value:
        case Enum():
            return canonical(value.value)
        case None | str() | int():
            return value
        case float():
            return int(value) if value.is_integer() else value
        case Decimal():
            return _plain(value)
        case datetime() if value.tzinfo:
            return value.astimezone(UTC).isoformat()
        case Secret() | SecretStr() | SecretBytes():
            # Every secret prints alike, which would make different writes look identical.
            return "sha256:" + _digest("secret", canonical(value.get_secret_value()))
        case BaseModel():
            return _model(value)
        case Mapping():
            return {str(canonical(key)): canonical(item) for key, item in value.items()}
        case set() | frozenset():
            return sorted(map(canonical, value), key=encode)
        case list() | tuple():
            return [canonical(item) for item in value]
        case _ if is_dataclass(value):
            return {field.name: canonical(getattr(value, field.name)) for field in fields(value)}
    return to_jsonable_python(value)


def _plain(number: Decimal) -> str:
    # Not normalize(), which rounds to 28 digits; nor "f" for 1e999999999, which is a gigabyte.
    if not number.is_finite() or abs(number.adjusted()) > 1000:
        raise ValueError("number out of range")
    text = format(number, "f") if number else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _model(model: BaseModel) -> Any:
    # Not model_dump(): serializers may hide or round the very field in which two writes differ.
    values = dict(model)
    if type(model).__pydantic_root_model__:
        return canonical(values["root"])
    aliases = {name: field.alias for name, field in type(model).model_fields.items()}
    return {aliases.get(name) or name: canonical(item) for name, item in values.items()}


def encode(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def _digest(kind: str, *parts: Any) -> str:
    return hashlib.sha256(encode(["interlock", 1, kind, *parts]).encode()).hexdigest()


def call_key(
    installation: str, run_id: str, step: int, slot: int, tool: str, arguments: dict[str, Any]
) -> str:
    return _digest("call", installation, run_id, step, slot, tool, arguments)


def run_key(installation: str, run_id: str) -> str:
    return _digest("run", installation, run_id)


def identity_in_run(run_id: str, tool: str, arguments: dict[str, Any]) -> str:
    return _digest("in-run", run_id, tool, arguments)


def identity_across_runs(tenant: str, tool: str, values: dict[str, Any]) -> str:
    return _digest("once-per", tenant, tool, values)


def fingerprint(start: Start) -> str:
    """Equal for two starts that ask for the same thing."""
    who = start.principal or Principal()
    scopes = sorted(set(who.scopes))
    return _digest("start", start.agent, canonical(start.input), who.id, who.tenant, scopes)
