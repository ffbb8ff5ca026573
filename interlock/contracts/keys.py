"""Idempotency keys and identities. Targets and claims hold these: never change an encoding."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import Field, fields, is_dataclass
from datetime import UTC, datetime
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Any

from pydantic import BaseModel, RootModel, Secret, SecretBytes, SecretStr
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from interlock.contracts.folding import fold
from interlock.contracts.payloads import Principal, Start

EMPTIES = (list, dict, set, tuple, frozenset)  # default factories whose value is known


class Filled(dict[str, Any]):
    """Arguments that have no model to tell which of them are defaults."""

    defaults: frozenset[str] = frozenset()


def canonical(value: Any, defaults: bool = True, generated: bool = True) -> Any:
    """The one JSON spelling of a validated value, so that equal values have equal keys.

    Without `defaults` it holds only what the caller chose. Two writes are the same even if a
    factory stamps each with the time, or a deploy adds an optional field between them. Without
    `generated` it lacks only the fields that a factory has filled.
    """
    inner = partial(canonical, defaults=defaults, generated=generated)
    match value:
        case Enum():
            return inner(value.value)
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
            return "sha256:" + _digest("secret", inner(value.get_secret_value()))
        case RootModel():
            return inner(value.root)
        case BaseModel():
            # Not model_dump(): a serializer may hide the very field in which two writes differ.
            aliases = {name: field.alias for name, field in type(value).model_fields.items()}
            return {
                aliases.get(name) or name: inner(item)
                for name, item in value
                if defaults or _chosen(value, name, item)
                if generated or not _is_generated(value, name)
            }
        case Filled() if not defaults:
            return {name: inner(item) for name, item in value.items() if name not in value.defaults}
        case Mapping():
            return {str(inner(key)): inner(item) for key, item in value.items()}
        case set() | frozenset():
            return sorted(map(inner, value), key=encode)
        case list() | tuple():
            return [inner(item) for item in value]
        case _ if is_dataclass(value):
            items = ((field, getattr(value, field.name)) for field in fields(value))
            return {f.name: inner(item) for f, item in items if defaults or _not_default(f, item)}
    return to_jsonable_python(value)


def _chosen(model: BaseModel, name: str, value: Any) -> bool:
    field = type(model).model_fields.get(name)
    if field is None:
        return True
    return name in model.model_fields_set if _generates(field) else _not_default(field, value)


def _is_generated(model: BaseModel, name: str) -> bool:
    field = type(model).model_fields.get(name)
    return field is not None and _generates(field) and name not in model.model_fields_set


def _generates(field: FieldInfo) -> bool:
    return field.default_factory is not None and field.default_factory not in EMPTIES


def _not_default(field: Field[Any] | FieldInfo, value: Any) -> bool:
    if isinstance(field.default, FieldInfo):  # in a dataclass
        field = field.default
    if field.default_factory in EMPTIES:
        return bool(value) or not isinstance(value, EMPTIES)
    return bool(value != field.default)


def _plain(number: Decimal) -> str:
    # Not normalize(), which rounds to 28 digits; nor "f" for 1e999999999, which is a gigabyte.
    if not number.is_finite() or abs(number.adjusted()) > 1000:
        raise ValueError("number out of range")
    text = format(number, "f") if number else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


def encode(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def _digest(kind: str, *parts: Any) -> str:
    return hashlib.sha256(encode(["interlock", 1, kind, *parts]).encode()).hexdigest()


def call_key(
    installation: str, run_id: str, step: int, slot: int, tool: str, arguments: dict[str, Any]
) -> str:
    return _digest("call", installation, run_id, step, slot, tool, arguments)


def key_after(key: str) -> str:
    """For a call whose target would answer that key with a stored failure for ever."""
    return _digest("key-after", key)


def run_key(installation: str, run_id: str) -> str:
    return _digest("run", installation, run_id)


def digest_of(arguments: BaseModel) -> str:
    """Equal for two calls that ask for the same thing."""
    return _digest("arguments", canonical(arguments, defaults=False))


def identity_in_run(run_id: str, tool: str, arguments: BaseModel) -> str:
    return _digest("in-run", run_id, tool, canonical(arguments, defaults=False))


def identity_after(key: str) -> str:
    """Of a write that repeats the one with this key, because a person has approved that."""
    return _digest("after", key)


def identity_of_undo(key: str) -> str:
    """Of the write that undoes the one with this key."""
    return _digest("undo", key)


def identity_across_runs(tenant: str, tool: str, values: Sequence[Any]) -> str:
    """By the values as text alone, so that a claim outlives an argument's name and its type."""
    plain = canonical(list(values), defaults=False)
    texts = [each if each is None or isinstance(each, str) else encode(each) for each in plain]
    return _digest("once-per", tenant, tool, texts)


