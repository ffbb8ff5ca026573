"""A pause: which tool calls it stops, who asked for it, and what it found under way."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel


@dataclass(frozen=True)
class Scope:
    """None is any. A call is covered if it matches all of these."""

    agent: str | None = None
    tool: str | None = None
    tenant: str | None = None
    writes: bool = False

    def __str__(self) -> str:
        parts = (("of", self.tool), ("by agent", self.agent), ("for tenant", self.tenant))
        named = [f"{word} {value!r}" for word, value in parts if value is not None]
        return " ".join(["all writes" if self.writes else "all tool calls", *named])


class Pause(BaseModel):
    """A pause of tool calls. An `agent`, `tool` or `tenant` that is `None` matches all."""

    id: int
    agent: str | None
    tool: str | None
    tenant: str | None
    writes: bool  # whether it stops only writes
    by: str
    why: str
    paused_at: datetime
    resumed_at: datetime | None
    resumed_by: str | None
    resumed_why: str | None
    waiting: int  # how many runs wait because of it

    @property
    def scope(self) -> Scope:
        return Scope(self.agent, self.tool, self.tenant, self.writes)


class WriteInFlight(BaseModel):
    """A write that had begun before a pause."""

    run_id: str
    tool: str
    key: str
    status: str  # what has become of it, as in `Write`


class Paused(BaseModel):
    """A new pause, and the writes that had already begun."""

    pause: Pause
    in_flight: list[WriteInFlight]
    warnings: list[str]


class Resumed(BaseModel):
    """A pause that was lifted. Its runs go on, unless one that is `still_in_force` covers them."""

    pause: Pause
    still_in_force: list[Pause]
