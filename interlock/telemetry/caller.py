"""The caller's trace, as a header of the workflow."""

from typing import Any

from opentelemetry.context import Context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from temporalio import client
from temporalio.api.common.v1 import Payload
from temporalio.converter import PayloadConverter

# The header of Temporal's own OpenTelemetry interceptors, in every language.
HEADER = "_tracer-data"

_W3C = TraceContextTextMapPropagator()


def read(header: Payload | None) -> Context:
    """A header that makes no sense is no reason to refuse a run."""
    if header is None:
        return Context()
    try:
        return _W3C.extract(PayloadConverter.default.from_payload(header), Context())
    except Exception:
        return Context()


def sending_traces(temporal: client.Client) -> client.Client:
    config = temporal.config()
    config["interceptors"] = [*config["interceptors"], _Sending()]
    return client.Client(**config)


class _Sending(client.Interceptor):
    def intercept_client(self, next: client.OutboundInterceptor) -> client.OutboundInterceptor:
        return _Start(next)


class _Start(client.OutboundInterceptor):
    async def start_workflow(
        self, input: client.StartWorkflowInput
    ) -> client.WorkflowHandle[Any, Any]:
        carrier: dict[str, str] = {}
        _W3C.inject(carrier)
        if carrier:
            input.headers = {HEADER: PayloadConverter.default.to_payload(carrier), **input.headers}
        return await super().start_workflow(input)
