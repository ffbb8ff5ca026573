"""Posting one alert of a DeadLetterQueue workflow to the webhook."""

from typing import Any

from interlock.contracts.payloads import Alert
from interlock.core.interruptions import RetryActivity
from interlock.runtime.shared import Runtime


async def alert(runtime: Runtime, sent: dict[str, Any]) -> None:
    if runtime.webhook and (problem := await runtime.webhook.alert(Alert.model_validate(sent))):
        raise RetryActivity("WebhookFailed", f"The alert was not delivered: {problem}.")
