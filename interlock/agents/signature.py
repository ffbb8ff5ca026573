"""From a function's type hints to the validators of its arguments and its result."""

import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from interlock.core.errors import DefinitionError
from interlock.core.keys import EMPTIES


def types_of(
    function: Callable[..., Any], name: str
) -> tuple[tuple[str, ...], TypeAdapter[BaseModel], TypeAdapter[Any]]:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise DefinitionError("a tool returns its result; it cannot yield.")
    try:
        hints = get_type_hints(function, include_extras=True)
    except NameError as error:
        raise DefinitionError(f"{error} in its type hints. Define it at module level.") from None
    parameters = dict(inspect.signature(function).parameters)
    parameters.pop("ctx", None)
    fields: dict[str, Any] = {}
    for each in parameters.values():
        if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise DefinitionError(f"`{each}` cannot be passed by name. List each argument.")
        if each.name == "result":
            raise DefinitionError("`result` is reserved for hooks. Rename the argument.")
        if each.name not in hints:
            raise DefinitionError(f"`{each.name}` needs a type hint, as in `{each.name}: str`.")
        if getattr(hints[each.name], "__name__", "") == "ToolContext":
            raise DefinitionError(f"the context must be called `ctx`, not `{each.name}`.")
        # Under an alias, because an argument may be called `json`, `copy` or `model_config`.
        fields[f"argument {len(fields)}"] = (
            Annotated[hints[each.name], Field(alias=each.name)],
            ... if each.default is each.empty else each.default,
        )
    model = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
    arguments, returns = TypeAdapter(model), TypeAdapter[Any](hints.get("return", Any))
    schemas = nodes([arguments.core_schema, returns.core_schema])
    if any(node.get("type") == "generator" for node in schemas):
        raise DefinitionError("an Iterable can be read only once. Use list[...] in its types.")
    return tuple(parameters), arguments, returns


def check_defaults(schema: Any) -> None:
    """Only a Pydantic model remembers which of its values a factory made."""
    for node in nodes(schema):
        inner = node.get("schema")
        factory = inner.get("default_factory") if isinstance(inner, dict) else None
        if callable(factory) and factory not in EMPTIES and node.get("type") != "model-field":
            raise DefinitionError(
                "a default_factory outside a Pydantic model would make a repeated write look new. "
                "Make the type a BaseModel, or fill in the value inside the tool."
            )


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
