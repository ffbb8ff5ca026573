"""The trial of chats without its faults, and proof that its checks can fail."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.soak.customers import TOKEN, Chat, breaches
from tests.soak.target import Visit
from tests.support.processes import ROOT, environment

CHAT = Chat("c", "race", confirmed_at=1, stopped_at=3, status="done", reply='[{"number": 1}]')
VISIT, PAID = Visit("c", "c", "key", 1, 7, token=f"{TOKEN}-c", at=2), {"order_id": "c"}


@pytest.mark.slow
@pytest.mark.timeout(500)
def test_no_credential_and_no_erased_message_is_in_a_table_a_history_a_log_or_a_span():
    command = [
        sys.executable,
        "-m",
        "tests.soak.chats",
        "--runs=12",
        "--seed=1",
        "--calm",
        "--json",
    ]
    trial = subprocess.run(command, env=environment(), cwd=ROOT, capture_output=True, text=True)
    assert trial.returncode == 0, trial.stdout + trial.stderr
    assert json.loads(trial.stdout)["users erased"] >= 4


@pytest.mark.parametrize(
    ("chat", "visit", "payments", "breach"),
    [
        ({}, {}, 1, None),
        ({"in_flight": ["key"]}, {"at": 4}, 1, None),
        ({}, {}, 2, "paid twice"),
        ({"confirmed_at": None}, {}, 1, "sent unconfirmed"),
        ({}, {"at": 0.5}, 1, "sent unconfirmed"),
        ({}, {"at": 4}, 1, "sent after the interrupt"),
        ({}, {"token": f"{TOKEN}-d"}, 1, "sent with another's credential"),
        ({"plan": "confirm", "status": "refused", "reply": ""}, {}, 0, "left unpaid"),
        ({"status": "withdrawn"}, {}, 1, "shown as withdrawn"),
        ({"reply": ""}, {}, 0, "shown as done"),
        ({"reply": ""}, {}, 1, "the model heard otherwise"),
    ],
)
def test_the_checks_find_what_is_planted(chat, visit, payments, breach):
    found = breaches([replace(CHAT, **chat)], [replace(VISIT, **visit)], [PAID] * payments)
    assert [*found] == ([f"c: {breach}"] if breach else [])
