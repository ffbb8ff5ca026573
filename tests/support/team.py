"""A workflow of a team's own, with an agent's run as its child."""

from datetime import timedelta

from temporalio import workflow


@workflow.defn
class Refunds:
    @workflow.run
    async def run(self) -> str:
        result = await workflow.execute_child_workflow(
            "AgentRun", {"agent": "agent", "input": "go"}, id=f"{workflow.info().workflow_id}/agent"
        )
        return await workflow.execute_activity(
            "thank", result["output"], start_to_close_timeout=timedelta(seconds=30)
        )
