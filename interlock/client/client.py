"""Starting runs, talking to them and reading them."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError
from temporalio.client import Client as Temporal

from interlock.client import (
    cancelling,
    conversations,
    erasing,
    gateways,
    pausing,
    rollouts,
    status,
    undoing,
)
from interlock.client.approvals import Approvals
from interlock.client.attachments import Attachments
from interlock.client.audit import Audit
from interlock.client.calls import Calls
from interlock.client.connection import Connection
from interlock.client.conversations import WRITES_END_IN
from interlock.client.dlq import DeadLetters
from interlock.client.effects import Effects
from interlock.client.feeds import Feeds
from interlock.client.given import Who, as_period, who
from interlock.client.outcomes import once_still
from interlock.client.replay import Replayed, replay_live
from interlock.client.starting import begin, start_of
from interlock.client.stats import Stats
from interlock.client.status import Status
from interlock.client.turns import Turns
from interlock.client.waiting import admitted, at_rest
from interlock.contracts.attachments import Attachment
from interlock.contracts.conversation import ChatMessage, Frame
from interlock.contracts.events import OperatorAction
from interlock.contracts.gateway import Answer, GatewayTool
from interlock.contracts.machine import Phase
from interlock.contracts.pauses import Pause, Paused, Resumed, Scope
from interlock.contracts.payloads import Fork, Start
from interlock.contracts.rollouts import Rollout
from interlock.core.checks import Check
from interlock.core.policy import Duration
from interlock.errors import Invalid, RunFailed, RunParked
from interlock.journal.erase import Erased, Subject
from interlock.journal.queries import conversation, feed, outcomes, recorded, views
from interlock.journal.queries.feed import Update
from interlock.journal.queries.outcomes import ActionOutcome
from interlock.journal.queries.views import Backtest, Event, RunInfo
from interlock.journal.queries.writes import Write
from interlock.journal.stores import pause_rows, registry, rollout_rows
from interlock.journal.stores.chunks import Chunk
from interlock.journal.stores.registry import AgentInfo, AgentSchemas
from interlock.runs import forks
from interlock.settings import Servers, Settings, find_servers, read_settings
from interlock.text import in_words, problems

if TYPE_CHECKING:
    from interlock.agents.agent import Agent


class Client:
    """Starts, reads and steers runs. It can do all that the command line does to them.

    Make one with `await Client.connect()`. Use it in `async with`, or call `aclose()` when you are
    done.

    Attributes:
        task_queue: The Temporal task queue on which it starts runs.
        approvals: The calls that wait for a person.
        attachments: The files of runs.
        audit: The audit trail.
        calls: The calls that wait for a result.
        dlq: The dead letters of parked runs.
        effects: The writes of all runs.
        stats: Statistics and drift.
    """

    def __init__(
        self, servers: Servers, settings: Settings, temporal: Temporal | None, exits: AsyncExitStack
    ) -> None:
        connection = Connection(servers, settings.pool_size, temporal)
        exits.push_async_callback(connection.journal.close)
        self.task_queue = settings.task_queue
        self.approvals = Approvals(connection)
        self.attachments = Attachments(connection)
        self.audit = Audit(connection, self.task_queue)
        self.calls = Calls(connection)
        self.effects = Effects(connection)
        self.stats = Stats(connection)
        self.dlq = DeadLetters(connection)
        self._connection = connection
        self._journal = connection.journal
        self._exits = exits
        self._feeds = Feeds(connection.journal)
        self._turns = Turns(connection.journal)

    @classmethod
    async def connect(
        cls,
        temporal: Temporal | None = None,
        *,
        database_url: str | None = None,
        task_queue: str | None = None,
    ) -> Self:
        """Return a client. Whatever you do not give comes from the settings.

        `temporal` is a connected Temporal client of your own. If no server is set, the client uses
        the embedded stack of the current folder.
        """
        settings = read_settings(database_url=database_url, task_queue=task_queue)
        async with AsyncExitStack() as exits:
            servers = await find_servers(settings, exits)
            return cls(servers, settings, temporal, exits.pop_all())

    async def aclose(self) -> None:
        """Close the client's connections, as leaving `async with` does."""
        await self._exits.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def run(
        self,
        agent: str,
        input: Any,
        *,
        id: str | None = None,
        principal: Who = None,
        dry_run: bool = False,
        variant: str | None = None,
    ) -> Any:
        """Start a run and return its output. It calls `start` and then `result`."""
        run_id = await self.start(
            agent, input, id=id, principal=principal, dry_run=dry_run, variant=variant
        )
        return await self.result(run_id)

    async def start(
        self,
        agent: str,
        input: Any,
        *,
        id: str | None = None,
        principal: Who = None,
        message_id: str | None = None,
        dry_run: bool = False,
        variant: str | None = None,
    ) -> str:
        """Start a run and return its id, without waiting for the run.

        It is safe to call this again with the same `id` and arguments, because an id never runs
        twice. `principal` says on whose behalf the run acts, as in `{"id": "u7", "tenant": "acme",
        "scopes": ["pay"]}`. `message_id` is the id of the input as a conversation's first message.

        With `dry_run`, the run's writes are checked and recorded, but not sent. `variant` names a
        variant of the agent, or `"default"`, in place of the one that the rollout would choose.
        """
        options = {"message_id": message_id, "dry_run": dry_run, "variant": variant}
        start, files = start_of(agent, input, principal, **options)
        return await begin(self._connection, self.task_queue, start, id, files=files)

    async def call(
        self,
        gateway: str,
        tool: str,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        session: str | None = None,
        request_id: str | None = None,
        principal: Who = None,
        wait: Duration = 30,
    ) -> Answer:
        """Call a tool of a gateway for an outside agent, and return what has become of the call.

        It raises `Unreachable` if Postgres is down, and the call may then have been taken. Ask
        again with the same arguments.

        Args:
            gateway: The gateway's name.
            tool: The tool's name.
            arguments: The tool's arguments, or their JSON as a model wrote it.
            session: The name of the conversation or the task that the call belongs to. With none,
                a principal's calls share one session until it has been idle for an hour.
            request_id: An id that is unique in the session. If it is used again, the answer is that
                of the first call, and with other arguments this raises `IdInUse`.
            principal: On whose behalf the call is made.
            wait: How long to wait for a call that goes on, before the answer is `waiting`.
        """
        asker, patience = gateways.asker(gateway, principal, session), as_period(wait, "wait")
        asking = (asker, tool, arguments, request_id, patience.total_seconds())
        return await gateways.call(self._connection, self.task_queue, *asking)

    async def tools(self, gateway: str, *, principal: Who = None) -> list[GatewayTool]:
        """List the tools of a gateway that this principal's scopes allow."""
        asker = gateways.asker(gateway, principal, None)
        return await gateways.tools(self._connection, self.task_queue, asker)

    async def add_message(
        self,
        gateway: str,
        text: str,
        *,
        session: str | None = None,
        id: str | None = None,
        principal: Who = None,
    ) -> None:
        """Tell a gateway's session what its user has said, so that it can ground values.

        Never give it a model's words, or let a model call it. A message with the same `id` is
        added only once.
        """
        asker = gateways.asker(gateway, principal, session)
        await gateways.add_message(self._connection, self.task_queue, asker, text, id)

    async def fork(
        self,
        run_id: str,
        step: int,
        *,
        id: str | None = None,
        by: str | None = None,
        dry_run: bool = False,
        variant: str | None = None,
    ) -> str:
        """Start a new run that has another run's turns before `step`, and return its id.

        The new run goes on from there with the agent as it is defined now. It has the other run's
        variant, unless you name one. The fork of a dry run is always one too.
        """
        try:
            fork = Fork(run=run_id, step=step)
        except ValidationError as error:
            raise Invalid(f"The run cannot be forked. {in_words(problems(error))}.") from None
        source, _ = await self._journal.transact(partial(forks.source, fork=fork))
        # The journal has its files. The field only keeps the start from older workers.
        files = () if "attachments" in source.context_snapshot else None
        start = Start(
            agent=source.workflow_name,
            input=None,
            fork=fork,
            variant=variant or None,
            attachments=files,
            dry_run=dry_run or bool(source.dry_run),
        )
        return await begin(self._connection, self.task_queue, start, id, by)

    async def wait(self, run_id: str, *, include_waiting: bool = False) -> RunInfo:
        """Wait until the run has ended, is parked, needs approval or has answered every message.

        With `include_waiting`, it also returns once the run is on hold or waits for a result.
        """
        phases = (Phase.DEAD_LETTERED, Phase.AWAITING_APPROVAL)
        return await at_rest(self._connection, run_id, *phases, include_waiting=include_waiting)

    async def result(self, run_id: str) -> Any:
        """Wait for a run, and return its output or a conversation's latest reply as JSON.

        It goes on waiting while the run needs approval. It raises `RunParked` if the run parks, and
        `RunFailed` if the run ends without an output. After a turn that was stopped, it is None.
        """
        info = await at_rest(self._connection, run_id, Phase.DEAD_LETTERED)
        if info.undo and info.undoing and (parked := (await self.show(info.undo)).reason):
            raise RunParked(info.undo, parked)
        if info.failure:
            hint = "Use `interlock dlq resolve`." * info.in_doubt
            raise RunFailed(run_id, info.failure.type, info.failure.message, hint=hint)
        if info.reason:
            raise RunParked(run_id, info.reason)
        return info.output

    async def send(
        self,
        run_id: str,
        text: str | Attachment | Sequence[str | Attachment],
        *,
        id: str | None = None,
        interrupt: bool = False,
    ) -> None:
        """Send a message to a conversation. A message with the same `id` is taken only once.

        With `interrupt`, it first does what the method `interrupt` does, so that the model reads
        the message before any further call. It raises `Refused` if the run cannot take the message.
        """
        await conversations.send(self._connection, run_id, text, id, interrupt)

    async def interrupt(
        self, run_id: str, *, by: str | None = None, wait: Duration = WRITES_END_IN
    ) -> list[Write]:
        """Stop a conversation's turn, and withdraw its calls that have not begun.

        Writes that had begun get up to `wait` to end, and are returned with their outcomes.
        """
        patience = as_period(wait, "wait").total_seconds()
        return await conversations.interrupt(self._connection, run_id, who(by, "unknown"), patience)

    async def messages(self, run_id: str, *, masked: bool = False) -> list[ChatMessage]:
        """Return a conversation as its user saw it: each of their messages, and then its reply.

        With `masked`, it is for someone else. A run with sensitive values then shows no content.
        """
        query = partial(conversation.read, run_id=run_id, masked=masked)
        return await self._journal.snapshot(query)

    async def turn(self, run_id: str, message_id: str | None = None) -> AsyncIterator[Frame]:
        """Yield the reply to a message from its beginning: its text, its calls and its end.

        The default is the latest message. It also ends when the user must confirm a call, and when
        the run parks. Call it again to follow the rest.
        """
        await admitted(self._connection, run_id)
        async with aclosing(self._turns.follow(run_id, message_id)) as frames:
            async for frame in frames:
                yield frame

    async def signed_in(self, run_id: str) -> None:
        """Have a run that waits for its user to sign in try again now, and not at its next look."""
        await conversations.signed_in(self._connection, await self.show(run_id))

    async def close(self, run_id: str) -> None:
        """End a conversation, once it has answered the messages that wait."""
        await conversations.close(self._connection, run_id)

    async def erase(
        self,
        *,
        principal: str | None = None,
        run_id: str | None = None,
        tenant: str | None = None,
        by: str | None = None,
        why: str = "",
        dry_run: bool = False,
    ) -> Erased:
        """Remove what a principal's runs, or one run, said and did from the journal and Temporal.

        This cannot be undone. With `dry_run`, it only counts. It raises `Refused`, and removes
        nothing, if a run is open or has a write in doubt. If it is interrupted, call it again.
        """
        action = None if dry_run else OperatorAction(action="erase", by=who(by), why=why)
        subject = Subject(run_id, principal, tenant)
        return await erasing.erase(self._connection, self.task_queue, subject, action)

    async def cancel(
        self, run_id: str, *, undo: bool = False, by: str | None = None, why: str = ""
    ) -> None:
        """Ask a run to stop. The run starts nothing new, and waits for a write in flight.

        With `undo`, its writes are then undone.
        """
        await cancelling.cancel(self._connection, run_id, undo, by, why)

    async def outcome(self, run_id: str, *, wait: Duration = 5) -> ActionOutcome:
        """Return where a run and its writes stand after an action, such as a cancel.

        If the run is still working, this first waits for up to `wait`.
        """
        found = await once_still(self._connection, lambda db: [outcomes.of_run(db, run_id)], wait)
        return found[0]

    async def status(self, *, tenant: str | None = None) -> Status:
        """Return whether runs can move, which targets and models are down, and what is paused."""
        return await status.read(self._connection, self.task_queue, tenant)

    async def pause(
        self,
        *,
        agent: str | None = None,
        tool: str | None = None,
        tenant: str | None = None,
        writes: bool = False,
        why: str,
        by: str | None = None,
        wait: Duration = 5,
    ) -> Paused:
        """Stop the tool calls that match all of these filters, on every worker, until `resume`.

        With `writes`, reads go on. Writes that had already begun get up to `wait` to end, and the
        result lists them with their outcomes.
        """
        scope, patience = Scope(agent, tool, tenant, writes), as_period(wait, "wait")
        return await pausing.pause(self._journal, scope, who(by), why, patience.total_seconds())

    async def resume(
        self,
        *,
        agent: str | None = None,
        tool: str | None = None,
        tenant: str | None = None,
        writes: bool = False,
        why: str = "",
        by: str | None = None,
        per_second: float = 10,
    ) -> Resumed:
        """Lift the pause that has exactly these filters.

        Its runs go on at a rate of `per_second`, and their calls are checked again first.
        """
        scope = Scope(agent, tool, tenant, writes)
        return await pausing.resume(self._journal, scope, who(by), why, per_second)

    async def pauses(
        self, *, past: bool = False, tenant: str | None = None, limit: int = 100
    ) -> list[Pause]:
        """List the pauses that are in force, oldest first.

        With `past`, list the latest pauses, including those that were lifted, newest first.
        """
        query = partial(pause_rows.latest, limit=limit) if past else pause_rows.in_force
        return await self._journal.transact(partial(query, tenant=tenant))

    async def rollout(
        self,
        agent: str,
        shares: Mapping[str, float],
        *,
        auto_stop: bool | None = None,
        by: str | None = None,
        why: str = "",
    ) -> Rollout:
        """Give variants of an agent a percentage of its new runs, as in `{"b": 5}`.

        A share of 0 rolls a variant back, and one that is not named keeps its share. `auto_stop`
        says whether a variant that is found worse is rolled back. It is on until you turn it off.
        """
        return await rollouts.set_shares(self._journal, agent, shares, auto_stop, who(by), why)

    async def rollouts(
        self, agent: str | None = None, *, past: bool = False, limit: int = 100
    ) -> list[Rollout]:
        """List each agent's rollout. With `past`, list every change to them, newest first."""
        query = partial(rollout_rows.listed, agent=agent, past=past, limit=limit)
        return await self._journal.transact(query)

    async def undo(self, run_id: str, *, by: str | None = None, why: str = "") -> str:
        """Undo the writes of a run that has ended, and return the id of the run that does it."""
        return await undoing.request(self._connection, run_id, who(by), why)

    async def mark_reversed(
        self, run_id: str, key: str, *, by: str | None = None, why: str = ""
    ) -> None:
        """Record that the run's write with this idempotency key was reversed by other means.

        The same write can then be made again. No tool is called.
        """
        await undoing.mark_reversed(self._connection, run_id, key, who(by), why)

    async def show(self, run_id: str, *, masked: bool = False) -> RunInfo:
        """Return where a run stands. With `masked`, its output's sensitive values are hidden."""
        return await self._journal.snapshot(partial(views.shown_run, run_id=run_id, masked=masked))

    async def agents(self) -> list[AgentInfo]:
        """List the agents that the task queue's workers have registered, by name."""
        return await self._journal.transact(lambda db: registry.list_agents(db, self.task_queue))

    async def schemas(self, agent: str) -> AgentSchemas:
        """Return the JSON schemas of an agent's input, and of its tools' arguments and results."""
        return await self._journal.transact(lambda db: registry.schemas(db, self.task_queue, agent))

    async def runs(
        self,
        *,
        agent: str | None = None,
        phase: str | None = None,
        tenant: str | None = None,
        requester: str | None = None,
        prefix: str | None = None,
        session: str | None = None,
        dry_run: bool | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        after: str | None = None,
        limit: int = 50,
    ) -> list[RunInfo]:
        """List the runs that match these filters, newest first.

        `requester` is a principal's id, `prefix` is the beginning of a run's id, and `session` is
        the name of a gateway's session. `since` and `until` apply to the time when a run started.
        `dry_run` chooses between dry runs and real ones. For the next page, give the last run's id
        as `after`.
        """
        query = partial(
            views.list_runs,
            agent=agent,
            phase=phase,
            tenant=tenant,
            requester=requester,
            prefix=prefix,
            session=session,
            dry_run=dry_run,
            since=since,
            until=until,
            after=after,
            limit=limit,
        )
        return await self._journal.transact(query)

    async def events(
        self, run_id: str, *, after: int = 0, limit: int | None = None, full: bool = False
    ) -> list[Event]:
        """List a run's events in order, beginning after the one whose `seq` is `after`.

        With `full`, long values are not cut, so such an event no longer matches its hash.
        """
        query = partial(views.list_events, run_id=run_id, after=after, limit=limit, full=full)
        return await self._journal.transact(query)

    async def cursor(self) -> str:
        """Return the present place in the feed of all runs' events, for `watch` to begin from."""
        return str(await self._journal.transact(feed.present))

    async def watch(
        self,
        run_id: str | None = None,
        *,
        agent: str | None = None,
        tenant: str | None = None,
        cursor: str | None = None,
    ) -> AsyncIterator[Update]:
        """Yield events as they are committed.

        With `run_id`, it yields that run's events from its start to its end. Otherwise it yields
        those of all runs from now on. To resume after an update, give that update's `cursor`.
        """
        if run_id is not None:
            await admitted(self._connection, run_id)
        polls = self._feeds.events(
            run_id, agent=agent, tenant=tenant, cursor=cursor, retry_for=math.inf
        )
        async with aclosing(polls):
            async for updates, _ in polls:
                for update in updates:
                    yield update

    async def stream(self, run_id: str, *, cursor: str | None = None) -> AsyncIterator[Chunk]:
        """Yield the model's text as it is written, until the run ends.

        The agent must have `stream=True`. To resume after a chunk, give that chunk's `cursor`.
        """
        await admitted(self._connection, run_id)
        async with aclosing(self._feeds.text(run_id, cursor=cursor, retry_for=math.inf)) as polls:
            async for found, _ in polls:
                for chunk in found:
                    yield chunk

    async def replay(self, run_ids: Iterable[str] = (), *, limit: int = 100) -> list[Replayed]:
        """Replay the Temporal histories of these runs on the installed version of Interlock.

        With no ids, it replays the latest `limit` runs of the task queue.
        """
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
        """Check recorded calls against these agents' guards, and return what would change.

        With no `run_ids`, it checks the agents' latest `limit` runs. `period` leaves out older
        runs, as the command's `--since` does.
        """
        from interlock.agents.registry import AgentRegistry
        from interlock.client.backtest import backtest  # imports the model layer

        served = AgentRegistry(agents)
        since = None if period is None else datetime.now(UTC) - as_period(period, "period")
        ids = list(dict.fromkeys(run_ids)) or await self._journal.transact(
            lambda db: recorded.latest_runs(db, [*served], since, limit)
        )
        return await backtest(self._journal, served, ids)

    async def migrate(self) -> tuple[str | None, str]:
        """Bring the journal's schema up to date, and return its revision before and after."""
        from interlock.journal.migrate import migrate  # Alembic would slow every command

        return await asyncio.to_thread(migrate, self._connection.servers.database_url)

    async def has_worker(self) -> bool:
        """Return whether Temporal has lately seen a worker on the task queue."""
        return bool(await self._connection.pollers(self.task_queue))

    async def doctor(self, agents: Sequence["Agent"] = ()) -> list[Check]:
        """Check Temporal, the journal, the workers and the models of these agents."""
        from interlock.client.doctor import examine  # imports Alembic

        return await examine(self._connection, self.task_queue, agents)
