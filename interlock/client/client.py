"""Starting runs, talking to them and reading them."""

import asyncio
import json
import math
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError
from pydantic_core import to_jsonable_python
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client as Temporal
from temporalio.client import WorkflowExecutionStatus, WorkflowFailureError
from temporalio.exceptions import WorkflowAlreadyStartedError

from interlock.client.approvals import Approvals
from interlock.client.audit import Audit
from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.client.dlq import DeadLetters
from interlock.client.replay import Replayed, replay_live
from interlock.client.stats import Stats
from interlock.core import keys
from interlock.core.errors import (
    IdInUse,
    InterlockError,
    Invalid,
    NoSuchRun,
    Refused,
    RunFailed,
    RunParked,
)
from interlock.core.machine import ENDED, Phase
from interlock.core.payloads import (
    MAX_JSON_BYTES,
    RUN_WORKFLOW,
    Fork,
    Message,
    Principal,
    Signal,
    Start,
    safe_name,
)
from interlock.core.text import clean, in_words, problems
from interlock.journal import chunks, feed, forks, messages, recorded, registry, views
from interlock.journal.chunks import Chunk
from interlock.journal.database import NoJournal
from interlock.journal.feed import Update
from interlock.journal.registry import AgentInfo
from interlock.journal.run import Run
from interlock.journal.views import Backtest, Event, RunInfo
from interlock.settings import Servers, find_servers, read_settings

if TYPE_CHECKING:
    from interlock.agents.agent import Agent

_FEED_POLL = 0.05
_FEED_POLLS_PER_SECOND = 100  # of all of a client's watchers together

Who = Principal | Mapping[str, Any] | None


