"""What users may rely on, as one fact to a line. `make snapshots` adds the new ones.

It never removes a line, so a break cannot be recorded away. A line says what something requires in
full, because one more required argument is a break too.
"""

import dataclasses
import inspect
import json
import re
import typing
from functools import cached_property
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel
from typer.main import get_command

from interlock import (
    Agent,
    Ask,
    Budget,
    Denial,
    Gateway,
    InterlockPlugin,
    JsonFormatter,
    MCPServer,
    Price,
    Retry,
    Tool,
    Toolset,
    cli,
)
from interlock.adapters.caller import Options as AdapterOptions
from interlock.agents.tools.options import Options
from interlock.client.approvals import Approvals
from interlock.client.attachments import Attachments
from interlock.client.audit import Audit
from interlock.client.calls import Calls
from interlock.client.dlq import DeadLetters, Signed
from interlock.client.effects import Effects
from interlock.client.stats import Stats
from interlock.console.app import create_app
from interlock.console.tokens import local_caller
from interlock.contracts import machine, payloads
from interlock.contracts.events import EventType
from interlock.journal import tables
from interlock.settings import Settings
from interlock.testing import ScriptedModel

FOLDER = Path(__file__).with_name("snapshots")
MODULES = (
    "interlock",
    "interlock.client",
    "interlock.testing",
    "interlock.embedded",
    "interlock.adapters",
    "interlock.chat",
    "interlock.evaluation",
)
ADAPTERS = [
    f"interlock.adapters.{framework}.gateway_tools"
    for framework in ("openai_agents", "langchain", "pydantic_ai")
]
# The runtime uses the other members of these. Users do not call the constructors that are left out.
MEMBERS = {
    Agent: ("__init__", "guard", "as_tool", "verify"),
    Gateway: ("__init__",),
    Tool: ("guard", "verify", "reconcile", "simulate", "undo"),
    MCPServer: ("stdio", "http", "tool"),
    Toolset: ("__init__", "tool"),
    **dict.fromkeys((Budget, Price, Retry, InterlockPlugin, ScriptedModel), ("__init__",)),
}
PARTS_OF_CLIENT = (Approvals, Attachments, Audit, Calls, DeadLetters, Effects, Stats)
GIVEN = {"Client", "Harness", "ToolContext", "Sweep", "Trial", "RunFailed", "RunParked"}
GIVEN |= {each.__name__ for each in PARTS_OF_CLIENT}
OPAQUE = (Ask, Denial, JsonFormatter)  # for type hints, or for logging to call
WITH_ATTRIBUTES = {"Client", "RunFailed", "RunParked", "ScriptedModel"}
STABLE_COLUMNS = {
    tables.runs: "id workflow_name phase current_state idempotency_key step_count max_steps "
    "context_snapshot principal created_at updated_at",
    tables.events: "id run_id seq step event_type tool_name input_payload output_payload "
    "execution_duration_ms verified created_at",
    tables.dead_letters: "id run_id reason cause snapshot resolution created_at resolved_at",
    tables.effects: "key run_id tool arguments status",
}


def python():
    things = {each.__name__: each for each in PARTS_OF_CLIENT}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield f"from {module.__name__} import {name}"
            things[name] = getattr(module, name)
    things |= {name: import_module(name.rpartition(".")[0]).gateway_tools for name in ADAPTERS}
    for name, thing in things.items():
        if inspect.isfunction(thing):
            yield from _function(name, thing)
        elif inspect.isclass(thing) and thing not in OPAQUE:
            yield from _class(name, thing)
    keywords_of = {"tool": Options, "DeadLetters.*": Signed, "gateway_tools": AdapterOptions}
    for name, keywords in keywords_of.items():
        yield from (f"{name} takes {keyword}" for keyword in keywords.__annotations__)


def _class(name, cls):
    if issubclass(cls, Exception):
        yield from (f"{name} is caught as {base.__name__}" for base in cls.__mro__[1:-2])
    if issubclass(cls, BaseModel):
        yield from _model(cls)
        return
    if dataclasses.is_dataclass(cls):
        yield from (f"{name}.{f.name}" for f in dataclasses.fields(cls) if f.name[0] != "_")
    if name in WITH_ATTRIBUTES:
        assigned = re.findall(r"self\.([a-z]\w*)(?::.*)? = ", inspect.getsource(cls.__init__))
        yield from (f"{name}.{attribute}" for attribute in assigned)
    own = [member for member in vars(cls) if member[0] != "_"]
    for member in MEMBERS.get(cls) or own + ["__init__"] * (name not in GIVEN):
        found = getattr(cls, member)
        if inspect.isfunction(found) or inspect.ismethod(found):
            yield from _function(f"{name}.{member}", found)
        elif isinstance(found, property | cached_property):
            yield f"{name}.{member}"


