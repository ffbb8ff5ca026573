"""`Evaluator`: a worker in the caller's own process, which makes dry runs from recorded ones."""

import asyncio
import uuid
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any, Self

from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError
from temporalio.worker import Worker

from interlock.agents.agent import Agent
from interlock.client import Client
from interlock.client.starting import begin
from interlock.contracts.dry_runs import EVALUATION_STOPPED
from interlock.contracts.machine import ENDED
from interlock.contracts.payloads import Start
from interlock.contracts.rollouts import DEFAULT
from interlock.core.budget import Budget
from interlock.core.policy import Duration, check_count
from interlock.errors import InterlockError, Invalid
from interlock.evaluation import records
from interlock.evaluation.comparison import EvaluatedRun, Evaluation, RunSummary, compare
from interlock.journal.stores import dry_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import transitions
from interlock.runtime.shared import Runtime
from interlock.settings import Settings
from interlock.worker.plugin import InterlockPlugin

_UNANSWERED = ("parked", "unrecorded_read", "failed", "not_run")


class _Plugin(InterlockPlugin):
    """Its code has not shipped. So it neither migrates the journal nor joins the other workers."""

    ready: asyncio.Event  # a new one for each worker

    def __init__(
        self, agents: Sequence[Agent], url: str, ceiling: Budget | None, variant: str | None
    ) -> None:
        super().__init__(agents, database_url=url)
        self._ceiling, self._variant = ceiling, variant

    async def _migrate(self, url: str) -> None:
        pass

    def _configure(self, runtime: Runtime, settings: Settings) -> None:
        runtime.ceiling, runtime.evaluated_variant = self._ceiling, self._variant

    async def _join(self, runtime: Runtime, settings: Settings, exits: AsyncExitStack) -> None:
        self.ready.set()