class Client:
    """Made by `await Client.connect()`. Use it in `async with`, or call `aclose()`."""

    def __init__(self, connection: Connection, task_queue: str, exits: AsyncExitStack) -> None:
        self.task_queue = task_queue
        self.approvals = Approvals(connection)
        self.audit = Audit(connection, task_queue)
        self.stats = Stats(connection)
        self.dlq = DeadLetters(connection)
        self._connection = connection
        self._journal = connection.journal
        self._exits = exits
        self._watchers = 0

    @classmethod
    async def connect(
        cls,
        temporal: Temporal | None = None,
        *,
        database_url: str | None = None,
        task_queue: str | None = None,
        servers: Servers | None = None,
    ) -> Self:
        """Whatever is not given comes from the environment, or from the embedded stack."""
        settings = read_settings(database_url=database_url, task_queue=task_queue)
        async with AsyncExitStack() as exits:
            servers = servers or await find_servers(settings, exits)
            connection = Connection(servers, settings.pool_size, temporal)
            exits.push_async_callback(connection.journal.close)
            return cls(connection, settings.task_queue, exits.pop_all())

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
        return await self._begin(_start(agent, input, principal), id)

    async def fork(self, run_id: str, step: int, *, id: str | None = None) -> str:
        """Start a run with another's turns before that step, on today's agent. Return its id."""
        try:
            fork = Fork(run=run_id, step=step)
        except ValidationError as error:
            raise Invalid(f"The run cannot be forked. {in_words(problems(error))}.") from None
        source, _ = await self._journal.transact(partial(forks.source, fork=fork))
        return await self._begin(Start(agent=source.workflow_name, input=None, fork=fork), id)

    async def _begin(self, start: Start, id: str | None) -> str:
        run_id = f"{safe_name(start.agent)}-{uuid.uuid4().hex[:16]}" if id is None else id
        if not run_id or run_id != clean(run_id) or len(run_id) > 255:
            raise Invalid("A run's id is plain text of 1 to 255 characters.")
        known = None
        with suppress(NoJournal):
            known = await self._journal.transact(partial(views.fingerprint, run_id=run_id))
        if known is None:
            known = await self._start_workflow(run_id, start)
        if known != keys.fingerprint(start):
            raise IdInUse(
                f"The id {run_id} belongs to a run with another agent, input or principal. "
                "Use a new id."
            )
        return run_id

    async def admitted(self, run_id: str) -> None:
        """Wait until a worker has put the run in the journal. Raises RunFailed if it refuses."""
        closed: InterlockError | None = None
        async for _ in _polls():
            with suppress(NoJournal):
                if await self._journal.transact(partial(views.fingerprint, run_id=clean(run_id))):
                    return
            if closed:
                raise closed
            try:
                async with self._connection.temporal() as temporal:
                    handle = temporal.get_workflow_handle(run_id)
                    status = (await handle.describe(rpc_timeout=RPC_TIMEOUT)).status
                    if status is not WorkflowExecutionStatus.RUNNING:
                        await handle.result()
                        closed = NoSuchRun(run_id)
            except NotInTemporal:
                closed = NoSuchRun(run_id)
            except WorkflowFailureError as error:
                type_ = getattr(error.cause, "type", None) or type(error.cause).__name__
                closed = RunFailed(run_id, str(type_), str(getattr(error.cause, "message", "")))

    async def wait(self, run_id: str) -> RunInfo:
        """Wait until the run has ended, is parked, needs approval or has answered every message."""
        return await self._wait(run_id, Phase.DEAD_LETTERED, Phase.AWAITING_APPROVAL)

    async def _wait(self, run_id: str, *phases: Phase) -> RunInfo:
        await self.admitted(run_id)
        async for _ in _polls():
            info = await self._journal.transact(partial(views.run, run_id=run_id), patience=30)
            idle = info.phase is Phase.AWAITING_INPUT and not info.messages_waiting
            if idle or info.phase in ENDED or info.phase in phases:
                break
        return info

    async def result(self, run_id: str) -> Any:
        """Wait, also through approvals, for the output or a conversation's latest reply.

        Raises RunParked or RunFailed.
        """
        info = await self._wait(run_id, Phase.DEAD_LETTERED)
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

        await self.admitted(run_id)
        await self._journal.update(run_id, store)
        await self._connection.nudge(run_id, Signal.MESSAGE, {"id": message.id, "text": text})

    async def close(self, run_id: str) -> None:
        """End a conversation, once it has answered the messages that wait."""

        def store(run: Run) -> None:
            if not run.state.terms.conversational:
                raise Refused(f"Run {run_id} is not a conversation. To stop it, cancel it.")
            messages.close(run)
            run.set(wake_at=run.now)

        await self.admitted(run_id)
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
            await self.admitted(run_id)
        polls = self.poll(run_id, agent=agent, tenant=tenant, cursor=cursor, patience=math.inf)
        async with aclosing(polls):
            async for updates, _ in polls:
                for update in updates:
                    yield update

    async def poll(
        self,
        run_id: str | None = None,
        *,
        agent: str | None = None,
        tenant: str | None = None,
        cursor: str | None = None,
        patience: float = 0,
    ) -> AsyncGenerator[tuple[list[Update], str]]:
        """What `watch` is made of: each look's updates, if any, and the cursor after them.

        Raises Unreachable once Postgres has been down for `patience` seconds.
        """
        self._watchers += 1
        try:
            while True:
                read = partial(feed.read, cursor=cursor, run_id=run_id, agent=agent, tenant=tenant)
                updates, cursor, ended = await self._journal.transact(read, patience)
                yield updates, cursor
                if len(updates) < feed.PAGE:
                    if ended:
                        return
                    await asyncio.sleep(max(_FEED_POLL, self._watchers / _FEED_POLLS_PER_SECOND))
        finally:
            self._watchers -= 1

    async def stream(self, run_id: str, *, cursor: str | None = None) -> AsyncIterator[Chunk]:
        """The text of an agent with `stream=True` as it is written, until the run ends.

        With the `cursor` of a chunk, it resumes after that chunk.
        """
        await self.admitted(run_id)
        async with aclosing(self.poll_text(run_id, cursor=cursor, patience=math.inf)) as polls:
            async for found, _ in polls:
                for chunk in found:
                    yield chunk

    async def poll_text(
        self, run_id: str, *, cursor: str | None = None, patience: float = 0
    ) -> AsyncGenerator[tuple[list[Chunk], str]]:
        """What `stream` is made of, as `poll` is for `watch`."""
        cursor = cursor or "0"
        while True:
            read = partial(chunks.read, run_id=run_id, cursor=cursor)
            found, ended = await self._journal.transact(read, patience)
            cursor = found[-1].cursor if found else cursor
            yield found, cursor
            if len(found) < chunks.PAGE:
                if ended:
                    return
                await asyncio.sleep(_FEED_POLL)

    async def replay(self, run_ids: Iterable[str] = (), *, limit: int = 100) -> list[Replayed]:
        """Replay these runs on the installed code, or else the task queue's latest."""
        async with self._connection.temporal() as temporal:
            return await replay_live(temporal, self.task_queue, list(run_ids), limit)

    async def backtest(
        self,
        agents: Sequence["Agent"],
        *,
        run_ids: Iterable[str] = (),
        since: timedelta | None = None,
        limit: int = 1000,
    ) -> Backtest:
        """Run these agents' guardrails over the given runs, or else over their latest."""
        from interlock.agents.agent import family
        from interlock.client.backtest import backtest  # imports the model layer

        agents = list(family(agents).values())
        names, start = [agent.name for agent in agents], since and datetime.now(UTC) - since
        ids = list(dict.fromkeys(run_ids)) or await self._journal.transact(
            lambda db: recorded.latest_runs(db, names, start or None, limit)
        )
        return await backtest(self._journal, agents, ids)

    async def migrate(self) -> tuple[str | None, str | None]:
        """Bring the journal's schema up to date. Return its revision before and after."""
        from interlock.journal.migrate import migrate  # Alembic would slow every command

        return await asyncio.to_thread(migrate, self._connection.servers.database_url)

    async def has_worker(self) -> bool:
        """Whether Temporal has lately seen a worker on the task queue."""
        async with self._connection.temporal() as temporal:
            request = DescribeTaskQueueRequest(
                namespace=temporal.namespace,
                task_queue=TaskQueue(name=self.task_queue),
                task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
            )
            queue = await temporal.workflow_service.describe_task_queue(
                request, retry=True, timeout=RPC_TIMEOUT
            )
        return bool(queue.pollers)

    async def _start_workflow(self, run_id: str, start: Start) -> str | None:
        """Return the fingerprint of the workflow that has the id afterwards."""
        async with self._connection.temporal() as temporal:
            try:
                await temporal.start_workflow(
                    RUN_WORKFLOW,
                    {"agent": start.agent, "input": start.input}
                    | ({"principal": start.principal.wire()} if start.principal else {})
                    | ({"fork": start.fork.wire()} if start.fork else {}),
                    id=run_id,
                    task_queue=self.task_queue,
                    static_summary=f"Agent {safe_name(start.agent)}",
                    rpc_timeout=RPC_TIMEOUT,
                )
            except WorkflowAlreadyStartedError:  # and no worker has admitted it yet
                first = await anext(temporal.get_workflow_handle(run_id).fetch_history_events())
                given = first.workflow_execution_started_event_attributes.input.payloads
                try:
                    [argument] = await temporal.data_converter.decode(given)
                    start = Start.model_validate(argument)
                except (ValueError, RuntimeError):
                    return None
        return keys.fingerprint(start)


def _start(agent: str, input: Any, principal: Who) -> Start:
    try:
        plain = to_jsonable_python(input)
        size = len(json.dumps(plain, allow_nan=False))
        start = Start.model_validate({"agent": agent, "input": plain, "principal": principal})
    except ValidationError as error:
        raise Invalid(f"The run cannot be started. {in_words(problems(error))}.") from None
    except ValueError as error:
        raise Invalid(f"The input cannot be sent as JSON: {error}.") from None
    if size > MAX_JSON_BYTES:
        raise Invalid(f"The input is over the limit of {MAX_JSON_BYTES} bytes of JSON.")
    return start


async def _polls() -> AsyncIterator[None]:
    pause = 0.02
    while True:
        yield
        await asyncio.sleep(pause)
        pause = min(pause * 1.3, 0.5)
