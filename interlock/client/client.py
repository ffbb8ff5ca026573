"""Starting runs, talking to them and reading them."""

import asyncio
import math
import uuid
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError
from temporalio.client import Client as Temporal

from interlock.client.approvals import Approvals
from interlock.client.audit import Audit
from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.client.dlq import DeadLetters
from interlock.client.feeds import Feeds
from interlock.client.given import as_period
from interlock.client.replay import Replayed, replay_live
from interlock.client.starting import Who, begin, start_of
from interlock.client.stats import Stats
from interlock.client.waiting import admitted, at_rest
from interlock.core.checks import Check
from interlock.core.errors import (
    IdInUse,
    Invalid,
    NoSuchRun,
    Refused,
    RunFailed,
    RunParked,
)
from interlock.core.machine import ENDED, Phase
from interlock.core.payloads import (
    Fork,
    Message,
    Signal,
    Start,
)
from interlock.core.policy import Duration
from interlock.core.text import in_words, problems
from interlock.journal import feed, forks, messages, recorded, registry, views
from interlock.journal.chunks import Chunk
from interlock.journal.database import NoJournal
from interlock.journal.feed import Update
from interlock.journal.registry import AgentInfo
from interlock.journal.run import Run
from interlock.journal.views import Backtest, Event, RunInfo
from interlock.settings import Servers, Settings, find_servers, read_settings

if TYPE_CHECKING:
    from interlock.agents.agent import Agent


