"""The app that the tests' worker processes serve. Each agent's output is all that it heard."""

import json
import os

from interlock import Quota, Retry, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, paying, request

URL = os.environ["LEDGER_URL"]
SCRIPT = [PAY, json.dumps]


@tool(effect="read")
def peek(order_id: str) -> dict:
    """Through the ledger's own route, so that a test can count and hold it."""
    return request(f"{URL}/pay", {"order_id": order_id, "cents": 0})


PEEKS = [call("peek", order_id="R1"), call("peek", order_id="R2")]

agents = [
    agent(SCRIPT, paying(URL, retry=Retry(max_attempts=2, initial=0)), name="idempotent"),
    agent(SCRIPT, paying(URL, "write"), name="write"),
    agent(SCRIPT, paying(URL, scopes=["pay"]), name="scoped"),
    agent(SCRIPT, paying(URL, quotas=[Quota(750, of="cents", per="tenant")]), name="capped"),
    agent([lambda heard: f"You said: {heard[-1]}"] * 9, name="chat", conversational=True),
    agent([*PEEKS, *SCRIPT], peek, paying(URL), name="local", local=True),
]
