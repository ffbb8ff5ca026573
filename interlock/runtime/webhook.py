"""Alerts and approval requests as Standard Webhooks, with a `text` field that Slack shows."""

import html
import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import httpx2
import standardwebhooks

from interlock.contracts.payloads import Alert
from interlock.errors import InterlockError


def web_address(url: str, setting: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return url
    raise InterlockError(f"INTERLOCK_{setting} must start with http:// or https://.")


class Webhook:
    def __init__(self, url: str, secret: str | None, setting: str = "WEBHOOK_URL") -> None:
        self._url = web_address(url, setting)
        try:
            self._signer = standardwebhooks.Webhook(secret) if secret else None
        except Exception:
            raise InterlockError(
                "INTERLOCK_WEBHOOK_SECRET must be whsec_ followed by base64. "
                'Make one with: echo "whsec_$(openssl rand -base64 32)"'
            ) from None

    async def alert(self, alert: Alert) -> str | None:
        kind = "dead_letters.cleared" if alert.cleared else "dead_letters.opened"
        data = {"agent": alert.agent, "cause": alert.cause.name, "count": alert.cause.parked}
        data |= alert.cause.model_dump(include={"outage", "runs"})
        return await self.send(alert.id, kind, _text(alert), data)

    async def send(self, id: str, kind: str, text: str, data: dict[str, Any]) -> str | None:
        """Return what went wrong, if anything, in words that leave out the URL: it is a secret."""
        now = datetime.now(UTC)
        # Slack reads <, > and & as markup, and a run's id is anybody's text.
        text = html.escape(text, quote=False)
        body = json.dumps({"type": kind, "timestamp": now.isoformat(), "text": text, "data": data})
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
        }
        if self._signer:
            headers["webhook-signature"] = self._signer.sign(id, now, body)
        try:
            async with httpx2.AsyncClient(timeout=10) as http:
                response = await http.post(self._url, content=body, headers=headers)
        except httpx2.HTTPError as error:
            return type(error).__name__
        return None if response.is_success else f"HTTP {response.status_code}"


def _text(alert: Alert) -> str:
    cause = alert.cause
    if alert.cleared:
        return f"Interlock, agent {alert.agent}: all clear for {cause.name}."
    text = f"Interlock, agent {alert.agent}: {cause.name}"
    text += " is down, and runs are waiting for it." if cause.outage else " needs an operator."
    if cause.parked:
        text += f" Dead letters: {cause.parked} ({', '.join(cause.runs)})."
        text += f" See: interlock dlq list --cause {cause.name}"
    return text
