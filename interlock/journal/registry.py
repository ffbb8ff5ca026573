"""Which agents the workers of a task queue serve, so that an old worker defers to a new one."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from pydantic import BaseModel
from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.journal.tables import agents, installation

# An agent outlasts a restart of its workers. A tool that a deploy removed is missed sooner.
_AGENT_KNOWN_FOR = timedelta(minutes=5)
_TOOL_KNOWN_FOR = timedelta(seconds=10)


class AgentInfo(BaseModel):
    """An agent as its latest worker registered it."""

    name: str
    version: str
    tools: list[str]
    seen_at: datetime
    served: bool  # by a worker in the last minutes


def installation_id(db: Connection) -> str:
    return str(db.scalar(select(installation.c.id)))


def register(db: Connection, task_queue: str, served: Iterable[tuple[str, str, list[str]]]) -> None:
    """Say that these agents, as name, version and tools, are served right now."""
    for name, version, tools in sorted(served):
        row = insert(agents).values(
            task_queue=task_queue, name=name, version=version, tools=tools, seen_at=func.now()
        )
        db.execute(
            row.on_conflict_do_update(
                index_elements=["task_queue", "name", "version"], set_={"seen_at": func.now()}
            )
        )


def list_agents(
    db: Connection, task_queue: str, within: timedelta = _AGENT_KNOWN_FOR
) -> list[AgentInfo]:
    query = (
        select(agents, (agents.c.seen_at > func.now() - within).label("served"))
        .where(agents.c.task_queue == task_queue)
        .order_by(agents.c.name, agents.c.seen_at)
    )
    return list({row.name: AgentInfo(**row._asdict()) for row in db.execute(query)}.values())


def served(db: Connection, task_queue: str, agent: str, tool: str | None = None) -> bool:
    lately = func.now() - (_AGENT_KNOWN_FOR if tool is None else _TOOL_KNOWN_FOR)
    query = select(agents.c.tools).where(
        agents.c.task_queue == task_queue, agents.c.name == agent, agents.c.seen_at > lately
    )
    return any(tool is None or tool in tools for tools in db.scalars(query))
