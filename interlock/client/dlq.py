"""`client.dlq`: reading dead letters and deciding on them."""

import asyncio
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any, TypedDict, Unpack

from interlock.client.connection import Connection
from interlock.client.given import as_json, who
from interlock.core.errors import Invalid, NotFound, Refused
from interlock.core.machine import Reason
from interlock.core.payloads import Signal
from interlock.core.policy import is_amount
from interlock.journal import decisions, views
from interlock.journal.decisions import Decision
from interlock.journal.run import Run
from interlock.journal.views import CauseCount, DeadLetter


class Signed(TypedDict, total=False):
    by: str | None  # the user's login name, if not given
    why: str
    letter: int | None  # refuse unless this letter is still open


class _RehearsalOver(Exception):
    """Rolls back a dry run."""


class DeadLetters:
    """Each action raises Refused, and changes nothing, if it is unsafe or comes second."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._journal = connection.journal

    async def show(self, run_id: str) -> DeadLetter:
        """The letter that the run waits on, or else its latest."""
        letters = await self._of(run_id)
        if not letters:
            phase = (await self._journal.transact(partial(views.run, run_id=run_id))).phase
            raise NotFound(f"Run {run_id} has no dead letter: it is {phase}.")
        return letters[-1]

    async def retry(
        self,
        run_id: str,
        *,
        max_steps: int | None = None,
        top_up: float | Decimal | None = None,
        **audit: Unpack[Signed],
    ) -> None:
        """Resume at the failed step, with the same key and fresh attempts.

        `top_up` raises the budget that parked the run, in the measure that ran out.
        """
        if top_up is not None and not (is_amount(top_up) and top_up):
            raise Invalid("A top-up is a number above zero.")
        amount = None if top_up is None else Decimal(str(top_up))
        await self._act(run_id, partial(decisions.retry, max_steps=max_steps, top_up=amount), audit)

    async def edit(self, run_id: str, arguments: dict[str, Any], **audit: Unpack[Signed]) -> None:
        """Replace the call's arguments. It is a new call, and passes the guardrails."""
        if not isinstance(arguments, dict):
            raise Invalid("The arguments must be a JSON object.")
        edited = as_json(arguments, "arguments")
        await self._act(run_id, partial(decisions.edit, arguments=edited), audit)

    async def resolve(self, run_id: str, result: Any, **audit: Unpack[Signed]) -> None:
        """State that the call was applied, with this result."""
        await self._act(run_id, partial(decisions.resolve, result=as_json(result, "result")), audit)

    async def not_applied(self, run_id: str, **audit: Unpack[Signed]) -> None:
        """State that the write was not applied and never will be. A parked run sends it again."""
        await self._act(run_id, decisions.not_applied, audit)

    async def skip(self, run_id: str, **audit: Unpack[Signed]) -> None:
        """Go on without the call, and tell the model so. It also closes an alarm."""
        await self._act(run_id, decisions.skip, audit)

    async def abort(self, run_id: str, **audit: Unpack[Signed]) -> None:
        """End the run as failed."""
        await self._act(run_id, decisions.abort, audit)

    async def retry_all(
        self,
        *,
        agent: str | None = None,
        tool: str | None = None,
        cause: str | None = None,
        tenant: str | None = None,
        after: int | None = None,
        limit: int | None = None,
        per_second: float = 5,
        dry_run: bool = False,
        by: str | None = None,
        why: str = "",
    ) -> list[tuple[DeadLetter, Refused | None]]:
        """Retry every matching letter, at a pace. Return each, with its refusal if it had one."""
        if not per_second > 0:
            raise Invalid("The pace must be above zero.")

        def rehearse(run: Run, decision: Decision) -> None:
            decisions.retry(run, decision)
            raise _RehearsalOver

        outcomes: list[tuple[DeadLetter, Refused | None]] = []
        pause = 0.0
        for letter in await self.list(
            agent=agent, tool=tool, cause=cause, tenant=tenant, after=after, limit=limit
        ):
            await asyncio.sleep(pause)
            action, pause = rehearse if dry_run else decisions.retry, 0
            try:
                await self._act(letter.run_id, action, Signed(by=by, why=why, letter=letter.id))
            except Refused as refusal:
                outcomes.append((letter, refusal))
                continue
            except _RehearsalOver:
                pass
            else:
                pause = 1 / per_second
            outcomes.append((letter, None))
        return outcomes

    async def causes(
        self, *, agent: str | None = None, tenant: str | None = None, limit: int | None = None
    ) -> list[CauseCount]:
        """Open letters, counted by cause. The most common comes first."""
        return await self._journal.transact(lambda db: views.count_causes(db, agent, tenant, limit))

    async def _of(self, run_id: str) -> list[DeadLetter]:
        """The run's letters, with the most pressing last."""
        query = partial(views.list_dead_letters, run_id=run_id, resolved=True)
        return sorted(
            await self._journal.transact(query),
            key=lambda each: (not each.resolved_at, each.reason != Reason.DUPLICATE_EFFECT),
        )

    async def _act(
        self, run_id: str, action: Callable[[Run, Decision], None], audit: Signed
    ) -> None:
        # Bound to the letter that is open now, not to one that is written while we wait our turn.
        letter = audit.get("letter") or (await self.show(run_id)).id
        decision = Decision(who(audit.get("by")), audit.get("why", ""), letter)
        await self._journal.update(run_id, lambda run: action(run, decision))
        await self._connection.nudge(run_id, Signal.WAKE)

    # Last, because from here on `list` means this method.
    async def list(
        self,
        *,
        agent: str | None = None,
        tool: str | None = None,
        cause: str | None = None,
        tenant: str | None = None,
        after: int | None = None,
        limit: int | None = None,
    ) -> list[DeadLetter]:
        """Open letters, oldest first, from the id `after`. `cause` is a cause or a reason."""
        query = partial(views.list_dead_letters, agent=agent, tool=tool, cause=cause)
        return await self._journal.transact(partial(query, tenant=tenant, after=after, limit=limit))
