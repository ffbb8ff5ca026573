"""An OTLP collector that decodes what it is sent."""

import threading
from collections import Counter
from types import SimpleNamespace

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.http import Server


def attributes(item):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in item.attributes}


class Collector(Server):
    """While `awake` is clear, it takes requests and never answers."""

    def __init__(self):
        self.bodies, self.spans, self.logs = [], [], []
        self.metrics = {}  # the latest of each
        self.awake = threading.Event()
        self.awake.set()

    def __exit__(self, *_):
        self.awake.set()
        super().__exit__()

    def handle(self, method, path, headers, body):
        self.bodies.append(body)
        self.awake.wait(120)
        if path == "/v1/traces":
            for each in ExportTraceServiceRequest.FromString(body).resource_spans:
                self.spans += [_span(span) for scope in each.scope_spans for span in scope.spans]
        elif path == "/v1/metrics":
            for each in ExportMetricsServiceRequest.FromString(body).resource_metrics:
                self.metrics |= {m.name: m for scope in each.scope_metrics for m in scope.metrics}
        else:
            for each in ExportLogsServiceRequest.FromString(body).resource_logs:
                self.logs += [log for scope in each.scope_logs for log in scope.log_records]
        return 200, {}

    def named(self, name):
        return [span for span in self.spans if span.name == name]

    def points(self, name):
        metric = self.metrics.get(name)
        return getattr(metric, metric.WhichOneof("data")).data_points if metric else []

    def total(self, name, field, *labels):
        """A field of a metric's points, added up by those labels. Zeros are left out."""
        totals = Counter()
        for point in self.points(name):
            totals[tuple(attributes(point).get(label) for label in labels)] += getattr(point, field)
        return +totals


def _span(span):
    return SimpleNamespace(
        name=span.name,
        trace=span.trace_id.hex(),
        id=span.span_id.hex(),
        parent=span.parent_span_id.hex(),
        about=attributes(span),
        status=span.status,
        events=[event.name for event in span.events],
    )