def _function(name, function):
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.name != "self"]
    named = [
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    required = ", ".join(each.name for each in named if each.default is each.empty)
    yield f"{name} requires ({required})" + ", async" * inspect.iscoroutinefunction(function)
    for place, each in enumerate(parameters, 1):
        spelt = each.replace(annotation=each.empty)
        keyword = each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD)
        yield f"{name} takes {spelt}" + ("" if keyword else f" in place {place}")
    yield from _models_in(signature.return_annotation)


def _models_in(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        yield from _model(annotation)
    for inner in typing.get_args(annotation):
        yield from _models_in(inner)


def _model(model):
    for name, field in model.model_fields.items():
        yield f"{model.__name__}.{name}"
        yield from _models_in(field.annotation)


def commands(command=None, path="interlock"):
    command = command or get_command(cli.app)
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")
    yield f"{path} requires ({', '.join(each.opts[0] for each in command.params if each.required)})"
    for place, each in enumerate(command.params, 1):
        if each.param_type_name == "argument":
            yield f"{path} takes {each.name.upper()} in place {place}"
        else:
            value = "" if each.is_flag else " VALUE..." if each.multiple else " VALUE"
            yield from (f"{path} takes {flag}{value}" for flag in each.opts + each.secondary_opts)


def openapi():
    description = create_app(None, local_caller()).openapi()
    bodies = set()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route, parameters = f"{method.upper()} {path}", operation.get("parameters", ())
            required = sorted(each["name"] for each in parameters if each["required"])
            body = operation.get("requestBody", {})
            yield f"{route} requires ({', '.join(required + ['a body'] * body.get('required', 0))})"
            yield f"{route} is {operation['operationId']}, for {_shape(operation.get('security'))}"
            for each in parameters:
                yield f"{route} takes {each['name']} in {each['in']}: {_shape(each['schema'])}"
            for what, part in {"body": body, **operation["responses"]}.items():
                for media, content in part.get("content", {}).items():
                    yield f"{route} {what} {media}: {_shape(content['schema'])}"
            bodies |= set(re.findall(r"schemas/(\w+)", json.dumps(body)))
    for name, schema in description["components"]["schemas"].items():
        if name in bodies:
            yield f"{name} requires ({', '.join(schema.get('required', ()))})"
        yield from (f"{name} may be {value}" for value in schema.get("enum", ()))
        for field, shape in schema.get("properties", {}).items():
            yield f"{name}.{field}: {_shape(shape)}"


def _shape(schema):
    def without_prose(fields):
        return {k: v for k, v in fields.items() if k not in ("title", "description", "examples")}

    plain = json.loads(json.dumps(schema), object_hook=without_prose)
    return json.dumps(plain, sort_keys=True).replace("#/components/schemas/", "").replace('"', "")


def names():
    yield from (f"workflow {name}" for name in (payloads.RUN_WORKFLOW, payloads.QUEUE_WORKFLOW))
    yield from (f"setting INTERLOCK_{name.upper()}" for name in Settings.model_fields)
    yield "setting INTERLOCK_CACHE_DIR"
    options = get_command(cli.app).commands["serve"].params
    yield from (f"setting {each.envvar}" for each in options if each.envvar)
    for table, columns in STABLE_COLUMNS.items():
        yield from (f"column {table.name}.{name}" for name in columns.split() if name in table.c)
    for kind in (payloads.Signal, payloads.Activity, payloads.SearchAttribute, EventType):
        yield from (f"{kind.__name__} {value}" for value in kind)
    for kind in (machine.Phase, machine.Trigger, machine.Reason):
        yield from (f"{kind.__name__} {value}" for value in kind)
    for model in (payloads.Start, payloads.Message):
        yield from _model(model)


SURFACES = {each.__name__: each for each in (python, commands, openapi, names)}


def recorded(name):
    file = FOLDER / f"{name}.txt"
    return set(file.read_text().splitlines()) if file.exists() else set()


def broken(name):
    """The recorded lines that no longer hold."""
    today = set(SURFACES[name]())
    gone = recorded(name) - today
    return sorted(old for old in gone if not any(widens(old, new) for new in today))


def widens(old, new):
    """Whether `new` is `old` with fewer required arguments, a new default or more values."""

    def lists(pattern):
        before, after = re.fullmatch(pattern, old), re.fullmatch(pattern, new)
        if before and after and before.group(1, 3) == after.group(1, 3):
            return [set(filter(None, each[2].split(", "))) for each in (before, after)]

    if required := lists(r"(.* requires )\((.*)\)(.*)"):
        return required[0] >= required[1]
    if values := lists(r"(.*enum: )\[(.*?)\](.*)"):
        return values[0] <= values[1]
    optional = re.fullmatch(r"(.* takes \w+)=.*?( in place \d+|)", new)
    return bool(optional) and "".join(optional.groups()) == old


if __name__ == "__main__":
    for name, facts in SURFACES.items():
        lines = sorted(recorded(name) | set(facts()))
        (FOLDER / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
