"""Acting on the headers that a run sends with its activities."""

from typing import Any

from temporalio import activity, worker

from interlock.contracts.payloads import HEAD_HEADER, NO_KEY_HEADER, Activity
from interlock.journal import checkpoint
from interlock.journal.checkpoint import Checkpoint
from interlock.worker import fairness


class ReadsHeaders(worker.Interceptor):
    def intercept_activity(
        self, next: worker.ActivityInboundInterceptor
    ) -> worker.ActivityInboundInterceptor:
        return _Inbound(next)


class _Inbound(worker.ActivityInboundInterceptor):
    async def execute_activity(self, input: worker.ExecuteActivityInput) -> Any:
        info = activity.info()
        if info.activity_type not in list(Activity):
            return await super().execute_activity(input)
        sent = input.headers[HEAD_HEADER].data.decode() if HEAD_HEADER in input.headers else ""
        # An earlier attempt of this activity may have got further than the workflow knows.
        head = next(iter(info.heartbeat_details), "") or sent
        admitted = bool(head) or info.activity_type != Activity.ADMIT
        checkpoint.current.set(known := Checkpoint(info.workflow_id or "", admitted, head))
        answer = await super().execute_activity(input)
        if NO_KEY_HEADER in input.headers and known.saved:
            await fairness.assign_key(activity.client(), known.saved.principal)
        return answer
