"""DeadLetterQueue: one for each agent while it has trouble. It alerts by cause, and redrives.

The journal is the record. A signal only says "look now", so a lost one costs nothing but time.
"""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

from interlock.contracts.payloads import QUEUE_WORKFLOW, Activity, Alert, Cause, Signal, Survey

_GATHER = 2  # seconds in which a burst of dead letters becomes one alert
_LOOK_AGAIN = 300
_CLEAR_ROUNDS = 12
_TIMEOUT = timedelta(seconds=30)
_JOURNAL = RetryPolicy(maximum_interval=timedelta(seconds=10))  # waits out an outage
_WEBHOOK = RetryPolicy(maximum_attempts=6)


@workflow.defn(name=QUEUE_WORKFLOW, sandboxed=False)  # as AgentRun
class DeadLetterQueue:
    def __init__(self) -> None:
        self._signalled = False

    @workflow.signal(name=Signal.DEAD_LETTER)
    def dead_letter(self, letter: dict[str, Any]) -> None:
        self._signalled = True

    @workflow.run
    async def run(self, queue: dict[str, Any]) -> None:
        agent: str = queue["agent"]
        # Cause -> its alert's id, whether that was delivered, and how often its all-clear was
        # not. The id outlives failed deliveries, so that a receiver can drop a copy.
        alerts: dict[str, list[Any]] = queue.get("alerts", {})
        while True:
            await workflow.sleep(_GATHER, summary="gather")
            self._signalled = False
            survey = Survey.read(await _journal(Activity.SURVEY, agent))
            await self._alert(agent, survey, alerts)
            if survey.redrivable:
                await _journal(Activity.REDRIVE, agent)
            workflow.set_current_details(
                "\n".join(f"- `{cause.name}`: {cause.parked} parked" for cause in survey.causes)
            )
            if not (survey.causes or alerts or self._signalled):
                return
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new({"agent": agent, "alerts": alerts})
            if not survey.redrivable:
                with suppress(TimeoutError):
                    await workflow.wait_condition(lambda: self._signalled, timeout=_LOOK_AGAIN)

    async def _alert(self, agent: str, survey: Survey, alerts: dict[str, list[Any]]) -> None:
        causes = {cause.name: cause for cause in survey.causes}
        for name, cause in causes.items():
            id, delivered, _ = alerts.get(name) or (f"msg_{workflow.uuid4().hex}", False, 0)
            alerts[name] = [id, delivered or await _send(Alert(id=id, agent=agent, cause=cause)), 0]
        for name in [name for name in alerts if name not in causes]:
            id, delivered, failures = alerts.pop(name)
            clear = Alert(id=f"{id}_clear", agent=agent, cause=Cause(name=name), cleared=True)
            if delivered and not await _send(clear) and failures < _CLEAR_ROUNDS:
                alerts[name] = [id, delivered, failures + 1]


async def _journal(activity: Activity, agent: str) -> Any:
    return await workflow.execute_activity(
        activity, agent, start_to_close_timeout=_TIMEOUT, retry_policy=_JOURNAL, summary=agent
    )


async def _send(alert: Alert) -> bool:
    try:
        await workflow.execute_activity(
            Activity.ALERT,
            alert.wire(),
            start_to_close_timeout=_TIMEOUT,
            retry_policy=_WEBHOOK,
            summary=f"{'all clear' if alert.cleared else 'alert'} · {alert.cause.name}",
        )
    except ActivityError:
        return False
    return True
