"""Logs: a line for each event, and formats that carry the run's and the trace's ids."""

import atexit
import json
import logging
import queue
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.logs import Logger, SeverityNumber
from temporalio import activity, runtime

from interlock.agents.agent import Agent
from interlock.contracts.events import AuditEvent, EventType
from interlock.contracts.machine import ENDED, Trigger
from interlock.journal.transaction import RunTransaction
from interlock.masking.credentials import hide_in_text
from interlock.telemetry import names
from interlock.telemetry.context import Trace

_LEVELS: dict[str, int] = {
    EventType.DEAD_LETTER: logging.WARNING,
    EventType.MODEL_ERROR: logging.INFO,
    EventType.TOOL_ERROR: logging.INFO,
    EventType.LATE_OUTCOME: logging.INFO,
    EventType.DELIVERY: logging.INFO,
    EventType.APPROVAL: logging.INFO,
    EventType.OPERATOR: logging.INFO,
}
_NOTABLE = (Trigger.STARTED, Trigger.DEFERRED, Trigger.RELEASED)
_SEVERITIES = {
    logging.DEBUG: SeverityNumber.DEBUG,
    logging.INFO: SeverityNumber.INFO,
    logging.WARNING: SeverityNumber.WARN,
}

log = logging.getLogger("interlock.events")


def log_events(
    run: RunTransaction,
    events: Sequence[AuditEvent],
    agents: Mapping[str, Agent],
    exported: Logger | None,
) -> None:
    for event in events:
        level = min(_level(event), logging.INFO) if run.row.dry_run else _level(event)
        if not log.isEnabledFor(level):
            continue
        type, agent, its = event["event_type"], run.state.config.agent, Trace.of(run)
        facts = names.facts(event, run.state.config, agents)
        message = " ".join([type, *(f"{name}={value}" for name, value in facts.items())])
        fields = {"run_id": run.id, "agent": agent, "event": type, "seq": event["seq"], **facts}
        context = its.context(its.invocation(run.state)) if its else Context()
        log.log(level, "%s", message, extra={"interlock": fields | _ids(context)})
        if exported:
            exported.emit(
                context=context,
                severity_number=_SEVERITIES[level],
                body=message,
                attributes={f"interlock.{name}": value for name, value in fields.items()},
                event_name=f"interlock.{type}",
            )


def _level(event: AuditEvent) -> int:
    if event["event_type"] == "transition" and (
        event["input_payload"]["trigger"] in _NOTABLE or event["output_payload"]["to"] in ENDED
    ):
        return logging.INFO
    return _LEVELS.get(event["event_type"], logging.DEBUG)


def _ids(context: Context | None = None) -> dict[str, str]:
    span = trace.get_current_span(context).get_span_context()
    if not span.is_valid:
        return {}
    return {"trace_id": f"{span.trace_id:032x}", "span_id": f"{span.span_id:016x}"}


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    run = {"run_id": activity.info().workflow_id} if activity.in_activity() else {}
    return getattr(record, "interlock", None) or run | _ids()


class JsonFormatter(logging.Formatter):
    """A `logging.Formatter` that writes each record as a JSON object on one line.

    It adds the ids of the run and the trace from the current context, so it must run in the thread
    that logs.
    """

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": hide_in_text(super().format(record)),
        }
        return json.dumps(line | _fields(record), default=str)


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return hide_in_text(super().format(record))

    def formatMessage(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        ids = (f" {name}={fields[name]!r}" for name in ("run_id", "trace_id") if name in fields)
        return super().formatMessage(record) + "".join(ids)


def log_to_stderr(format: str, level: str) -> None:
    """Through a queue, so that a slow reader of the stream cannot hold up a run."""
    handler = QueueHandler(queue.SimpleQueue())
    text = _TextFormatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(JsonFormatter() if format == "json" else text)
    writer = QueueListener(handler.queue, logging.StreamHandler())
    writer.start()
    atexit.register(writer.stop)
    logging.basicConfig(handlers=[handler])
    logging.getLogger("interlock").setLevel(level.upper())
    if format == "json":  # or warnings and Temporal's core would write lines of their own
        logging.captureWarnings(True)
        forwarding = runtime.LogForwardingConfig(logging.getLogger("temporalio"))
        core = runtime.LoggingConfig(runtime.LoggingConfig.default.filter, forwarding)
        forwarded = runtime.Runtime(telemetry=runtime.TelemetryConfig(logging=core))
        runtime.Runtime.set_default(forwarded, error_if_already_set=False)
