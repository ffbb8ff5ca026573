"""AgentRun: do what the phase calls for, feed the outcome to the machine, repeat."""

import asyncio
import inspect
from collections.abc import Callable
from datetime import timedelta
from functools import reduce
from typing import Any, TypeVar

from temporalio import exceptions, workflow
from temporalio.common import RawValue, RetryPolicy, SearchAttributeKey
from temporalio.exceptions import (
    ActivityError,
    ApplicationError,
    CancelledError,
    FailureError,
    WorkflowAlreadyStartedError,
)

from interlock.contracts.machine import ENDED, WORKING, Phase, State, advance
from interlock.contracts.payloads import (
    HEAD_HEADER,
    RUN_WORKFLOW,
    Activity,
    ActivityResult,
    Child,
    Conclusion,
    ExpectedPosition,
    SearchAttribute,
    Signal,
)
from interlock.contracts.tasks import HEARTBEAT_TIMEOUT, Task, describe, task_for

F = TypeVar("F", bound=Callable[..., Any])


def _takes_anything(method: F) -> F:
    """Bad arguments must get to an activity, which can refuse them.

    In here, one too many or one that cannot be decoded would retry the workflow task forever.
    The SDK leaves an argument raw only for a method with no *args, so hide those from it.
    """
    signature = inspect.signature(method)
    fixed = list(signature.parameters.values())[:-1]
    vars(method)["__signature__"] = signature.replace(parameters=fixed)
    return method


