"""`client.dlq`: reading dead letters and deciding on them."""

import asyncio
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import partial
from typing import Any, TypedDict, Unpack

from interlock.client import deciding
from interlock.client.attachments import uploaded_result
from interlock.client.connection import Connection
from interlock.client.given import as_json, who
from interlock.client.outcomes import once_still
from interlock.contracts.machine import ALARMS
from interlock.core.policy import Duration, is_amount
from interlock.errors import Invalid, NotFound, Refused
from interlock.journal.queries import views
from interlock.journal.queries.letters import (
    CauseCount,
    DeadLetter,
    count_causes,
    list_dead_letters,
)
from interlock.journal.queries.outcomes import LetterOutcome, of_letters
from interlock.journal.stores import undo_rows
from interlock.journal.stores.reviews import Change
from interlock.journal.tables import Connection as Database
from interlock.journal.transaction import RunTransaction
from interlock.runs import redrives
from interlock.runs.redrives import Decision
from interlock.text import clean

_NOTHING = Decimal(0)


class Signed(TypedDict, total=False):
    by: str | None  # the user's login name, if not given
    why: str
    letter: int | None  # refuse unless this letter is still open


class _RehearsalOver(Exception):
    """Rolls back a dry run."""


class DeadLetters:
    """The dead letters of all runs. A dead letter records why a run is parked.

    An action raises `Refused`, and changes nothing, if it is unsafe or if someone else has decided
    first. If you give it a dead letter's id as `letter`, it is also refused unless that one is
    still open.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._journal = connection.journal

    async def show(self, run_id: str, *, full: bool = False) -> DeadLetter:
        """Return the dead letter that the run waits on, or else its latest one.

        With `full`, long values are not cut.
        """
        letters = await self._of(run_id, full)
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
        """Resume the run at the failed step, with the same idempotency key and fresh attempts.

        `max_steps` raises the run's limit on steps. `top_up` adds to the budget that parked the
        run, in whichever of tokens, money and seconds ran out.
        """
        amount = _amount(top_up)
        await self._act(run_id, partial(redrives.retry, max_steps=max_steps, top_up=amount), audit)

    async def edit(self, run_id: str, arguments: dict[str, Any], **audit: Unpack[Signed]) -> None:
        """Replace all of the call's arguments and resume. The guardrail checks it as a new call."""
        if not isinstance(arguments, dict):
            raise Invalid("The arguments must be a JSON object.")
        edited = as_json(arguments, "arguments")
        await self._act(run_id, partial(redrives.edit, arguments=edited), audit)

    async def resolve(self, run_id: str, result: Any, **audit: Unpack[Signed]) -> None:
        """State that the write was applied, with this result."""
        given = await uploaded_result(self._connection, result)
        await self._act(run_id, partial(redrives.resolve, result=given), audit)

    async def not_applied(self, run_id: str, **audit: Unpack[Signed]) -> None:
        """State that the write was not applied and never will be. A parked run sends it again."""
        await self._act(run_id, redrives.not_applied, audit)

    async def skip(self, run_id: str, **audit: Unpack[Signed]) -> None:
        """Go on without the call, and tell the model so. This also closes an alarm."""
        await self._act(run_id, redrives.skip, audit)

    async def abort(self, run_id: str, *, undo: bool = False, **audit: Unpack[Signed]) -> None:
        """End the run as failed. With `undo`, its writes are then undone."""
        await self._act(run_id, partial(redrives.abort, and_undo=undo), audit)

    async def retry_all(
        self,
        *,
        agent: str | None = None,
        tool: str | None = None,
        cause: str | None = None,
        tenant: str | None = None,
        after: int | None = None,
        limit: int | None = None,
        letters: Collection[int] | None = None,
        max_steps: int | None = None,
        top_up: float | Decimal | None = None,
        per_second: float = 5,
        dry_run: bool = False,
        by: str | None = None,
        why: str = "",
    ) -> list[tuple[DeadLetter, Refused | None]]:
        """Retry every dead letter that matches, at a rate of `per_second`.

        It returns each dead letter, with its refusal if it had one. One that somebody else has
        retried meanwhile counts as retried. With `dry_run`, nothing changes.

        `top_up` is added once to each budget that ran out, however many runs share it. `max_steps`
        applies to the runs that have used up their steps.
        """
        if not per_second > 0:
            raise Invalid("The number of retries per second must be above zero.")
        amount = _amount(top_up)
        if amount and after and letters is None:
            raise Invalid("A top-up was added with the first page. Leave it out of the later ones.")
        query = partial(list_dead_letters, agent=agent, tool=tool, cause=cause, tenant=tenant)
        query = partial(query, ids=letters, resolved=letters is not None, after=after, limit=limit)
        found = await self._journal.transact(query)
        _check_limits(found, amount, max_steps)

        def retry(run: RunTransaction, decision: Decision, **limits: Any) -> None:
            redrives.retry(run, decision, **limits)
            if dry_run:
                raise _RehearsalOver

        outcomes: list[tuple[DeadLetter, Refused | None]] = []
        named = [each.id for each in found] if letters is None else letters
        topped_up, pause = await self._topped_up(named) if amount else set(), 0.0
        for letter in found:
            await asyncio.sleep(pause)
            pause, refused = 0, None
            action = partial(
                retry,
                # Zero, because with none a run's budget would be doubled.
                top_up=_NOTHING
                if letter.budget in topped_up
                else amount
                if letter.budget
                else None,
                max_steps=max_steps if letter.out_of_steps else None,
            )
            try:
                await self._act(letter.run_id, action, Signed(by=by, why=why, letter=letter.id))
            except Refused as refusal:
                # When a breaker closes, Interlock retries its letters too, and may be quicker.
                closed_by = [each.action for each in await self.outcomes([letter.id], wait=0)]
                refused = None if closed_by == ["retry"] else refusal
                topped_up |= await self._topped_up([letter.id]) if amount else set()
            except _RehearsalOver:
                pass
            else:
                topped_up |= {letter.budget} if amount and letter.budget else set()
                pause = 1 / per_second
            outcomes.append((letter, refused))
        return outcomes

    async def outcomes(
        self, letters: Collection[int], *, tenant: str | None = None, wait: Duration = 5
    ) -> list[LetterOutcome]:
        """Return what became of the calls and the runs of these dead letters.

        If the runs are still working, this first waits for up to `wait`.
        """
        return await once_still(
            self._connection, partial(of_letters, ids=letters, tenant=tenant), wait
        )

    async def causes(
        self,
        *,
        agent: str | None = None,
        cause: str | None = None,
        tenant: str | None = None,
        limit: int | None = None,
        examples: int = 0,
    ) -> list[CauseCount]:
        """Count the open dead letters by cause, with the most common cause first.

        `examples` is how many of the oldest dead letters to include for each cause.
        """
        query = partial(count_causes, agent=agent, cause=cause, tenant=tenant)
        return await self._journal.transact(partial(query, limit=limit, examples=examples))

    async def _topped_up(self, letters: Collection[int]) -> set[str | None]:
        """The budgets that a decision on one of these letters has raised."""
        query = partial(list_dead_letters, ids=letters, topped_up=True)
        return {each.budget for each in await self._journal.transact(query)}

    async def _of(self, run_id: str, full: bool) -> list[DeadLetter]:
        """The letters of the run and of its open undo, with the most pressing last."""

        def read(db: Database) -> list[DeadLetter]:
            ids = [id for id in (undo_rows.open_for(db, clean(run_id)), run_id) if id]
            of_run = partial(list_dead_letters, db, resolved=True, full=full)
            return [letter for id in ids for letter in of_run(run_id=id)]

        letters = await self._journal.transact(read)
        return sorted(
            letters, key=lambda x: (not x.resolved_at, x.run_id == run_id, x.reason not in ALARMS)
        )

    async def _act(
        self,
        run_id: str,
        action: Callable[[RunTransaction, Decision], Change | None],
        audit: Signed,
    ) -> None:
        # Bound to the letter that is open now, not to one that is written while we wait our turn.
        if not (letter := audit.get("letter")):
            shown = await self.show(run_id)
            run_id, letter = shown.run_id, shown.id
        decision = Decision(who(audit.get("by")), audit.get("why", ""), letter)
        await deciding.decide(self._connection, run_id, lambda run: action(run, decision))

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
        """List the open dead letters, oldest first.

        `cause` may be a cause or a reason. For the next page, give the last id as `after`.
        """
        query = partial(list_dead_letters, agent=agent, tool=tool, cause=cause)
        return await self._journal.transact(partial(query, tenant=tenant, after=after, limit=limit))


def _amount(top_up: float | Decimal | None) -> Decimal | None:
    if top_up is not None and not (is_amount(top_up) and top_up):
        raise Invalid("A top-up must be a number above zero.")
    return None if top_up is None else Decimal(str(top_up))


def _check_limits(letters: list[DeadLetter], top_up: Decimal | None, max_steps: int | None) -> None:
    measures = {each.snapshot["budget"]["measure"] for each in letters if each.budget}
    if top_up is not None and len(measures) > 1:
        raise Refused(
            f"These runs ran out of different things ({' and '.join(sorted(measures))}), so one "
            "top-up cannot apply to all. Retry those of one agent or cause at a time."
        )
    if letters and top_up is not None and not measures:
        raise Refused("None of these runs is parked for a budget, so there is nothing to top up.")
    if letters and max_steps is not None and not any(each.out_of_steps for each in letters):
        raise Refused("None of these runs has used up its steps, so there is no limit to raise.")
