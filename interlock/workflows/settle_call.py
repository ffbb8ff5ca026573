"""SettleCall: give a pending call its result, from any Temporal client."""

from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.exceptions import ActivityError

from interlock.contracts.payloads import SETTLE_WORKFLOW, Activity
from interlock.contracts.tasks import HEARTBEAT_TIMEOUT


@workflow.defn(name=SETTLE_WORKFLOW, sandboxed=False)
class SettleCall:
    @workflow.run
    async def run(self, *given: Any) -> Any:
        try:
            return await workflow.execute_activity(
                Activity.SETTLE,
                list(given),
                start_to_close_timeout=timedelta(minutes=2),
                heartbeat_timeout=timedelta(seconds=HEARTBEAT_TIMEOUT),
            )
        except ActivityError as error:
            raise error.cause or error from None