# The sandbox would import this module anew for each run. The import contract and replay guard it.
@workflow.defn(name=RUN_WORKFLOW, sandboxed=False)
class AgentRun:
    def __init__(self) -> None:
        self._state = State()
        self._inbox: list[list[Any]] = []  # signals that the journal has not seen yet
        self._refused = False
        self._woken = False
        self._failures = 0
        self._children: dict[str, asyncio.Task[Any]] = {}  # by id
        self._starting: set[str] = set()
        self._closed_children: list[str] = []
        self._indexed: dict[str, str] = {}
        # The latest event that the journal is known to have had. It decides no command.
        inherited = workflow.info().headers.get(HEAD_HEADER)
        self.head = inherited.data.decode() if inherited else ""

    @workflow.run
    @_takes_anything
    async def run(self, start: RawValue = None, *extra: Any) -> dict[str, Any]:  # type: ignore[assignment]
        given = [] if start is None else [start, *extra]
        _on_reset(self.wake)  # a replayed "wait" may be long stale
        while True:
            state = self._state
            workflow.set_current_details(describe(state))
            self._index(state)
            admitted = state.phase is not Phase.PENDING
            if admitted and self._inbox:
                await self._deliver()
            elif state.phase in ENDED:
                task = Task(Activity.CONCLUDE, state.phase)
                self._woken = False
                answer = await self._perform(task, self._execution(), self._refused)
                if answer is None or self._inbox:
                    continue
                conclusion = Conclusion.read(answer)
                if not conclusion.undoing:
                    return self._end(conclusion)
                await self._wait_for_undo()
            elif admitted and _cancelled():
                await self._cancel_children()
                await self._move(Task(Activity.CANCEL, "cancel"))
            elif workflow.info().is_continue_as_new_suggested() and not (
                self._inbox or _cancelled() or self._open_children()
            ):
                # The journal has the state: admission finds the run there and catches up.
                workflow.continue_as_new(
                    args=[{"agent": state.config.agent}] if admitted else given
                )
            elif admitted:
                await self._move(task_for(state, self._woken))
            else:
                await self._move(task_for(state), self._execution(), len(given), _raw(start))

    @workflow.signal(name=Signal.MESSAGE)
    @_takes_anything
    def message(self, message: RawValue = None, *_: Any) -> None:  # type: ignore[assignment]
        self._inbox.append([False, _raw(message)])

    @workflow.signal(name=Signal.CLOSE)
    def close(self, *_: Any) -> None:
        self._inbox.append([True, _raw(None)])

    @workflow.signal(name=Signal.WAKE)
    def wake(self) -> None:
        self._woken = True

    async def _move(self, task: Task, *arguments: Any) -> None:
        state = self._state
        expected = ExpectedPosition.of(state, self._closed_children)
        self._woken = False
        answer = await self._perform(task, *(arguments or [expected.wire()]))
        if answer is None:
            return
        report, self._closed_children = ActivityResult.read(answer), []
        self.head = report.head or self.head
        if report.child:
            await self._supervise([report.child, *report.siblings])
            return
        if report.state:
            self._state = report.state
        else:
            self._state = reduce(advance, report.outcomes, state)
        if report.wait or (report.wait is None and self._state is state):
            workflow.set_current_details(describe(self._state, report.why))
            await _until(
                lambda: self._woken or bool(self._inbox) or _cancelled(), report.wait, report.why
            )

    async def _supervise(self, children: list[Child]) -> None:
        """Wait for one of the sub-agents. The next activity reads from the journal how it ended."""
        agent = children[0].agent
        workflow.set_current_details(describe(self._state, f"waiting for `{agent}`"))
        for child in children:
            if child.id not in self._children:
                started = self._children[child.id] = asyncio.create_task(self._run_child(child))
                # After an interrupt nothing waits for it, and asyncio would log its failure.
                started.add_done_callback(lambda task: task.cancelled() or task.exception())
        awaited = [self._children[child.id] for child in children]

        def is_over() -> bool:
            return any(each.done() for each in awaited) or _cancelled()

        await _until(lambda: is_over() or bool(self._inbox))
        if not is_over() and workflow.patched("messages-during-sub-agents"):
            return  # the message may be an interrupt
        await _until(is_over)
        if _cancelled():
            await self._cancel_children()
        for id, task in [each for each in self._children.items() if each[1].done()]:
            del self._children[id]
            error = None if task.cancelled() else task.exception()
            if not isinstance(error, WorkflowAlreadyStartedError):
                self._closed_children.append(id)
        if not self._closed_children:  # this run had started them, before it was reset
            await _until(_cancelled, 3, f"wait for {agent}")

    async def _run_child(self, child: Child) -> None:
        self._starting.add(child.id)
        try:
            handle = await workflow.start_child_workflow(
                RUN_WORKFLOW,
                {"agent": child.agent, "input": None, "parent": workflow.info().workflow_id},
                id=child.id,
                parent_close_policy=workflow.ParentClosePolicy.REQUEST_CANCEL,
                static_summary=f"Agent {child.agent} · step {self._state.step}"
                + " · dry run" * self._state.config.dry_run,
            )
        finally:
            self._starting.remove(child.id)
        await handle

    def _open_children(self) -> list[asyncio.Task[Any]]:
        return [task for task in self._children.values() if not task.done()]

    async def _cancel_children(self) -> None:
        # The SDK drops a child that is cancelled while it starts, and nobody would wait for it.
        if self._starting and workflow.patched("cancel-started-children"):
            await _until(lambda: not self._starting, 10, "let sub-agents start")
        for task in self._open_children():
            task.cancel()
        await _until(lambda: not self._open_children())

    async def _wait_for_undo(self) -> None:
        """Another run does it and wakes this one. The timer is for a signal that was lost."""
        why = "waiting for its writes to be undone"
        workflow.set_current_details(describe(self._state, why))
        await _until(lambda: self._woken or bool(self._inbox), 600, why)

    def _index(self, state: State) -> None:
        """Working phases change too fast to be worth a write to Temporal's index."""
        busy = "waiting" if state.waiting else "working"
        phase = busy if state.phase in WORKING else state.phase.value
        values = {SearchAttribute.AGENT: state.config.agent, SearchAttribute.PHASE: phase}
        news = {
            name.value: value
            for name, value in values.items()
            if name in state.config.searchable and self._indexed.get(name) != value
        }
        if news:
            self._indexed |= news
            keys = [SearchAttributeKey.for_keyword(name).value_set(v) for name, v in news.items()]
            workflow.upsert_search_attributes(keys)

    async def _deliver(self) -> None:
        closes, message = self._inbox[0]
        task = Task(Activity.RECEIVE, "close" if closes else "message")
        accepted = await self._perform(task, closes, message)
        if accepted is not None:
            self._refused |= not accepted
            del self._inbox[0]

    async def _perform(self, task: Task, *arguments: Any) -> Any:
        """Run one activity. None means that it has to be scheduled again.

        The journal alone counts attempts and ends them with an outcome. So a failure that gets
        here is an outage, a dead worker or one that lacks the agent, and the run waits it out.
        """
        # After a failure even quick work goes to the queue, where a healthier worker can take it.
        local = task.local and not self._failures
        options: dict[str, Any] = {
            "args": arguments,
            "summary": task.summary,
            "start_to_close_timeout": timedelta(seconds=task.timeout),
            "retry_policy": RetryPolicy(
                maximum_attempts=1 if local else task.attempts,
                initial_interval=timedelta(seconds=0.5),
                maximum_interval=timedelta(seconds=5),
            ),
        }
        if local:
            handle = workflow.start_local_activity(task.activity, **options)
        else:
            handle = workflow.start_activity(
                task.activity,
                heartbeat_timeout=timedelta(seconds=HEARTBEAT_TIMEOUT),
                cancellation_type=workflow.ActivityCancellationType.WAIT_CANCELLATION_COMPLETED
                if task.writes
                else workflow.ActivityCancellationType.TRY_CANCEL,
                **options,
            )
        await _until(lambda: handle.done() or (task.interruptible and _cancelled()))
        interrupted = not handle.done()
        if interrupted:
            # Stops the retries. A write in flight ignores it and reports its true outcome.
            handle.cancel()
            await _until(handle.done)
        try:
            answer = handle.result()
        except (FailureError, asyncio.CancelledError) as error:
            cause = error.cause if isinstance(error, ActivityError) else error
            if task.activity is Activity.ADMIT and _final(cause):
                raise cause from None  # type: ignore[misc]
            self.head = _head_at(cause) or self.head
            if not interrupted:
                self._failures += 1
                pause = min(0.25 * 2 ** min(self._failures, 6), 10)
                await _until(lambda: False, pause, f"retry {task.summary}")
            return None
        self._failures = 0
        return answer

    def _execution(self) -> str:
        # Stays the same through resets and continue-as-new, and differs when an id is used again.
        return workflow.info().first_execution_run_id

    def _end(self, conclusion: Conclusion) -> dict[str, Any]:
        failure = conclusion.failure
        if failure is None:
            return conclusion.result
        if self._state.phase is Phase.CANCELLED and _cancelled():
            raise CancelledError(failure.message)
        details = [conclusion.result] if conclusion.result else []
        raise ApplicationError(failure.message, *details, type=failure.type, non_retryable=True)