class Client:
    """Made by `await Client.connect()`. Use it in `async with`, or call `aclose()`."""

    def __init__(
        self, servers: Servers, settings: Settings, temporal: Temporal | None, exits: AsyncExitStack
    ) -> None:
        connection = Connection(servers, settings.pool_size, temporal)
        exits.push_async_callback(connection.journal.close)
        self.task_queue = settings.task_queue
        self.approvals = Approvals(connection)
        self.audit = Audit(connection, self.task_queue)
        self.stats = Stats(connection)
        self.dlq = DeadLetters(connection)
        self._connection = connection
        self._journal = connection.journal
        self._exits = exits
        self._feeds = Feeds(connection.journal)

    @classmethod
    async def connect(
        cls,
        temporal: Temporal | None = None,
        *,
        database_url: str | None = None,
        task_queue: str | None = None,
    ) -> Self:
        """Whatever is not given comes from the environment, or from the embedded stack."""
        settings = read_settings(database_url=database_url, task_queue=task_queue)
        async with AsyncExitStack() as exits:
            servers = await find_servers(settings, exits)
            return cls(servers, settings, temporal, exits.pop_all())

    async def aclose(self) -> None:
        await self._exits.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def run(
        self, agent: str, input: Any, *, id: str | None = None, principal: Who = None
    ) -> Any:
        """Start a run and return its `result`."""
        return await self.result(await self.start(agent, input, id=id, principal=principal))

    async def start(
        self, agent: str, input: Any, *, id: str | None = None, principal: Who = None
    ) -> str:
        """Return the run's id. With the same id and arguments it is safe to call again."""
        return await begin(self._connection, self.task_queue, start_of(agent, input, principal), id)

    async def fork(self, run_id: str, step: int, *, id: str | None = None) -> str:
        """Start a run with another's turns before that step, on today's agent. Return its id."""
        try:
            fork = Fork(run=run_id, step=step)
        except ValidationError as error:
            raise Invalid(f"The run cannot be forked. {in_words(problems(error))}.") from None
        source, _ = await self._journal.transact(partial(forks.source, fork=fork))
        start = Start(agent=source.workflow_name, input=None, fork=fork)
        return await begin(self._connection, self.task_queue, start, id)

    async def wait(self, run_id: str) -> RunInfo:
        """Wait until the run has ended, is parked, needs approval or has answered every message."""
        return await at_rest(self._connection, run_id, Phase.DEAD_LETTERED, Phase.AWAITING_APPROVAL)

    async def result(self, run_id: str) -> Any:
        """Wait, also through approvals, for the output or a conversation's latest reply.

        Raises RunParked or RunFailed.
        """
        info = await at_rest(self._connection, run_id, Phase.DEAD_LETTERED)
        if info.failure:
            raise RunFailed(run_id, info.failure.type, info.failure.message)
        if info.reason:
            raise RunParked(run_id, info.reason)
        return info.output

    async def send(self, run_id: str, text: str, *, id: str | None = None) -> None:
        """Queue a message, once for each `id`. Raises Refused if the run cannot take it."""
        try:
            message = Message(id=uuid.uuid4().hex if id is None else id, text=text)
        except ValidationError as error:
            raise Invalid(f"The message is invalid. {in_words(problems(error))}.") from None

        def store(run: Run) -> None:
            known = messages.find(run, message.id)
            if known and known.text != text:
                raise IdInUse(f"The id {message.id} belongs to another message. Use a new id.")
            if why := known.refusal if known else messages.refusal(run, text):
                raise Refused(f"Run {run_id} cannot take the message: {why}.")
            if not known:
                messages.add(run, message.id, text)
                run.set(wake_at=run.now)

        await admitted(self._connection, run_id)
        await self._journal.update(run_id, store)
        await self._connection.nudge(run_id, Signal.MESSAGE, {"id": message.id, "text": text})

    async def close(self, run_id: str) -> None:
        """End a conversation, once it has answered the messages that wait."""

        def store(run: Run) -> None:
            if not run.state.terms.conversational:
                raise Refused(f"Run {run_id} is not a conversation. To stop it, cancel it.")
            messages.close(run)
            run.set(wake_at=run.now)

        await admitted(self._connection, run_id)
        await self._journal.update(run_id, store)
        await self._connection.nudge(run_id, Signal.CLOSE)

    async def cancel(self, run_id: str) -> None:
        """Ask a run to stop. It starts nothing new, and waits for a write in flight."""
        with suppress(NoSuchRun, NoJournal):
            if (phase := (await self.show(run_id)).phase) in ENDED:
                raise Refused(f"Run {run_id} is {phase} already.")
        try:
            async with self._connection.temporal() as temporal:
                await temporal.get_workflow_handle(run_id).cancel(rpc_timeout=RPC_TIMEOUT)
        except NotInTemporal:
            raise NoSuchRun(run_id) from None

    async def show(self, run_id: str, *, masked: bool = False) -> RunInfo:
        """`masked` hides the output's sensitive values, as the run's events do."""
        return await self._journal.transact(partial(views.run, run_id=run_id, masked=masked))

    async def agents(self) -> list[AgentInfo]:
        """Those that workers of the task queue have registered, by name."""
        return await self._journal.transact(lambda db: registry.list_agents(db, self.task_queue))

    async def runs(
        self,
        *,
        agent: str | None = None,
        phase: str | None = None,
        tenant: str | None = None,
        prefix: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        after: str | None = None,
        limit: int = 50,
    ) -> list[RunInfo]:
        """Newest first. `prefix` is of the id, and `after` the last id of the page before."""
        if phase is not None and phase not in list(Phase):
            raise Invalid(f"There is no phase {phase!r}. The phases are: {', '.join(Phase)}.")
        query = partial(views.list_runs, agent=agent, phase=phase, tenant=tenant, prefix=prefix)
        return await self._journal.transact(
            partial(query, since=since, until=until, after=after, limit=limit)
        )

    async def events(self, run_id: str, *, after: int = 0, limit: int | None = None) -> list[Event]:
        """The run's audit trail, from the event after number `after`."""
        return await self._journal.transact(lambda db: views.list_events(db, run_id, after, limit))

    async def cursor(self) -> str:
        """The present place in the feed of all runs."""
        return str(await self._journal.transact(feed.present))

    async def watch(
        self,
        run_id: str | None = None,
        *,
        agent: str | None = None,
        tenant: str | None = None,
        cursor: str | None = None,
    ) -> AsyncIterator[Update]:
        """Events as they commit: of one run from its start to its end, or of all from now on.

        With the `cursor` of an update, it resumes after that update.
        """
        if run_id is not None:
            await admitted(self._connection, run_id)
        polls = self._feeds.events(
            run_id, agent=agent, tenant=tenant, cursor=cursor, patience=math.inf
        )
        async with aclosing(polls):
            async for updates, _ in polls:
                for update in updates:
                    yield update

    async def stream(self, run_id: str, *, cursor: str | None = None) -> AsyncIterator[Chunk]:
        """The text of an agent with `stream=True` as it is written, until the run ends.

        With the `cursor` of a chunk, it resumes after that chunk.
        """
        await admitted(self._connection, run_id)
        async with aclosing(self._feeds.text(run_id, cursor=cursor, patience=math.inf)) as polls:
            async for found, _ in polls:
                for chunk in found:
                    yield chunk

    async def replay(self, run_ids: Iterable[str] = (), *, limit: int = 100) -> list[Replayed]:
        """Replay these runs on the installed code, or else the task queue's latest."""
        async with self._connection.temporal() as temporal:
            return await replay_live(temporal, self.task_queue, list(run_ids), limit)

    async def backtest(
        self,
        agents: Sequence["Agent"],
        *,
        run_ids: Iterable[str] = (),
        period: Duration | None = None,
        limit: int = 1000,
    ) -> Backtest:
        """Run these agents' guardrails over the given runs, or else over their latest."""
        from interlock.agents.agent import family
        from interlock.client.backtest import backtest  # imports the model layer

        agents = list(family(agents).values())
        names = [agent.name for agent in agents]
        since = None if period is None else datetime.now(UTC) - as_period(period, "period")
        ids = list(dict.fromkeys(run_ids)) or await self._journal.transact(
            lambda db: recorded.latest_runs(db, names, since, limit)
        )
        return await backtest(self._journal, agents, ids)

    async def migrate(self) -> tuple[str | None, str]:
        """Bring the journal's schema up to date. Return its revision before and after."""
        from interlock.journal.migrate import migrate  # Alembic would slow every command

        return await asyncio.to_thread(migrate, self._connection.servers.database_url)

    async def has_worker(self) -> bool:
        """Whether Temporal has lately seen a worker on the task queue."""
        return bool(await self._connection.pollers(self.task_queue))

    async def doctor(self, agents: Sequence["Agent"] = ()) -> list[Check]:
        """Check Temporal, the journal, the workers and the models of these agents."""
        from interlock.client.doctor import examine  # imports Alembic

        return await examine(self._connection, self.task_queue, agents)
