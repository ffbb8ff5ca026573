"""A run's spans, made after the fact from its events.

Only `invoke_agent` has children among them. It is made from a row that the journal keeps until the
span has been sent, so a worker that dies with its batch loses leaves and never a parent.
"""

import copy
import os
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from opentelemetry.context import Context
from opentelemetry.sdk.trace import Tracer
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON, Decision
from opentelemetry.trace import Span, SpanKind, StatusCode, get_current_span

from interlock.agents.agent import Agent
from interlock.contracts.events import AttemptEndEvent, AuditEvent, TransitionEvent
from interlock.contracts.machine import Phase, State
from interlock.core.attempts import Attempt
from interlock.journal.tables import AnyRow
from interlock.journal.transaction import RunTransaction
from interlock.telemetry import names
from interlock.telemetry.context import Trace, derive
from interlock.telemetry.names import AGENT, ERROR, OPERATION, OUTCOME, TOOL
from interlock.text import dumps

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_ARGUMENTS_KEPT = 1000


class _Chosen(IdGenerator):
    trace_id = span_id = 0

    def generate_trace_id(self) -> int:
        return self.trace_id

    def generate_span_id(self) -> int:
        return self.span_id


class Spans:
    def __init__(self, tracer: Tracer, agents: Mapping[str, Agent]) -> None:
        # The API cannot choose a span's id. A copy still feeds the provider's processors.
        self._tracer, self._sampler = copy.copy(tracer), tracer.sampler
        self._tracer.id_generator = self._ids = _Chosen()
        self._tracer.sampler = ALWAYS_ON
        self._agents = agents
        self._capture = os.environ.get(_CAPTURE, "").lower() in (
            "true",
            "span_only",
            "span_and_event",
        )
        self._arguments: dict[str, Any] = {}  # of the calls in flight, by key

    def begin(self, run: RunTransaction, caller: Context) -> Trace:
        parent, agent = get_current_span(caller).get_span_context(), run.state.config.agent
        id = parent.trace_id or derive(16, run.row.idempotency_key)
        decided = self._sampler.should_sample(
            caller, id, f"invoke_agent {agent}", SpanKind.INTERNAL, {AGENT: agent}
        )
        anchor = parent.span_id or Trace(run.id, id, 0, False).invocation(run.state)
        return Trace(run.id, id, anchor, decided.decision is Decision.RECORD_AND_SAMPLE)

    def invocation(self, row: AnyRow) -> None:
        trace, state = Trace.parse(row.run_id, row.traceparent), State.model_validate(row.snapshot)
        if trace is None:
            return
        id, agent = trace.invocation(state), state.config.agent
        about = names.of_model(row.model) | {
            OPERATION: "invoke_agent",
            "gen_ai.agent.version": row.agent_version,
            OUTCOME: state.phase.value,
            "interlock.step": state.step,
            "interlock.undo_of": state.config.undo_of or None,
        }
        about |= {f"interlock.{name}": x for name, x in names.marks(state.config).items()}
        parent = None if id == trace.anchor else trace.anchor
        span = self._start(trace, id, parent, f"invoke_agent {agent}", row.began_at, agent, about)
        if state.reason:
            self._fail(span, state.reason.value, None)
        elif state.failure:
            self._fail(span, state.failure.type, state.failure.message)
        span.end(_nanoseconds(row.ended_at))

    def observe(self, trace: Trace, run: RunTransaction, events: Sequence[AuditEvent]) -> None:
        attempts = [each for tried in run.attempts.values() for each in tried]
        notes: list[AuditEvent] = []
        for event in events:
            match event["event_type"]:
                case "tool_result" | "tool_error" if event["output_payload"].get("waited"):
                    self._pending(trace, run, event)
                case "tool_result" | "tool_error" | "model_reply" | "model_error":
                    self._attempt(trace, run, event, _take(attempts, event))
                case "reconciliation" | "late_outcome" | "delivery":
                    id = trace.span_id("event", event["seq"])
                    name = f"{event['event_type']} {event['tool_name'] or ''}".strip()
                    span = self._of_event(trace, id, name, run, event, {})
                    if dict(event["output_payload"]).get("status") == "conflict":
                        self._fail(span, "conflict", None)
                    span.end(_end(event))
                case "verdict" | "verification" | "approval" | "operator" | "message":
                    notes.append(event)
                case "transition":
                    move = event["input_payload"]
                    if move["from"] in names.SPANNED or "waited" in move:
                        self._phase(trace, run, event, notes)
                    notes = []
                case "tool_attempt" if self._capture:
                    key = event["output_payload"]["idempotency_key"]
                    self._arguments[key] = event["input_payload"]
                    if len(self._arguments) > _ARGUMENTS_KEPT:
                        del self._arguments[next(iter(self._arguments))]

    def _phase(
        self, trace: Trace, run: RunTransaction, event: TransitionEvent, notes: list[AuditEvent]
    ) -> None:
        phase = event["input_payload"]["from"]
        id = trace.phase(event["output_payload"]["delta"]["position"] - 1)
        between = phase in (Phase.AWAITING_INPUT, Phase.DEAD_LETTERED)  # two invocations
        waited = event["input_payload"].get("waited")
        name = f"waiting {waited}" if waited else str(phase)
        span = self._of_event(trace, id, name, run, event, {}, between and trace.anchor)
        for note in notes:
            span.add_event(f"interlock.{note['event_type']}", self._facts(run, note), _end(note))
        span.end(_end(event))

    def _pending(self, trace: Trace, run: RunTransaction, event: AttemptEndEvent) -> None:
        """From the attempt that its target accepted, which has a span already, to its outcome."""
        id, got = trace.span_id("event", event["seq"]), event["output_payload"]
        about = _content(event, None) if self._capture else {}
        span = self._of_event(trace, id, f"pending {event['tool_name']}", run, event, about)
        if got["outcome"] != "ok":
            self._fail(span, got["outcome"], got.get("message"))
        span.end(_end(event))

    def _attempt(
        self, trace: Trace, run: RunTransaction, event: AttemptEndEvent, attempt: Attempt | None
    ) -> None:
        tool, got = event["tool_name"], event["output_payload"]
        about: dict[str, Any]
        if tool:
            name, kind = f"execute_tool {tool}", SpanKind.INTERNAL
            about = {OPERATION: "execute_tool", TOOL: tool, "gen_ai.tool.type": "function"}
            about["gen_ai.tool.call.id"] = attempt and attempt.key
        else:
            about = {OPERATION: "chat", **names.of_model(run.row.model)}
            name, kind = f"chat {about['gen_ai.request.model']}", SpanKind.CLIENT
            about["gen_ai.usage.input_tokens"] = got.get("input_tokens")
            about["gen_ai.usage.output_tokens"] = got.get("output_tokens")
        if self._capture:
            about |= _content(event, attempt and self._arguments.pop(attempt.key, None))
        if attempt:
            id, about["interlock.worker"] = trace.attempt(attempt), attempt.worker
        else:
            id = trace.span_id("event", event["seq"])
        span = self._of_event(trace, id, name, run, event, about, kind=kind)
        if got["outcome"] not in ("ok", "pending"):
            self._fail(span, got["outcome"], got.get("message"))
        span.end(_end(event))

    def _of_event(
        self,
        trace: Trace,
        id: int,
        name: str,
        run: RunTransaction,
        event: AuditEvent,
        about: dict[str, Any],
        parent: int = 0,
        kind: SpanKind = SpanKind.INTERNAL,
    ) -> Span:
        began, about = event["created_at"] - _took(event), self._facts(run, event) | about
        parent = parent or trace.invocation(run.state)
        return self._start(trace, id, parent, name, began, run.state.config.agent, about, kind)

    def _start(
        self,
        trace: Trace,
        id: int,
        parent: int | None,
        name: str,
        began: datetime,
        agent: str,
        about: dict[str, Any],
        kind: SpanKind = SpanKind.INTERNAL,
    ) -> Span:
        self._ids.trace_id, self._ids.span_id = trace.id, id
        attributes = {AGENT: agent, "gen_ai.conversation.id": trace.run_id} | {
            key: value for key, value in about.items() if value is not None
        }
        context = trace.context(parent) if parent else Context()
        return self._tracer.start_span(name, context, kind, attributes, (), _nanoseconds(began))

    def _facts(self, run: RunTransaction, event: AuditEvent) -> dict[str, Any]:
        found = names.facts(event, run.state.config, self._agents)
        labels = {"from": names.PHASE, "to": names.NEXT_PHASE, "tool": names.TOOL}  # as in metrics
        return {labels.get(name, f"interlock.{name}"): value for name, value in found.items()}

    def _fail(self, span: Span, type: str, message: str | None) -> None:
        span.set_attribute(ERROR, type)
        span.set_status(StatusCode.ERROR, message if self._capture else None)


