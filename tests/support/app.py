"""The app that the tests' worker processes serve. Each agent's output is all that it heard."""

import json
import os

from interlock import Quota, Retry
from tests.support.payments import PAY, agent, paying

URL = os.environ["LEDGER_URL"]
SCRIPT = [PAY, json.dumps]

agents = [
    agent(SCRIPT, paying(URL, retry=Retry(max_attempts=2, initial=0)), name="idempotent"),
    agent(SCRIPT, paying(URL, "write"), name="write"),
    agent(SCRIPT, paying(URL, scopes=["pay"]), name="scoped"),
    agent(SCRIPT, paying(URL, quotas=[Quota(750, of="cents", per="tenant")]), name="capped"),
    agent([lambda heard: f"You said: {heard[-1]}"] * 9, name="chat", conversational=True),
]
