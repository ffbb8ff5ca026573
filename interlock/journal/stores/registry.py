"""Which agents the workers of a task queue serve, so that an old worker defers to a new one."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection, Text, bindparam, func, literal, select
from sqlalchemy.dialects.postgresql import JSONB, insert

from interlock.contracts.gateway import GatewayTool
from interlock.contracts.payloads import NEWER
from interlock.errors import NotFound
from interlock.journal.tables import agents, installation
from interlock.text import clean
from interlock.values.declared_order import in_declared_order

# An agent outlasts a restart of its workers. A tool that a deploy removed is missed sooner.
_AGENT_KNOWN_FOR = timedelta(minutes=5)
_TOOL_KNOWN_FOR = timedelta(seconds=10)
_LIVE = agents.c.seen_at > func.now() - _TOOL_KNOWN_FOR
_SCHEMAS = "schemas"  # in a description, as text, because JSONB would reorder their fields
_TARGETS = "targets"  # in a description: the dependency of each tool

_NEW = insert(agents)
# A version does not cover a type's validators, so workers that share a row may differ.
_KNOWN = func.coalesce(agents.c.definitions, literal({}, JSONB))
_REGISTER = _NEW.on_conflict_do_update(
    index_elements=["task_queue", "name", "version"],
    set_={
        "seen_at": _NEW.excluded.seen_at,
        "definitions": _KNOWN.op("||")(_NEW.excluded.definitions),
    },
)

_LATEST = (
    select()
    .where(agents.c.task_queue == bindparam("queue"), agents.c.name == bindparam("of"))
    .where(agents.c.description.is_not(None))
    .order_by(agents.c.seen_at.desc())
    .limit(1)
)
_TOOL = agents.c.description["tools"].op("->", return_type=JSONB)(bindparam("tool", type_=Text))
_TERMS = _LATEST.add_columns(
    agents.c.description["max_open_calls"], _TOOL["effect"], _TOOL["repeatable"]
)


class AgentInfo(BaseModel):
    """An agent as its latest worker registered it."""

    name: str
    version: str
    tools: list[str]
    seen_at: datetime
    served: bool  # whether a worker has served it in the last minutes
    variants: list[str] = []  # those that a worker has served in that time


class AgentVersion(BaseModel):
    """One version of an agent, as the `version` of an event names it."""

    agent: str
    version: str
    variant: str | None = None
    seen_at: datetime  # when a worker last served it
    # Its model, instructions, tools and guards, or `None` if only workers of 0.1.0 have served it.
    description: dict[str, Any] | None


class ToolSchemas(BaseModel):
    """The JSON schemas of one tool."""

    arguments: dict[str, Any]
    result: dict[str, Any]


class AgentSchemas(BaseModel):
    """An agent's JSON schemas, with fields in their declared order. A schema may be empty."""

    input: dict[str, Any] = {}
    tools: dict[str, ToolSchemas] = {}


class Definition(NamedTuple):
    """What other workers are told of one version of a tool."""

    fingerprint: str
    tool: str
    effect: str
    names: list[str]  # of its arguments, at any depth


def installation_id(db: Connection) -> str:
    return str(db.scalar(select(installation.c.id)))


class Served(NamedTuple):
    name: str
    version: str
    variant: str | None
    tools: list[Definition]


def register(db: Connection, task_queue: str, served: Iterable[Served]) -> None:
    """Say that these agents and variants are served right now."""
    now = db.execute(select(func.now())).scalar_one()
    for name, version, variant, tools in sorted(served):
        row = {"task_queue": task_queue, "name": name, "version": version, "seen_at": now}
        definitions = {x.fingerprint: [now.isoformat(), *x[1:]] for x in tools}
        row |= {"variant": variant, "tools": [x.tool for x in tools], "definitions": definitions}
        db.execute(_REGISTER, row)