def _take(attempts: list[Attempt], event: AttemptEndEvent) -> Attempt | None:
    """The attempt that an event ended, unless a client wrote the event.

    Events do not name their call, and one reply may call a tool several times.
    """
    ended = (event["tool_name"], event["output_payload"]["attempt"], event["created_at"])
    alike = [each for each in attempts if (each.tool, each.number, each.ended_at) == ended]
    began = event["created_at"] - _took(event)
    found = min(alike, key=lambda each: abs(each.started_at - began), default=None)
    if found:
        attempts.remove(found)
    return found


def _content(event: AttemptEndEvent, arguments: Any) -> dict[str, str | None]:
    """As the journal's events have it: masked, and cut to size."""
    got = event["output_payload"]
    if event["event_type"] != "model_reply":
        both = {"arguments": arguments, "result": got.get("result")}
        return {f"gen_ai.tool.call.{k}": dumps(v) for k, v in both.items() if v is not None}
    parts = [{"type": "text", "content": got["text"]}] if "text" in got else []
    for call in got.get("calls", ()):
        parts.append({"type": "tool_call", "name": call["tool"], "arguments": call["arguments"]})
    flaws = {"truncated": "length", "refused": "content_filter"}
    finish = flaws.get(got.get("flaw", ""), "tool_call" if "calls" in got else "stop")
    message = {"role": "assistant", "parts": parts, "finish_reason": finish}
    return {"gen_ai.output.messages": dumps([message])}


def _took(event: AuditEvent) -> timedelta:
    return timedelta(milliseconds=event["execution_duration_ms"] or 0)


def _end(event: AuditEvent) -> int:
    return _nanoseconds(event["created_at"])


def _nanoseconds(at: datetime) -> int:
    return round(at.timestamp() * 1e6) * 1000