def _raw(value: Any) -> RawValue:
    """With another number of arguments than we declare, the SDK has decoded them itself."""
    if isinstance(value, RawValue):
        return value
    return RawValue(workflow.payload_converter().to_payload(value))


def _on_reset(callback: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()

    def reseeded(_: int) -> None:
        # Through the loop, because the SDK checks wait conditions only after something has run.
        loop.call_soon(callback)

    # A new random seed is the only sign of a reset that workflow code gets.
    workflow.register_random_seed_callback(reseeded)


def _final(error: BaseException | None) -> bool:
    return isinstance(error, ApplicationError) and error.non_retryable


def _head_at(error: BaseException | None) -> str:
    """How far an activity had taken the journal when it failed."""
    if isinstance(error, exceptions.TimeoutError):
        return "".join(error.last_heartbeat_details)
    return "".join(error.details) if isinstance(error, ApplicationError) else ""


def _cancelled() -> bool:
    return workflow.cancellation_reason() is not None


async def _until(ready: Callable[[], bool], timeout: float | None = None, why: str = "") -> None:
    """Wait without being interrupted by a cancel request, which the loop handles as a fact."""
    while not ready():
        try:
            await workflow.wait_condition(ready, timeout=timeout, timeout_summary=why or None)
        except TimeoutError:
            return
        except asyncio.CancelledError:
            if not _cancelled():
                raise