def near_across_runs(tenant: str, tool: str, values: list[Any]) -> str:
    """Equal for canonical `once_per` values that a person would take for the same."""
    return _digest("near", tenant, tool, fold(values))


def near_in_family(original: str, tool: str, digest: str | None) -> str:
    """Equal for the same write by a run and by any of its forks."""
    return _digest("family", original, tool, digest)


def child_id(parent_id: str, step: int, key: str, attempt: int) -> str:
    """Within the 255 characters that Temporal's own Postgres schema allows."""
    return f"{parent_id[:200]}/{step}-{_digest('child', key, attempt)[:12]}"


def undo_id(run_id: str, number: int) -> str:
    """Of the run that undoes this one's writes. It may be asked for more than once."""
    return f"{run_id[:200]}/undo-{_digest('undo-run', run_id, number)[:12]}"


def gateway_caller(gateway: str, principal: Principal) -> str:
    return _digest("caller", gateway, principal.tenant, principal.id)


def session_owner(installation: str, caller: str, name: str | None) -> str:
    return _digest("session-owner", installation, caller, name)


def session_id(owner: str, generation: int) -> str:
    """It stands where a run's id does in an identity, and in the scope of a quota."""
    return _digest("session", owner, generation)


def gateway_call(owner: str, scopes: Sequence[str], tool: str, arguments: str) -> str:
    return _digest("gateway-call", owner, sorted(set(scopes)), tool, arguments)


def gateway_message(owner: str, text: str) -> str:
    return _digest("gateway-message", owner, text)


def gateway_request(owner: str, id: str) -> str:
    return _digest("gateway-request", owner, id)


def gateway_run_id(gateway: str, owner: str, request: str) -> str:
    """The calls of a session begin alike, which groups them in Temporal's UI."""
    return f"{gateway}-{owner[:8]}-{request[:20]}"


def chat_run_id(agent: str, principal: Principal, chat_id: str) -> str:
    """No id that one user gives leads to another user's conversation."""
    return f"{agent}-{_digest('chat', agent, principal.tenant, principal.id, chat_id)[:32]}"


def in_use(run_id: str) -> str:
    """What a start is told whose id has a run with another fingerprint."""
    return (
        f"The id {run_id} belongs to a run with another agent, input or principal, or one of the "
        "two is a dry run or names a variant. Use a new id."
    )


def fingerprint(start: Start) -> str:
    """Equal for two starts that ask for the same thing."""
    who = start.principal or Principal()
    scopes = sorted(set(who.scopes))
    origin = [canonical(each) for each in (start.fork, start.parent, start.call) if each]
    origin += [["undo", start.undo]] if start.undo else []
    origin += [["message", start.message_id]] if start.message_id else []
    origin += [["variant", start.variant]] if start.variant else []
    origin += [["dry run", start.recorded_run]] if start.dry_run else []
    return _digest(
        "start", start.agent, canonical(start.input), who.id, who.tenant, scopes, *origin
    )
