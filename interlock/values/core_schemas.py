"""Questions about a Pydantic core schema."""

from collections.abc import Iterator
from typing import Any

from interlock.contracts.keys import EMPTIES


def has_a_factory(field: dict[str, Any]) -> bool:
    """One that makes something else than an empty container."""
    inner = field.get("schema")
    factory = inner.get("default_factory") if isinstance(inner, dict) else None
    return callable(factory) and factory not in EMPTIES


def is_inert(schema: Any) -> bool:
    """Whether validating with it runs none of the user's code, and no regular expression."""
    return not any(
        node.get("post_init")
        or node.get("custom_init")
        or any(
            map(node.get, ("function", "default_factory", "computed_fields", "missing", "pattern"))
        )
        or callable(node.get("discriminator"))
        for node in nodes(schema)
    )


def nodes(schema: Any) -> Iterator[dict[str, Any]]:
    """Every part of a Pydantic core schema."""
    if isinstance(schema, dict):
        yield schema
    if isinstance(schema, dict | list | tuple):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from nodes(part)
