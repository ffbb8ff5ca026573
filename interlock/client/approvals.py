"""`client.approvals`: one inbox across runs."""

from collections.abc import Collection
from functools import partial
from typing import Any

from interlock.client import deciding
from interlock.client.connection import Connection
from interlock.client.given import Who, as_json, as_principal, who
from interlock.client.outcomes import once_still
from interlock.contracts import votes
from interlock.contracts.folding import is_blank
from interlock.contracts.verdicts import ApprovalRow, Question
from interlock.core.policy import Duration
from interlock.errors import Invalid
from interlock.journal.queries import outcomes
from interlock.journal.queries.approvals import Approval, Need, list_approvals
from interlock.journal.queries.outcomes import ActionOutcome
from interlock.journal.stores import approval_rows
from interlock.journal.stores.reviews import Change
from interlock.journal.tables import Connection as Database
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, transitions
from interlock.text import clean


class Approvals:
    """The approvals of all runs.

    A decision raises `Refused`, and changes nothing, if it comes second or too late. `roles` are
    the roles that the person who decides has.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._journal = connection.journal

    async def show(self, id: str, *, tenant: str | None = None) -> Approval:
        """Return one approval, whether it waits or was decided."""
        query = partial(list_approvals, id=id, tenant=tenant, earlier=True)
        for found in await self._journal.snapshot(query):
            return found
        raise approval_rows.NoSuchApproval(id)

    async def approve(
        self,
        id: str,
        *,
        arguments: dict[str, Any] | None = None,
        by: str | None = None,
        roles: Collection[str] = (),
        why: str = "",
    ) -> list[Need] | None:
        """Vote for the call, and return what it still needs, or `None` if it is now approved.

        `arguments` holds any arguments to change. If a worker is up and the guardrail would stop
        the changed call, the vote is refused and the call still waits. The guardrail checks an
        approved call again before it runs.
        """
        if not isinstance(arguments, dict | None):
            raise Invalid("The arguments must be a JSON object.")
        person, changes = _person(by, why, roles), as_json(arguments or {}, "arguments")
        after: list[ApprovalRow] = []
        requesters: list[str] = []

        def vote(run: RunTransaction) -> Change | None:
            change = approvals.approve(run, id, person, changes)
            after[:], requesters[:] = approval_rows.of(run, id=id), approvals.requesters(run)
            return change

        raised = await self._decide(id, vote)
        return Need.of(*votes.outstanding(after[0], raised, requesters)) or None

    async def deny(
        self, id: str, *, by: str | None = None, roles: Collection[str] = (), why: str = ""
    ) -> None:
        """Stop the call for the rest of its run, whoever voted for it. The model is told `why`."""
        await self._decide(id, partial(approvals.deny, id=id, person=_person(by, why, roles)))

    async def confirm(self, id: str, *, principal: Who = None) -> None:
        """Say that the run's own user has confirmed the call, as a guard's `confirm` asked.

        It raises `NotFound` unless `principal` has the id and the tenant of the run's principal.
        """
        user = partial(approvals.user, id=id, principal=as_principal(principal), why="")
        await self._decide(id, lambda run: approvals.approve(run, id, user(run), {}))

    async def decline(self, id: str, *, principal: Who = None, why: str = "") -> None:
        """Say that the run's own user has declined the call. The model is told `why`."""
        user = partial(approvals.user, id=id, principal=as_principal(principal), why=why)
        await self._decide(id, lambda run: approvals.deny(run, id, user(run)))

    async def outcome(self, id: str, *, wait: Duration = 5) -> ActionOutcome:
        """Return what became of the call, after waiting up to `wait` for it to run or stop."""

        def read(db: Database) -> list[ActionOutcome]:
            return [*outcomes.of_approvals(db, [clean(id)]).values()]

        for found in await once_still(self._connection, read, wait):
            return found
        raise approval_rows.NoSuchApproval(id)

    async def _decide(self, id: str, action: deciding.Action) -> list[Question]:
        def decide(run: RunTransaction) -> Change | None:
            change = action(run)
            if transitions.follow_approval(run):
                run.set(wake_at=run.now)
            return change

        run_id = await self._journal.transact(partial(approval_rows.run_of, id=id))
        return await deciding.decide(self._connection, run_id, decide)

    # Last, because from here on `list` means this method.
    async def list(
        self,
        *,
        agent: str | None = None,
        run_id: str | None = None,
        tenant: str | None = None,
        decided: bool = False,
        earlier: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> list[Approval]:
        """List the approvals that wait, oldest first.

        One that only asks a user to confirm is listed only if you give its `run_id`.

        With `decided`, list those that were decided, latest first. With `earlier`, each also has
        its run's earlier decisions and writes. For the next page, give the last id as `after`.
        """
        query = partial(list_approvals, agent=agent, run_id=run_id, tenant=tenant)
        return await self._journal.snapshot(
            partial(query, decided=decided, earlier=earlier, after=after, limit=limit)
        )


def _person(by: str | None, why: str, roles: Collection[str]) -> approvals.Person:
    if isinstance(roles, str) or not isinstance(roles, Collection):
        raise Invalid('`roles` must be a list, such as ["finance"].')
    if not all(map(votes.is_role, roles)):
        raise Invalid(f"A role must be {votes.A_ROLE}.")
    if is_blank(name := who(by)):
        raise Invalid("The name is blank. Say who you are, with --by.")
    return approvals.Person(name, why, tuple(dict.fromkeys(roles)))
