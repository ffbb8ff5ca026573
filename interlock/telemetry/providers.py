"""OpenTelemetry's providers: the host program's, or new ones if the OTEL_* variables ask.

The SDK is imported only if there is something for it to do.
"""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points, version
from typing import TYPE_CHECKING, Any

from opentelemetry import logs, metrics, trace

from interlock.errors import InterlockError, MissingExtra
from interlock.telemetry.names import SCHEMA_URL

if TYPE_CHECKING:
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import Tracer

_OTLP = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}
# A killed worker loses its batch. With the SDK's default that is five seconds of spans.
_BATCH_MILLISECONDS = 200

log = logging.getLogger("interlock")

# They outlive a worker, because a process can set its providers only once. None has the SDK's exit
# handler, which would wait for a dead collector.
_ours: list[Any] = []


@dataclass(frozen=True)
class Signals:
    """None for each one that is off."""

    tracer: "Tracer | None" = None
    meter: metrics.Meter | None = None
    logger: logs.Logger | None = None


def set_up(scraped: bool = False) -> Signals:
    """`scraped` asks for metrics even if no exporter does."""
    if _setting("SDK_DISABLED") == "true":
        return Signals()
    if not _is_set(trace.get_tracer_provider()) and (exporters := _exporters("traces")):
        trace.set_tracer_provider(_keep(_tracing(exporters)))
    if not _is_set(metrics.get_meter_provider()) and (
        (exporters := _exporters("metrics")) or scraped
    ):
        metrics.set_meter_provider(_keep(_metering(exporters)))
    if not _is_set(logs.get_logger_provider()) and (exporters := _exporters("logs")):
        logs.set_logger_provider(_keep(_logging(exporters)))

    def scoped(provider: Any, get: str) -> Any:
        if not _is_set(provider):
            return None
        return getattr(provider, get)("interlock", version("interlock"), SCHEMA_URL)

    tracer = scoped(trace.get_tracer_provider(), "get_tracer")
    return Signals(
        tracer and _of_the_sdk(tracer),
        scoped(metrics.get_meter_provider(), "get_meter"),
        scoped(logs.get_logger_provider(), "get_logger"),
    )


def flush_spans() -> None:
    """It blocks for as long as the exporter keeps trying."""
    provider: Any = trace.get_tracer_provider()
    provider.force_flush()


def flushes() -> list[Callable[[], object]]:
    return [provider.force_flush for provider in _ours]


def _setting(name: str) -> str:
    return os.environ.get(f"OTEL_{name}".upper(), "").strip().lower()


def _is_set(provider: object) -> bool:
    """The API's own providers are placeholders."""
    api = ("opentelemetry.trace", "opentelemetry.metrics", "opentelemetry.logs")
    return not type(provider).__module__.startswith(api)


def _keep(provider: Any) -> Any:
    _ours.append(provider)
    return provider


def _exporters(signal: str) -> list[Any]:
    endpoint = _setting(f"EXPORTER_OTLP_{signal}_ENDPOINT") or (
        signal != "logs" and _setting("EXPORTER_OTLP_ENDPOINT")
    )
    wanted = _setting(f"{signal}_EXPORTER") or ("otlp" if endpoint else "none")
    names = dict.fromkeys(name.strip() for name in wanted.split(","))
    return [_exporter(signal, name) for name in names if name not in ("none", "")]


def _exporter(signal: str, name: str) -> Any:
    if name == "otlp":
        protocol = _setting(f"EXPORTER_OTLP_{signal}_PROTOCOL") or _setting(
            "EXPORTER_OTLP_PROTOCOL"
        )
        if (protocol := protocol or "http/protobuf") not in _OTLP:
            raise InterlockError(
                f"OTEL_EXPORTER_OTLP_PROTOCOL is {protocol!r}. Use http/protobuf or grpc."
            )
        name = _OTLP[protocol]
    variable = f"OTEL_{signal.upper()}_EXPORTER"
    installed = entry_points(group=f"opentelemetry_{signal}_exporter")
    if name not in installed.names:
        if name == _OTLP["grpc"]:
            raise MissingExtra("OTLP over gRPC", "grpc")
        raise InterlockError(
            f"{variable} names {name!r}, which is not installed. "
            f"Use one of: {', '.join(sorted(installed.names | {'otlp', 'none'}))}."
        )
    try:
        return installed[name].load()()
    except Exception as error:
        raise InterlockError(f"{variable}: {name} cannot start: {error}") from None


def _resource() -> "Resource":
    from opentelemetry.sdk.resources import Resource

    found = Resource.create()
    named = not str(found.attributes["service.name"]).startswith("unknown_service")
    return found if named else found.merge(Resource({"service.name": "interlock"}))


def _tracing(exporters: list[Any]) -> trace.TracerProvider:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=_resource(), shutdown_on_exit=False)
    delay = None if _setting("BSP_SCHEDULE_DELAY") else _BATCH_MILLISECONDS
    for exporter in exporters:
        provider.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=delay))
    return provider


def _metering(exporters: list[Any]) -> metrics.MeterProvider:
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import MetricReader, PeriodicExportingMetricReader

    readers = [
        each if isinstance(each, MetricReader) else PeriodicExportingMetricReader(each)
        for each in exporters
    ]
    return MeterProvider(readers, _resource(), shutdown_on_exit=False)


def _logging(exporters: list[Any]) -> logs.LoggerProvider:
    from opentelemetry.sdk.logs import LoggerProvider
    from opentelemetry.sdk.logs.export import BatchLogRecordProcessor

    provider = LoggerProvider(_resource(), shutdown_on_exit=False)
    for exporter in exporters:
        provider.add_log_record_processor(BatchLogRecordProcessor(exporter))
    return provider


def _of_the_sdk(tracer: trace.Tracer) -> "Tracer | None":
    """Some providers, such as Temporal's replay-safe one, wrap the SDK's tracer in their own."""
    from opentelemetry.sdk.trace import Tracer

    for each in (tracer, *vars(tracer).values()):
        if isinstance(each, Tracer):
            return each
    log.warning("Runs are not traced: %s is not built on OpenTelemetry's SDK.", type(tracer))
    return None