def describe(
    db: Connection, of: tuple[str, str], as_: dict[str, Any], schemas: Any, targets: dict[str, str]
) -> bool:
    """Keep what a version of an agent was, if it is registered. Pruning leaves it."""
    mine = agents.update().filter_by(name=of[0], version=of[1])
    description = as_ | {_SCHEMAS: json.dumps(schemas), _TARGETS: targets}
    return db.execute(mine.values(description=description)).rowcount > 0


def schemas(db: Connection, task_queue: str, agent: str) -> AgentSchemas:
    """Of the version that was served last, by preference on this task queue."""
    query = select(agents.c.description[_SCHEMAS].astext).where(agents.c.name == clean(agent))
    order = (agents.c.task_queue != task_queue, agents.c.seen_at.desc())
    if (row := db.execute(query.order_by(*order).limit(1)).first()) is None:
        raise NotFound(f"No worker has served an agent called {agent!r}.")
    return AgentSchemas(**json.loads(row[0] or "{}"))


class GatewayTerms(NamedTuple):
    """What a client must know to take a call. All is None if no worker has told it."""

    max_open_calls: int | None = None
    effect: str | None = None
    repeatable: bool | None = None


def gateway_terms(db: Connection, task_queue: str, gateway: str, tool: str) -> GatewayTerms:
    found = db.execute(_TERMS, {"queue": task_queue, "of": gateway, "tool": tool}).first()
    return GatewayTerms(*found or ())


def gateways(db: Connection, task_queue: str) -> list[str]:
    """The names of all that were ever served on this task queue."""
    query = select(agents.c.name).where(agents.c.description.has_key("max_open_calls"))
    return sorted(set(db.scalars(query.filter_by(task_queue=task_queue))))


def never_once_per(db: Connection) -> set[str]:
    """The tools that some version describes, and none with `once_per`."""
    versions = db.scalars(select(agents.c.description["tools"]))
    tools = [each for described in versions for each in (described or {}).items()]
    return {name for name, _ in tools} - {name for name, tool in tools if tool.get("once_per")}


def gateway_tools(db: Connection, task_queue: str, gateway: str) -> list[GatewayTool] | None:
    query = _LATEST.add_columns(agents.c.description[_SCHEMAS].astext)
    found = db.scalar(query, {"queue": task_queue, "of": gateway})
    offered = json.loads(found or "{}").get("offered")
    return None if offered is None else [GatewayTool(**each) for each in offered]


def argument_order(db: Connection) -> Callable[[str, str, Any], Any]:
    """A function that puts the arguments of an agent's tool in their declared order."""

    @cache
    def tools(agent: str) -> dict[str, ToolSchemas]:
        with suppress(NotFound):
            return schemas(db, "", agent).tools
        return {}

    def ordered(agent: str, tool: str, arguments: Any) -> Any:
        known = tools(agent).get(tool)
        return in_declared_order(arguments, known.arguments) if known else arguments

    return ordered


def targets(db: Connection) -> dict[tuple[str, str], str]:
    """The dependency of each agent's tool, as its latest version has it."""
    query = select(agents.c.name, agents.c.description[_TARGETS]).order_by(agents.c.seen_at)
    return {(agent, tool): of[tool] for agent, of in db.execute(query) for tool in of or ()}


def live(db: Connection) -> set[tuple[str, str]]:
    """The task queues and agents that a worker serves right now."""
    query = select(agents.c.task_queue, agents.c.name).where(agents.c.name != NEWER)
    return {(queue, name) for queue, name in db.execute(query.where(_LIVE))}


def versions(db: Connection, agent: str | None) -> list[AgentVersion]:
    """The last seen first."""
    query = (
        select(agents)
        .where(agents.c.name != NEWER)
        .order_by(agents.c.seen_at.desc(), agents.c.name)
    )
    found: dict[tuple[str, str], AgentVersion] = {}
    for row in db.execute(query if agent is None else query.filter_by(name=clean(agent))):
        for name in (_SCHEMAS, _TARGETS):
            (row.description or {}).pop(name, None)
        found.setdefault((row.name, row.version), AgentVersion(agent=row.name, **row._asdict()))
    return list(found.values())