class Evaluator:
    """Gives the inputs of recorded runs to these agents, and compares what they would write.

    Use it in `async with`. It runs the agents in this process, as dry runs whose reads are answered
    from the record. Their models and guards are called, and none of their tools is.

    Args:
        client: A client for the journal that has the recorded runs.
        agents: The agents as you want to ship them.
        variant: The variant to evaluate, for each agent that has it. By default none is used.
        ceiling: The tokens and the cost that all its runs together may use.
        ignore: The arguments that may differ between two writes, each as `ARGUMENT` or as
            `TOOL.ARGUMENT`.
        concurrency: How many runs are evaluated at once.
    """

    def __init__(
        self,
        client: Client,
        agents: Sequence[Agent],
        *,
        variant: str | None = None,
        ceiling: Budget | None = None,
        ignore: Collection[str] = (),
        concurrency: int = 4,
    ) -> None:
        self._client, self._ignore = client, {ignore} if isinstance(ignore, str) else {*ignore}
        self._plugin = _Plugin(agents, client._connection.servers.database_url, ceiling, variant)
        self._agents = self._plugin._agents
        known = sorted({DEFAULT, *(name for _, name in self._agents.variants)})
        if variant not in (None, *known):
            raise Invalid(f"No agent has the variant {variant!r}. They have: {', '.join(known)}.")
        if ceiling and ceiling.time is not None:
            raise Invalid("A ceiling limits tokens and cost. Leave out its `time`.")
        check_count("concurrency", concurrency)
        self._places = asyncio.Semaphore(concurrency)
        self._task_queue = f"{client.task_queue}-eval-{uuid.uuid4().hex[:8]}"
        self._started: set[str] = set()  # and not known to have ended
        self._at_ceiling = False
        self._exits: AsyncExitStack | None = None

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as exits:
            self._temporal = await exits.enter_async_context(self._client._connection.temporal())
            exits.push_async_callback(self._end_open_runs)
            self._plugin.ready = asyncio.Event()
            worker = Worker(self._temporal, task_queue=self._task_queue, plugins=[self._plugin])
            await exits.enter_async_context(worker)
            await self._plugin.ready.wait()
            self._check_ignored()
            self._exits = exits.pop_all()
        return self

    async def __aexit__(self, *error: Any) -> None:
        exits, self._exits = self._exits, None
        if exits:
            await exits.__aexit__(*error)

    async def evaluate(
        self,
        *,
        agent: str | None = None,
        run_ids: Iterable[str] = (),
        period: Duration | None = None,
        limit: int = 100,
        progress: Callable[[EvaluatedRun, int], object] | None = None,
    ) -> Evaluation:
        """Evaluate these runs, or else the latest `limit` that have answered within `period`.

        `agent` leaves out the runs of the other agents.
        `progress` is called with each run as it is finished, and with the number of runs.
        """
        chosen, left_out = await records.choose(
            self._client, self._agents, agent, run_ids, period, limit
        )

        async def evaluated(record: records.Record) -> EvaluatedRun:
            found = await self._evaluate(record)
            if progress:
                progress(found, len(chosen))
            return found

        tasks = [asyncio.create_task(evaluated(each)) for each in chosen]
        try:
            return Evaluation.of(await asyncio.gather(*tasks), left_out)
        finally:
            for task in tasks:
                task.cancel()

    async def task(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Evaluate one case of `recorded_dataset`. Give this method to `Dataset.evaluate`.

        It returns the dry run's `output` and `writes`, and raises if that run did not answer.
        """
        record = await records.read(self._client, self._agents, inputs["run_id"])
        found = await self._evaluate(record)
        if found.after is None or found.result in _UNANSWERED:
            raise InterlockError(f"{found.result}: {found.message}")
        return found.after.model_dump(mode="json")

    async def _evaluate(self, record: records.Record) -> EvaluatedRun:
        if self._exits is None:
            raise InterlockError("The evaluator is not running. Use it in `async with`.")
        before, id = record.summary, f"eval-{uuid.uuid4().hex[:16]}"
        unfinished = partial(EvaluatedRun, run_id=before.id, before=RunSummary.of(before))
        start = Start(agent=record.agent, input=None, dry_run=True, recorded_run=before.id)
        async with self._places:
            if self._at_ceiling:
                return unfinished(result="not_run", message="The ceiling had been reached.")
            self._started.add(id)
            await begin(self._client._connection, self._task_queue, start, id)
            refusal = ""
            try:
                await self._temporal.get_workflow_handle(id).result()
            except WorkflowFailureError as error:
                refusal = str(getattr(error.cause, "message", ""))
            self._started.remove(id)
            after = await self._client._journal.snapshot(
                partial(records.summary, agents=self._agents, run_id=id), 30
            )
            if after is None:
                return unfinished(result="failed", message=refusal)
            found = compare(before, after, self._ignore)
            self._at_ceiling |= found.result == "not_run"
        return found

    def _check_ignored(self) -> None:
        """Only now are the arguments of an MCP server's tools known."""
        tools = [tool for agent in self._agents.values() for tool in agent.tools.values()]
        known = {x for t in tools for name in t.parameters for x in (name, f"{t.name}.{name}")}
        if unknown := self._ignore - known:
            raise Invalid(
                f"No tool has the argument {min(unknown)!r}, so it cannot be ignored. Name one as "
                "ARGUMENT or as TOOL.ARGUMENT."
            )

    async def _end_open_runs(self) -> None:
        """After an interruption. No other worker will ever serve them."""

        def stop(run: RunTransaction) -> None:
            if run.state.phase not in ENDED:
                transitions.stop(run, *EVALUATION_STOPPED)

        journal = self._client._journal
        with suppress(InterlockError):  # then a worker's sweeper will
            mine = partial(dry_rows.open_evaluations, task_queue=self._task_queue)
            admitted = await journal.transact(mine)
            for id in {*admitted, *self._started}:
                with suppress(RPCError):
                    await self._temporal.get_workflow_handle(id).terminate()
            for id in admitted:
                await journal.update(id, stop)
