"""Giving activities their trace: the caller's for admission, and the run's for hooks."""

from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Any

from opentelemetry.context import Context
from temporalio import activity, worker, workflow

from interlock.contracts.machine import WORKING, State
from interlock.contracts.payloads import Activity, ExpectedPosition
from interlock.errors import Unreachable
from interlock.journal.database import Journal
from interlock.journal.queries import telemetry
from interlock.journal.transaction import RunTransaction
from interlock.telemetry import caller
from interlock.telemetry.context import Trace
from interlock.telemetry.names import SPANNED

if TYPE_CHECKING:
    from interlock.telemetry.spans import Spans

# Temporal's interceptors overwrite the caller's header on the way to an activity.
_FORWARDED = "interlock-caller"
_REMEMBERED = 10_000

_admitting: ContextVar[tuple["Spans", Context]] = ContextVar("admitting")
_tracing: ContextVar[tuple["Interceptor", Journal]] = ContextVar("tracing")


def begin_trace(run: RunTransaction) -> None:
    """Called by admission. Whether the run is sampled is decided here, once for all workers."""
    admitting = _admitting.get(None)
    if admitting and run.row.traceparent is None and run.state.phase in WORKING:
        spans, parent = admitting
        run.set(traceparent=spans.begin(run, parent).traceparent)


@asynccontextmanager
async def in_phase(expected: ExpectedPosition) -> AsyncIterator[None]:
    """Let the spans of hooks nest under the run's."""
    with ExitStack() as exits:
        if expected.phase in WORKING and (tracing := _tracing.get(None)):
            interceptor, journal = tracing
            trace, state = await interceptor.recall(journal, activity.info().workflow_id or "")
            if trace:
                own = expected.phase in SPANNED
                span = trace.phase(expected.position) if own else trace.invocation(state)
                exits.enter_context(trace.current(span))
        yield


class Interceptor(worker.Interceptor):
    def __init__(self) -> None:
        self.tracing: tuple[Journal, Spans] | None = None
        self._known: OrderedDict[str, tuple[Trace | None, State]] = OrderedDict()

    def workflow_interceptor_class(
        self, input: worker.WorkflowInterceptorClassInput
    ) -> type[worker.WorkflowInboundInterceptor] | None:
        return _Forwarding  # asked before the worker runs, and so before `tracing` is known

    def intercept_activity(
        self, next: worker.ActivityInboundInterceptor
    ) -> worker.ActivityInboundInterceptor:
        return _Traced(next, self, *self.tracing) if self.tracing else next

    def remember(self, run_id: str, trace: Trace | None, state: State) -> None:
        self._known[run_id] = trace, state
        self._known.move_to_end(run_id)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)

    async def recall(self, journal: Journal, run_id: str) -> tuple[Trace | None, State]:
        if run_id not in self._known:
            with suppress(Unreachable):  # the activity will find that out for itself
                if row := await journal.transact(partial(telemetry.trace_of, run_id=run_id)):
                    state = State.model_validate(row.context_snapshot)
                    self.remember(run_id, Trace.parse(run_id, row.traceparent), state)
        return self._known.get(run_id) or (None, State())


class _Traced(worker.ActivityInboundInterceptor):
    def __init__(
        self,
        next: worker.ActivityInboundInterceptor,
        owner: Interceptor,
        journal: Journal,
        spans: "Spans",
    ) -> None:
        super().__init__(next)
        self._owner, self._journal, self._spans = owner, journal, spans

    async def execute_activity(self, input: worker.ExecuteActivityInput) -> Any:
        # An activity has a context of its own, so these need no resetting.
        _tracing.set((self._owner, self._journal))
        if activity.info().activity_type == Activity.ADMIT:
            _admitting.set((self._spans, caller.read(input.headers.get(_FORWARDED))))
        return await super().execute_activity(input)


class _Forwarding(worker.WorkflowInboundInterceptor):
    """It adds a header and no command, so histories replay with it and without."""

    def init(self, outbound: worker.WorkflowOutboundInterceptor) -> None:
        super().init(_Admission(outbound))


class _Admission(worker.WorkflowOutboundInterceptor):
    def start_activity(self, input: worker.StartActivityInput) -> workflow.ActivityHandle[Any]:
        _forward(input)
        return super().start_activity(input)

    def start_local_activity(
        self, input: worker.StartLocalActivityInput
    ) -> workflow.ActivityHandle[Any]:
        _forward(input)
        return super().start_local_activity(input)


def _forward(input: worker.StartActivityInput | worker.StartLocalActivityInput) -> None:
    if input.activity == Activity.ADMIT and caller.HEADER in (headers := workflow.info().headers):
        input.headers = {**input.headers, _FORWARDED: headers[caller.HEADER]}
