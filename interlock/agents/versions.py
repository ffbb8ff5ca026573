"""An agent's version: a digest of what the user has defined, and of the app's own source.

Only what differs from a default counts, so an upgrade of Interlock that adds an option changes no
version.
"""

import hashlib
import inspect
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import timedelta
from typing import Any

from pydantic_core import to_jsonable_python

from interlock.agents import app_source
from interlock.agents.hooks import Hook
from interlock.agents.tools.signature import code_of
from interlock.agents.tools.tool import Tool

_SECRET = "extra_headers"  # a model setting that often holds a key


def of_tool(tool: Tool[..., Any]) -> dict[str, Any]:
    return {
        **tool.options,
        "scopes": tool.scopes or None,
        "requires_approval": tool.asks or None,
        "effect": tool.policy.effect,
        "description": tool.description,
        "arguments": tool.schema,
        "grants": getattr(tool, "grants", None),
        "function": tool.body,
        "guards": tool.guards,
        "verify": tool.verifier,
        "reconcile": tool.reconciler,
        "simulate": tool.simulator,
        "parallel": tool.parallel if tool.parallel > 1 else None,
        "undo": (undo := tool.undoer)
        and {**undo.options, "function": undo.body, "reconcile": undo.reconciler},
    }


def describe(parts: Mapping[str, Any], made_in: Sequence[str]) -> dict[str, Any]:
    """The parts as JSON, and a digest of each module of the app that they can reach."""
    modules = list(made_in)

    def plain(value: Any) -> Any:
        match value:
            case Hook():
                modules.extend(value.added_in)
                return plain(value.function) | ({"shadow": True} if value.shadow else {})
            case Mapping():
                kept = ((k, v) for k, v in value.items() if v is not None and k != _SECRET)
                return {str(name): plain(item) for name, item in kept}
            case list() | tuple():
                return [*map(plain, value)]
            case set() | frozenset():
                return sorted(map(str, value))
            case timedelta():
                return value.total_seconds()
            case _ if callable(value):
                modules.append(getattr(code := code_of(value), "__module__", None) or "")
                return _function(code)
            case _ if is_dataclass(value):
                given = (f for f in fields(value) if getattr(value, f.name) != f.default)
                return {f.name: plain(getattr(value, f.name)) for f in given}
        return to_jsonable_python(value, fallback=lambda other: type(other).__name__)

    described: dict[str, Any] = plain(parts)
    return described | {"modules": app_source.digests(modules)}


def digest(description: Mapping[str, Any]) -> str:
    # Without the modules' names, which depend on how the app was started.
    hashed = {**description, "modules": sorted(description["modules"].values())}
    return hashlib.sha256(json.dumps(hashed, sort_keys=True).encode()).hexdigest()[:12]


def _function(code: Any) -> dict[str, str]:
    if app_source.is_interlock(getattr(code, "__module__", None) or ""):
        return {}
    found = {"name": getattr(code, "__name__", type(code).__name__)}
    with suppress(OSError, TypeError):  # no source, as in a REPL
        # Not the source itself, which would outlast pruning with whatever it has hard-coded.
        found["digest"] = hashlib.sha256(inspect.getsource(code).encode()).hexdigest()[:12]
    return found
