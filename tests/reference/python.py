"""docs/reference/python.md, from docstrings, signatures and the comments of fields."""

import dataclasses
import inspect
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from enum import Enum
from functools import cached_property
from importlib import import_module
from types import MappingProxyType
from typing import Unpack, get_args, get_origin

from pydantic import BaseModel

import interlock
from interlock.agents.tools.options import Options
from interlock.agents.tools.undo_hook import UndoHook
from interlock.client.approvals import Approvals
from interlock.client.attachments import Attachments
from interlock.client.audit import Audit
from interlock.client.calls import Calls
from interlock.client.dlq import DeadLetters
from interlock.client.effects import Effects
from interlock.client.stats import Stats
from tests import surface
from tests.reference import source
from tests.reference.markdown import Undescribed, code, document, either, fence, required, table

PARTS_OF_CLIENT = {
    "client.approvals": Approvals,
    "client.dlq": DeadLetters,
    "client.calls": Calls,
    "client.effects": Effects,
    "client.attachments": Attachments,
    "client.audit": Audit,
    "client.stats": Stats,
}
# Each heading, the sentence that opens it, and its names.
GROUPS = {
    "Agents": (
        "The [tutorial](../start/tutorial.md) builds an agent from the beginning.",
        "Agent Limits Retry Budget Price Customization",
    ),
    "Gateways": (
        "[Guard an agent that you already have](../how-to/gateway.md) shows these in use. Import\n"
        "`Remote` from `interlock.adapters`. [Use a gateway from your framework]"
        "(../how-to/frameworks.md)\nhas the options of the adapters.",
        " ".join(["Gateway Remote", *surface.ADAPTERS]),
    ),
    "Chat": (
        "Import these from `interlock.chat`. [Serve a chat page](../how-to/chat.md) shows them in "
        "use.",
        "router run_id",
    ),
    "Tools": (
        "[Write a tool](../how-to/tools.md) shows these in use.",
        "tool Tool UndoHook ToolContext Principal Quota Pending Rejected Attachment MCPServer "
        "Toolset",
    ),
    "Guards and marked values": (
        "[Check a call with a guard](../how-to/guards.md) shows these in use.",
        "deny ask confirm hold Denial Ask Hold Grounded GroundedIn Sensitive register_secret",
    ),
    "Errors that tools raise": (
        "[Errors](errors.md) has the tables of what each error proves.",
        "ToolError Abandon Unavailable NeedsAuthorization check_response classify_error",
    ),
    "The client": (
        "Wherever a method takes `by` and `why`, the journal records them as who acted and for\n"
        "what reason. `by` is your login name unless you give it.",
        " ".join(["Client", *PARTS_OF_CLIENT]),
    ),
    "Errors that Interlock raises": (
        "All of these derive from `InterlockError`.",
        "InterlockError DefinitionError Unreachable Refused Invalid NotFound IdInUse RunFailed "
        "RunParked",
    ),
    "Workers and servers": (
        "Import `Stack` from `interlock.embedded`. [Temporal names](temporal.md) shows the plugin.",
        "InterlockPlugin JsonFormatter Stack",
    ),
    "Evaluation": (
        "Import these from `interlock.evaluation`. [Try a prompt on recorded runs]"
        "(../how-to/evaluate.md)\nshows them in use.",
        "Evaluator recorded_dataset Evaluation EvaluatedRun RunSummary",
    ),
    "Testing": (
        "Import these from `interlock.testing`. [Test an agent](../how-to/testing.md) shows them "
        "in use.",
        "ScriptedModel call answer Harness Sweep Trial",
    ),
}
_RESULTS = """\
The client's methods return these. The classes are Pydantic models, and the HTTP API sends them as
JSON. Import the main ones from `interlock.client`."""

_GIVEN = {*surface.GIVEN, "UndoHook", "Hold"}
_WIDTH = 88


def page():
    public = _public()
    grouped = {name: public[name] for _, names in GROUPS.values() for name in names.split()}
    results = result_types()
    if lost := public.keys() - grouped.keys() - results.keys():
        raise Undescribed(f"Add {min(lost)} to a group in tests/reference/python.py.")
    parts = []
    for heading, (opening, names) in GROUPS.items():
        parts += [f"## {heading}", opening]
        for name in names.split():
            parts += _entry(name, grouped[name], results)
    parts += ["## Result types", _RESULTS]
    for name, cls in results.items():
        parts += _entry(name, cls, results)
    return document("Python API", "the docstrings in `interlock/`", "python", parts)


def result_types():
    """What `interlock.client` exports or returns, and all the types of its fields, by name."""
    client = import_module("interlock.client")
    waiting, found = [getattr(client, name) for name in client.__all__], {}
    waiting += source.classes_in(inspect.signature(Attachments.list).return_annotation)
    for cls in waiting:
        if cls.__name__ in interlock.__all__ or cls.__name__ in found:
            continue
        if issubclass(cls, BaseModel | Enum):
            found[cls.__name__] = cls
            for field in getattr(cls, "model_fields", {}).values():
                waiting += source.classes_in(field.annotation)
    return dict(sorted(found.items()))


def _public():
    modules = map(import_module, surface.MODULES)
    exported = {name: getattr(module, name) for module in modules for name in module.__all__}
    for name in surface.ADAPTERS:
        exported[name] = import_module(name.rpartition(".")[0]).gateway_tools
    return exported | PARTS_OF_CLIENT | {"UndoHook": UndoHook}


def _entry(name, thing, results):
    if inspect.isfunction(thing):
        return _function("###", name, thing, results)
    if inspect.isclass(thing) and not get_origin(thing):
        return _class(name, thing, results)
    home = import_module(f"interlock.{interlock._HOMES[name]}")
    return [f"### `{name}`", required(source.alias_docstring(home, name), name)]


