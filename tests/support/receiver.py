"""A webhook receiver that checks signatures."""

import base64

import standardwebhooks

from tests.support.http import Server

SECRET = "whsec_" + base64.b64encode(b"0123456789abcdef01234567").decode()


class Receiver(Server):
    def __init__(self):
        self.alerts, self.ids, self.refusals = [], [], 0

    def handle(self, method, path, headers, body):
        alert = standardwebhooks.Webhook(SECRET).verify(body, dict(headers))
        self.ids.append(headers["webhook-id"])
        if len(self.ids) <= self.refusals:
            return 500, {}
        self.alerts.append(alert)
        return 200, {}

    @property
    def story(self):
        return [(alert["type"], alert["data"]["cause"]) for alert in self.alerts]
