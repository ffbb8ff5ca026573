"""What a run tells its activities in headers, which replay and older workers both ignore.

The head of its hash chain goes to each, and on through continue-as-new. Admission also learns
whether the run lacks a fairness key.
"""

from collections.abc import Mapping
from typing import Any, NoReturn

from temporalio import worker, workflow
from temporalio.api.common.v1 import Payload

from interlock.contracts.payloads import HEAD_HEADER, NO_KEY_HEADER, Activity
from interlock.workflows.agent_run import AgentRun

_ENOUGH = 24  # characters of "seq:hash", since history keeps them for each activity


class SendsHeaders(worker.Interceptor):
    def workflow_interceptor_class(
        self, input: worker.WorkflowInterceptorClassInput
    ) -> type[worker.WorkflowInboundInterceptor]:
        return _Inbound


class _Inbound(worker.WorkflowInboundInterceptor):
    def init(self, outbound: worker.WorkflowOutboundInterceptor) -> None:
        super().init(_Outbound(outbound))


class _Outbound(worker.WorkflowOutboundInterceptor):
    def start_activity(self, input: worker.StartActivityInput) -> workflow.ActivityHandle[Any]:
        input.headers = _for_activity(input.activity, input.headers)
        return super().start_activity(input)

    def start_local_activity(
        self, input: worker.StartLocalActivityInput
    ) -> workflow.ActivityHandle[Any]:
        input.headers = _for_activity(input.activity, input.headers)
        return super().start_local_activity(input)

    def continue_as_new(self, input: worker.ContinueAsNewInput) -> NoReturn:
        input.headers = _with_head(input.headers)
        super().continue_as_new(input)


def _for_activity(name: str, headers: Mapping[str, Payload]) -> Mapping[str, Payload]:
    if name == Activity.ADMIT and not workflow.info().priority.fairness_key:
        headers = {**headers, NO_KEY_HEADER: Payload()}
    return _with_head(headers)


def _with_head(headers: Mapping[str, Payload]) -> Mapping[str, Payload]:
    run = workflow.instance()
    if isinstance(run, AgentRun) and run.head:
        return {**headers, HEAD_HEADER: Payload(data=run.head[:_ENOUGH].encode())}
    return headers
