"""`ToolContext`: what a tool or a hook may know about its run."""

import hashlib
import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from interlock.agents.tools.tool import Tool
from interlock.contracts.attachments import Attachment, in_reach, reaching
from interlock.contracts.keys import canonical, encode
from interlock.contracts.payloads import Principal
from interlock.contracts.transcript import VerifiedResult
from interlock.core.policy import Duration, seconds
from interlock.text import as_text

R = TypeVar("R")


@dataclass(frozen=True, kw_only=True)
class ToolContext:
    """What a tool or a hook knows about its call and its run. Take it as the parameter `ctx`."""

    # The call's key in 64 hex digits, which is the same on every attempt and after an operator's
    # retry. It is made from the journal's installation, the run's id, the call's place in the run,
    # the tool and its arguments.
    idempotency_key: str
    workflow_id: str  # the run's id
    # The number of this attempt at the call: 1, 2, 3 and so on, also across an operator's retries.
    # In hooks it is 1.
    attempt: int
    principal: Principal  # on whose behalf the run acts. Its fields are empty if none was given
    deps: Any = field(repr=False)  # what the agent's `deps` function returned
    # What the agent's `credentials` function returned for this attempt. Guards get `None`.
    credentials: Any = field(default=None, repr=False)
    session: str | None = None  # the name of its session, if the call came through a gateway
    dry_run: bool = False  # whether the run is a dry run, whose writes are not sent
    # In a `reconcile` hook, the reference that the tool gave to `Pending`, or else `None`.
    reference: str | None = None
    # All the files that the run holds.
    attachments: Sequence[Attachment] = field(default_factory=in_reach)
    _input: Callable[[], Any] = field(repr=False)
    _said: Callable[[], Sequence[Any]] = field(repr=False)
    _facts: Sequence[VerifiedResult] = field(repr=False)
    _now: datetime = field(repr=False)
    _scope: str = field(repr=False)  # the run or the session whose quotas count
    _proposed_at: datetime | None = field(default=None, repr=False)
    _writes: bool = field(default=True, repr=False)  # as the call was frozen
    _servers: Mapping[Any, Any] = field(default_factory=dict, repr=False)  # the principal's own
    _further_keys: set[str] = field(default_factory=set, repr=False)  # the names asked for
    # The tools and arguments whose results were looked for.
    _asked_for: list[tuple[str, dict[str, Any]]] = field(default_factory=list, repr=False)

    @property
    def now(self) -> datetime:
        """The time by the journal's clock, which all workers share and which a test can move.

        In an evaluation, it is the time of the recorded run.
        """
        return self._now

    @property
    def proposed_at(self) -> datetime:
        """When the model proposed the call. It is the same each time that the call is checked."""
        return self._proposed_at or self._now

    @property
    def idempotency_uuid(self) -> str:
        """The call's key as a version 4 UUID, for a target that takes at most 36 characters."""
        return _uuid(self.idempotency_key)

    def key_for(self, name: str) -> str:
        """Return another UUID for each `name`, for a call that makes several requests.

        Like the call's own key, it is the same on every attempt.
        """
        if not isinstance(name, str) or not name:
            raise TypeError('key_for takes a name for the request, as in ctx.key_for("fee").')
        self._further_keys.add(name)
        return _uuid(self.idempotency_key, name)

    @cached_property
    def input(self) -> Any:
        """The run's input, as the agent's `input_type`."""
        with reaching(self.attachments):  # a thread of the tool's own has none in reach
            return self._input()

    @property
    def messages(self) -> list[str]:
        """What the user has said, beginning with the input as text."""
        return [as_text(each) for each in self._said()]

    def results(
        self, tool: Tool[..., R], /, *, max_age: Duration | None = None, **arguments: Any
    ) -> list[R]:
        """Return this run's verified results of `tool`, oldest first.

        Only calls that had the given `arguments` count. With `max_age`, older results are left out.
        """
        # By source, because a suppressed repeat is not a second result.
        found = {fact.source: fact for fact in self._matching(tool, max_age, arguments)}
        return [self._typed(tool, fact) for fact in found.values()]

    def last(
        self, tool: Tool[..., R], /, *, max_age: Duration | None = None, **arguments: Any
    ) -> R | None:
        """Return the latest of what `results` would return, or `None` if there is nothing."""
        facts = self._matching(tool, max_age, arguments)
        return self._typed(tool, facts[-1]) if facts else None

    def _matching(
        self, tool: Tool[..., Any], max_age: Duration | None, arguments: dict[str, Any]
    ) -> list[VerifiedResult]:
        if unknown := arguments.keys() - set(tool.parameters):
            raise TypeError(f"{tool.name} has no argument {min(unknown)!r}")
        self._asked_for.append((tool.name, wanted := canonical(arguments)))
        return [
            fact
            for fact in self._facts
            if fact.tool == tool.name
            and (max_age is None or (self._now - fact.at).total_seconds() <= seconds(max_age))
            and wanted.items() <= json.loads(fact.arguments).items()
        ]

    def _typed(self, tool: Tool[..., R], fact: VerifiedResult) -> R:
        with reaching(self.attachments):
            result: R = tool.load_result(fact.stored)
        return result


def _uuid(*parts: str) -> str:
    # Targets hold these, so never change the encoding. Some of them accept only version 4.
    digest = hashlib.sha256(encode(["interlock", 1, "uuid", *parts]).encode()).digest()
    return str(uuid.UUID(bytes=digest[:16], version=4))