def definitions(db: Connection, task_queue: str, agent: str, tool: str) -> list[Definition | None]:
    """Those of a tool that live workers have. None is that of a release which registers none."""
    lately = func.now() - _TOOL_KNOWN_FOR
    query = select(agents, lately.label("lately")).where(
        agents.c.task_queue == task_queue, agents.c.name == agent, agents.c.seen_at > lately
    )
    found: list[Definition | None] = []
    for row in db.execute(query):
        if row.definitions is None and tool in row.tools:
            found.append(None)
        for fingerprint, (seen_at, name, effect, names, *_) in (row.definitions or {}).items():
            if name == tool and datetime.fromisoformat(seen_at) > row.lately:
                found.append(Definition(fingerprint, name, effect, names))
    return found


def reviews(db: Connection, task_queue: str, agent: str) -> bool:
    """Whether a worker is up that checks people's edits, which those of 0.1.0 do not."""
    query = select(agents.c.name).where(
        agents.c.task_queue == task_queue,
        agents.c.name == agent,
        _LIVE,
        agents.c.definitions.is_not(None),
    )
    return db.execute(query).first() is not None


def list_agents(
    db: Connection, task_queue: str, within: timedelta = _AGENT_KNOWN_FOR
) -> list[AgentInfo]:
    query = (
        select(agents, (agents.c.seen_at > func.now() - within).label("served"))
        .where(agents.c.task_queue == task_queue, agents.c.name != NEWER)
        .order_by(agents.c.name, agents.c.seen_at)
    )
    rows = db.execute(query).all()
    found = {row.name: AgentInfo(**row._asdict()) for row in rows if not row.variant}
    for name, variant in sorted({(x.name, x.variant) for x in rows if x.variant and x.served}):
        found[name].variants.append(variant)
    return list(found.values())


def variants(db: Connection, agent: str) -> dict[str, str | None]:
    """The variant of each version that the agent has ever had, on any task queue."""
    query = select(*agents.c["version", "variant"]).filter_by(name=clean(agent))
    return {row.version: row.variant for row in db.execute(query)}


def variant_names(db: Connection, agent: str) -> list[str]:
    return sorted({name for name in variants(db, agent).values() if name})


def serves_variant(db: Connection, task_queue: str, agent: str, variant: str) -> bool:
    """Whether a worker has it right now."""
    query = select(agents.c.name).filter_by(task_queue=task_queue, name=agent, variant=variant)
    return db.execute(query.where(_LIVE)).first() is not None


def served(db: Connection, task_queue: str, agent: str, tool: str | None = None) -> bool:
    lately = func.now() - (_AGENT_KNOWN_FOR if tool is None else _TOOL_KNOWN_FOR)
    query = select(agents.c.tools).where(
        agents.c.task_queue == task_queue, agents.c.name == agent, agents.c.seen_at > lately
    )
    return any(tool is None or tool in tools for tools in db.scalars(query))


def has_older_worker(
    db: Connection, task_queue: str | None = None, within: timedelta = _TOOL_KNOWN_FOR
) -> bool:
    """Of 0.1.0, on this task queue or else on any."""
    older = agents.c.definitions.is_(None) & (agents.c.seen_at > func.now() - within)
    if task_queue is not None:
        older &= agents.c.task_queue == task_queue
    return db.execute(select(agents.c.name).where(older).limit(1)).first() is not None


def tools_by_agent(db: Connection) -> dict[str, set[str]]:
    """Of every version that was ever served, on any task queue."""
    found: dict[str, set[str]] = {}
    for row in db.execute(select(agents.c.name, agents.c.tools).distinct()):
        found.setdefault(row.name, set()).update(row.tools)
    return found
