import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from interlock import Agent, InterlockError, Retry
from interlock.contracts.machine import Phase, Reason
from interlock.demo.ledger import Ledger
from interlock.demo.screen import Screen
from interlock.demo.take import Take
from interlock.demo.verdict import judge
from tests.support.http import DROP
from tests.support.provider import OpenAI

INTERLOCK = [sys.executable, "-m", "interlock"]

STORY = [
    "The model is scripted",
    "1. A call is denied and repaired",
    "denies refund (within_total)",
    "PAYS $42.00 on order A1",
    "2. An acknowledgement is lost",
    "PAYS $18.50 on order B2 as re_2, then hangs up",
    "sends the receipt of re_2 again",
    "3. The worker is killed",
    "PAYS $129.00 on order C3",
    "demo kill -9",
    "sends the receipt of re_3 again",
    "4. A run is parked and redriven",
    "answers 503",
    "retries_exhausted",
    "retry by demo",
    "PAYS $64.00 on order D4",
    "5. The same refund is asked for again",
    "of ticket-1: not run again",
    "denies refund (already_done)",
    "A1 $42.00 1 1 $42.00",
    "B2 $18.50 2 1 $18.50",
    "C3 $129.00 2 1 $129.00",
    "D4 $64.00 4 1 $64.00",
    "PASSED.",
    "Temporal UI: http://127.0.0.1:",
]


def processes_using(folder):
    """The worker has the folder in its environment, and the servers in their arguments."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        for name in ("cmdline", "environ"):
            with suppress(OSError):
                if os.fsencode(folder) in (process / name).read_bytes():
                    found.append(process.name)
    return found


@pytest.fixture
def foreign_settings():
    """A caller's own servers and proxy, at a port that refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        yield {
            "TEMPORAL_ADDRESS": address,
            "TEMPORAL_NAMESPACE": "production",
            "INTERLOCK_DATABASE_URL": f"postgresql://{address}/production",
            "INTERLOCK_POOL_SIZE": "many",
            "PGSSLMODE": "require",
            # Not https_proxy: a first run may need the real one to fetch the servers.
            "http_proxy": f"http://{address}",
            "no_proxy": "",
        }


@pytest.mark.slow
def test_the_demo_tells_its_story_and_leaves_nothing_behind(tmp_path, foreign_settings):
    plain = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"}
    demo = subprocess.Popen(
        [*INTERLOCK, "demo", "--keep"],
        cwd=tmp_path,
        env=plain | foreign_settings | {"TMPDIR": str(tmp_path), "COLUMNS": "100"},
        stdout=subprocess.PIPE,
        text=True,
    )
    with demo:
        try:
            shown = ""
            while "Ctrl-C" not in shown and (line := demo.stdout.readline()):
                shown += line
            rest = " ".join(shown.split())
            for words in STORY:
                _, found, rest = rest.partition(words)
                assert found, f"{words!r} is missing or out of order in:\n{shown}"
            assert shown.count("PAYS") == 4
            assert max(len(line) for line in shown.splitlines() if "export" not in line) <= 100

            exported = dict(re.findall(r"export (\w+)=(\S+)", shown))
            command = re.search(r"interlock (runs show \S+)", shown)[1].split()
            timeline = subprocess.check_output(
                [*INTERLOCK, *command], cwd=tmp_path, env=plain | exported, text=True
            )
            assert "retry by demo" in timeline
            assert sys.platform != "linux" or len(set(processes_using(tmp_path))) >= 5
        finally:
            demo.send_signal(signal.SIGTERM)
    assert demo.returncode == 0
    assert processes_using(tmp_path) == []
    assert list(tmp_path.iterdir()) == []


def run(phase=Phase.COMPLETED, reason=None, refund_id="re_1"):
    output = {"refund_id": refund_id}
    return SimpleNamespace(id="r", phase=phase, reason=reason, failure=None, output=output)


@pytest.mark.parametrize(
    ("requests", "runs", "missed", "words"),
    [
        ([("k1", 100), ("k1", 100)], [run()], [], "PASSED."),
        ([("k1", 100), ("k2", 100)], [run()], [], "FAILED. Order A1 was refunded 2 times."),
        ([("k1", 101)], [run()], [], "FAILED. Refund re_1 is more than was paid"),
        ([], [run(refund_id=None)], [], "Order A1 was not refunded."),
        ([("k1", 100)], [run(Phase.DEAD_LETTERED, Reason.FIXATION)], [], "parked as fixation"),
        ([("k1", 100)], [run(refund_id="re_9")], [], "a refund that the ledger did not make"),
        ([("k1", 100)], [run()], ["A scene"], '"A scene" was not seen.'),
    ],
)
def test_the_verdict_comes_from_the_ledger_and_the_runs(requests, runs, missed, words):
    with Ledger({"A1": 100}) as ledger:
        for key, cents in requests:
            ledger.receive(key, "A1", cents)
    passed, why = judge(ledger, runs, missed)
    assert words in why
    assert passed == (words == "PASSED.")


@pytest.mark.slow
def test_a_bad_model_is_refused_before_anything_starts(tmp_path):
    done = subprocess.run(
        [*INTERLOCK, "demo", "--model", "nonsense:model"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot use the model 'nonsense:model'" in done.stderr
    assert "Traceback" not in done.stderr


class Failing(OpenAI):
    """Its `reply` is a response, or an event to wait for."""

    def __init__(self, reply):
        self.reply = reply

    def handle(self, *_):
        if isinstance(self.reply, threading.Event):
            self.reply.wait()
            return DROP
        return self.reply


def refusal(status, **more):
    return status, {"error": {"message": "the server's words", **more}}


async def test_a_model_that_fails_is_told_by_its_true_cause(world, serve):
    over = threading.Event()
    causes = {
        "did not finish a reply in time": over,
        "refused the API key": refusal(401),
        "no such model or route": refusal(404),
        "limits the rate": refusal(429),
        "no quota": refusal(429, code="insufficient_quota"),
        "fault is the server's": refusal(500),
        "connection failed": DROP,
        "the server's words": refusal(400),
    }

    async def told(agent):
        screen = Screen(say=lambda *_: None, table=None, sentence=lambda _: None)
        run_id = await world.start(agent.name, "go")
        take = Take(run_id, world.client, Ledger({}), SimpleNamespace(check=lambda: None), screen)
        with take.ledger, pytest.raises(InterlockError) as raised:
            await take.follow()
        return str(raised.value)

    with ExitStack() as servers:
        servers.callback(over.set)
        agents = []
        for number, reply in enumerate(causes.values()):
            provider = OpenAIProvider(servers.enter_context(Failing(reply)).url, api_key="none")
            model = OpenAIChatModel(name := f"model-{number}", provider=provider)
            timeout = 0.2 if reply is over else 60
            agents.append(Agent(name, model=model, retry=Retry(max_attempts=1), timeout=timeout))
        async with serve(*agents):
            messages = await asyncio.gather(*map(told, agents))
    *advice, _ = causes
    for cause, message in zip(causes, messages, strict=True):
        assert cause in message
        assert [other for other in advice if other in message and other != cause] == []
        assert ("API key" in message) == ("API key" in cause)
