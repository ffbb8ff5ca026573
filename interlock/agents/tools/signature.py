"""From a function's type hints to the validators of its arguments and its result."""

import inspect
from collections.abc import Callable, Collection
from functools import partial
from types import SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model
from pydantic.fields import FieldInfo

from interlock.contracts.pending import Pending
from interlock.errors import DefinitionError
from interlock.values.core_schemas import has_a_factory, nodes


def types_of(
    function: Callable[..., Any], name: str
) -> tuple[tuple[str, ...], TypeAdapter[BaseModel], TypeAdapter[Any]]:
    code = code_of(function)
    if inspect.isgeneratorfunction(code) or inspect.isasyncgenfunction(code):
        raise DefinitionError("a tool cannot yield. Return its result instead.")
    try:
        parameters = dict(inspect.signature(function).parameters)
    except ValueError as error:
        raise DefinitionError(f"its arguments cannot be read: {error}.") from None
    for fixed in _layers(function):
        # A partial leaves these as defaults, which the model could override.
        for keyword in fixed.keywords if isinstance(fixed, partial) else ():
            parameters.pop(keyword, None)
    _check_not_a_method(code, parameters)
    hints = _hints(code, parameters)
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
        named, default = Field(alias=each.name), ... if each.default is each.empty else each.default
        # Another alias would not do, because hooks and identities go by the argument's name.
        aliased = isinstance(default, FieldInfo) and default.alias
        fields[f"argument {len(fields)}"] = (
            Annotated[hints[each.name], default, named]
            if aliased
            else (Annotated[hints[each.name], named], default)
        )
    model = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
    arguments, returns = TypeAdapter(model), result_type(function)
    schemas = nodes([arguments.core_schema, returns.core_schema])
    if any(node.get("type") == "generator" for node in schemas):
        raise DefinitionError("an Iterable can be read only once. Use list[...] in its types.")
    return tuple(parameters), arguments, returns


def result_type(function: Callable[..., Any]) -> TypeAdapter[Any]:
    """Of its result once that is in, so without `Pending`."""
    kinds = tuple(each for each in _returned(function) if each is not Pending) or (Any,)
    either: Any = Union[kinds]  # noqa: UP007
    returns = TypeAdapter[Any](either)
    returns.rebuild()  # SDKs defer the building of their models
    return returns


def returns_pending(function: Callable[..., Any]) -> bool:
    return any(each is Pending for each in _returned(function))


def _returned(function: Callable[..., Any]) -> tuple[Any, ...]:
    hint = _hints(code_of(function), ()).get("return", Any)
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def name_of(function: Callable[..., Any]) -> str:
    for layer in _layers(function):
        if name := getattr(layer, "__name__", ""):
            return str(name)
    kind = type(_layers(function)[-1]).__name__
    raise DefinitionError(f'A {kind} object has no name of its own. Use tool(..., name="NAME").')


def description_of(function: Callable[..., Any]) -> str:
    *partials, inner = _layers(function)
    own = (each for each in partials if "__doc__" in vars(each))
    code = [] if code_of(inner).__doc__ is None else [code_of(inner)]
    return next(filter(None, map(inspect.getdoc, (*own, *code, inner))), "")


def _layers(function: Callable[..., Any]) -> list[Any]:
    """A callable and, if it is a partial, what it calls."""
    return [function, *_layers(function.func)] if isinstance(function, partial) else [function]


def code_of(function: Callable[..., Any]) -> Any:
    """What has the type hints."""
    inner = _layers(function)[-1]
    if inspect.isroutine(inner) or inspect.isclass(inner) or hasattr(inner, "__wrapped__"):
        return inner
    return inner.__call__


def _check_not_a_method(code: Any, parameters: Collection[str]) -> None:
    owner, _, method = getattr(code, "__qualname__", "").rpartition(".")
    owner, first = owner.rpartition(".")[2], next(iter(parameters), None)
    if owner.isidentifier() and first in ("self", "cls"):
        bound = f"{owner}(...).{method}" if first == "self" else f"{owner}.{method}"
        raise DefinitionError(
            f"it is a method, and the model cannot give it `{first}`. Remove @tool from it, and "
            f"make the tool from the bound method: tool({bound})."
        )


def _hints(code: Any, parameters: Collection[str]) -> dict[str, Any]:
    """Not those of fixed arguments, whose types may be imported only for a type checker."""
    if inspect.isroutine(code):
        written = getattr(code, "__annotations__", {})
        needed = {name: written[name] for name in (*parameters, "return") if name in written}
        generic = getattr(code, "__type_params__", ())
        code = SimpleNamespace(__annotations__=needed, __wrapped__=code, __type_params__=generic)
    try:
        return get_type_hints(code, include_extras=True)
    except NameError as error:
        raise DefinitionError(f"{error} in its type hints. Define it at module level.") from None


def check_defaults(schema: Any) -> None:
    """Only a Pydantic model remembers which of its values a factory made."""
    for node in nodes(schema):
        if has_a_factory(node) and node.get("type") != "model-field":
            raise DefinitionError(
                "a default_factory outside a Pydantic model would make a repeated write look new. "
                "Make the type a BaseModel, or fill in the value inside the tool."
            )
