"""Alerts as Standard Webhooks, with a `text` field that Slack shows."""

import html
import json
from datetime import UTC, datetime
from urllib.parse import urlsplit

import httpx2
import standardwebhooks

from interlock.core.errors import InterlockError
from interlock.core.payloads import Alert


class Webhook:
    def __init__(self, url: str, secret: str | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InterlockError("INTERLOCK_WEBHOOK_URL must start with http:// or https://.")
        self._url = url
        try:
            self._signer = standardwebhooks.Webhook(secret) if secret else None
        except Exception:
            raise InterlockError(
                "INTERLOCK_WEBHOOK_SECRET must be whsec_ followed by base64. "
                'Make one with: echo "whsec_$(openssl rand -base64 32)"'
            ) from None

    async def send(self, alert: Alert) -> str | None:
        """Return what went wrong, if anything, in words that leave out the URL: it is a secret."""
        now = datetime.now(UTC)
        body = json.dumps(
            {
                "type": "dead_letters.cleared" if alert.cleared else "dead_letters.opened",
                "timestamp": now.isoformat(),
                # Slack reads <, > and & as markup, and a run's id is anybody's text.
                "text": html.escape(_text(alert), quote=False),
                "data": {"agent": alert.agent, **alert.cause.model_dump()},
            }
        )
        headers = {
            "content-type": "application/json",
            "webhook-id": alert.id,
            "webhook-timestamp": str(int(now.timestamp())),
        }
        if self._signer:
            headers["webhook-signature"] = self._signer.sign(alert.id, now, body)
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