def _class(name, cls, results):
    text, arguments, attributes = source.docstring(cls)
    parts = [f"### `{name}`"]
    members = _members(cls)
    if "__init__" in members and inspect.isfunction(cls.__init__):
        parameters = _parameters(cls.__init__)
        parts.append(fence(_signature(name, parameters)))
        _check_arguments(name, parameters, arguments)
    parts.append(required(text, name))
    if issubclass(cls, Exception) and cls.__base__ is not Exception:
        parts.append(f"It is a kind of `{cls.__base__.__name__}`.")
    if issubclass(cls, Enum):
        return [*parts, f"Its value is {either([code(each.value) for each in cls])}."]

    rows = [(code(each), "", meaning) for each, meaning in attributes.items()]
    rows += [
        (code(each), _type(hint, results), comment)
        for each, hint, comment in _fields(cls)
        if each not in arguments
    ]
    methods = []
    for member in (each for each in members if each != "__init__"):
        found = inspect.getattr_static(cls, member)
        if isinstance(found, property | cached_property):
            getter = found.fget if isinstance(found, property) else found.func
            meaning = required(source.docstring(getter)[0], f"{name}.{member}")
            hint = inspect.signature(getter).return_annotation
            rows.append((code(member), _type(hint, results), meaning))
        elif inspect.isroutine(found):
            methods += _function("####", f"{name}.{member}", getattr(cls, member), results)
    return [*parts, _arguments(arguments), table(("Attribute", "Type", "Meaning"), rows), *methods]


def _members(cls):
    if issubclass(cls, BaseModel):
        return list(cls.model_computed_fields)
    if cls in surface.OPAQUE or issubclass(cls, Enum):
        return []
    own = [member for member in vars(cls) if member[0] != "_"]
    constructed = "__init__" in vars(cls) and cls.__name__ not in _GIVEN
    return surface.MEMBERS.get(cls) or ["__init__"] * constructed + own


def _fields(cls):
    comments = source.field_comments(cls)
    if issubclass(cls, BaseModel):
        for name, field in cls.model_fields.items():
            yield name, field.annotation, field.description or comments.get(name, "")
    elif dataclasses.is_dataclass(cls) and cls not in surface.OPAQUE:
        for field in dataclasses.fields(cls):
            if field.name[0] != "_":
                yield field.name, field.type, comments.get(field.name, "")


def _function(level, name, function, results):
    text, arguments, _ = source.docstring(function)
    parameters = _parameters(function)
    returns = inspect.signature(function).return_annotation
    if parameters and parameters[0].name == "function":
        name, parameters = f"@{name}", parameters[1:]
        signature = _signature(name, parameters) if parameters else name
    else:
        if inspect.isasyncgenfunction(inner := inspect.unwrap(function)) and inner is not function:
            returns = AbstractAsyncContextManager[get_args(returns)]
        elif inspect.isgeneratorfunction(inner) and inner is not function:
            returns = AbstractContextManager[get_args(returns)]
        called = "async " * inspect.iscoroutinefunction(function) + name
        signature = _signature(called, parameters, f" -> {source.type_name(returns)}")
    _check_arguments(name, parameters, arguments)
    links = [_link(cls) for cls in source.classes_in(returns) if cls.__name__ in results]
    text = required(text, name) + "".join(f"\nSee {link}." for link in links)
    return [f"{level} `{name}`", fence(signature), text, _arguments(arguments)]


def _parameters(function):
    """With the keywords of an `Unpack` spelt out. Those of `@tool` are listed only there."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if get_origin(each.annotation) is not Unpack:
            found += [each] * (each.name != "self")
        elif (keys := get_args(each.annotation)[0]) is Options and function is not interlock.tool:
            found.append(each.replace(annotation=each.empty))
        else:
            found += [
                inspect.Parameter(name, each.KEYWORD_ONLY, default=..., annotation=hint)
                for name, hint in keys.__annotations__.items()
            ]
    return found


def _check_arguments(name, parameters, arguments):
    """A docstring that lists arguments must list exactly those that there are."""
    if arguments and (odd := arguments.keys() ^ {each.name for each in parameters}):
        raise Undescribed(f"The Args of {name} and its signature disagree about `{min(odd)}`.")


def _arguments(arguments):
    return table(("Argument", "Meaning"), [(code(name), text) for name, text in arguments.items()])


def _signature(name, parameters, ending=""):
    words = []
    for each in parameters:
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        word = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "") + each.name
        if each.annotation is not each.empty:
            word += f": {source.type_name(each.annotation)}"
        words.append(word if each.default is each.empty else f"{word} = {_default(each.default)}")
    line = f"{name}({', '.join(words)}){ending}"
    if len(line) <= _WIDTH:
        return line
    return f"{name}(\n" + "".join(f"    {word},\n" for word in words) + f"){ending}"


def _default(value):
    if isinstance(value, type):
        return value.__name__
    text = repr(dict(value) if isinstance(value, MappingProxyType) else value)
    return text.replace("Ellipsis", "...").replace("datetime.", "").replace("'", '"')


def _type(hint, results):
    def linked(name):
        inside = (cls for cls in source.classes_in(hint) if cls.__name__ in name)
        cls = next((each for each in inside if each.__name__ in (*results, "Principal")), None)
        return _link(cls, name) if cls else code(name)

    return either([*map(linked, source.alternatives(hint))])


def _link(cls, text=None):
    return f"[`{text or cls.__name__}`](#{cls.__name__.lower()})"
