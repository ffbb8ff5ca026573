"""Commands say what happened, and `dev` follows its app."""

import asyncio
import json
import re
import signal

import pytest

from interlock import Budget, ask, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.ports import free_port
from tests.support.processes import Process, command, environment
from tests.support.world import until

pytestmark = pytest.mark.slow

APP = """
import os
os.environ["INTERLOCK_TASK_QUEUE"] = "set-by-the-app"

from interlock import Agent
from interlock.testing import ScriptedModel
from words import ANSWER

agent = Agent("agent", model=ScriptedModel([ANSWER]))
"""


async def test_decisions_say_what_became_of_the_call(world, serve, ledger):
    async def said(*words):
        return (await world.cli(*words)).stdout

    pay = paying(ledger.url, once_per="order_id")
    pay.guard(lambda: ask("Reviewed."))
    async with serve(agent([PAY, "ok"], pay)):
        for who in ("ann", "bob"):
            await world.wait(await world.start("agent", "go", principal={"id": who}))
        first, second = await world.approvals.list()
        assert "The call to pay " in await said("approvals", "approve", first.id)
        await world.result(first.run_id)
        await said("approvals", "approve", second.id)
        await world.result(second.run_id)
    assert "had already been made" in await said("approvals", "list", "--decided")
    assert "pay applied" in await said("runs", "outcome", first.run_id)
    [write] = json.loads(await said("effects", "list", "--tool", "pay", "--key", "A1", "--json"))
    assert (write["run_id"], write["status"], len(ledger.payments)) == (first.run_id, "applied", 1)
    listed = await said("runs", "list", "--requester", "bob", "--since", "1h")
    assert second.run_id in listed and first.run_id not in listed
    assert second.run_id not in await said("runs", "list", "--until", "2020-01-31")
    assert "such as 2030" in (await world.cli("runs", "list", "--since", "Tuesday")).stderr


async def test_a_bulk_retry_says_that_runs_parked_again_and_takes_a_top_up(world, serve):
    capped = {"model_settings": {"max_tokens": 2000}, "daily_budget": Budget(tokens=10)}
    async with serve(agent(["ok"], **capped)):
        runs = [await world.parked("limit_reached") for _ in range(2)]
        assert "Retried 2. Parked again" in (await world.cli("dlq", "retry", "--all")).stdout
        for run in runs:
            await world.wait(run)
        topped = await world.cli("dlq", "retry", "--all", "--top-up", "9000")
        assert topped.stdout.count("The daily budget was raised by 9,000") == 1
        assert [await world.result(run) for run in runs] == ["ok", "ok"]


async def test_long_values_are_printed_whole(world, serve):
    @tool(effect="read")
    async def look() -> str:
        return f"{'row ' * 7500}the cause"

    look.verify(lambda: False)
    async with serve(agent([call("look")], look)):
        run = await world.parked("verification_failed")
    for group in ("runs", "dlq"):
        assert "the cause" not in (await world.cli(group, "show", run)).stdout
        assert "the cause" in (await world.cli(group, "show", run, "--full")).stdout
    assert "Add --full" in (await world.cli("runs", "show", f" {run} ")).stdout


async def test_dev_takes_ports_keeps_its_console_and_reloads_its_app(tmp_path):
    def dev(*options):
        words = ("-m", "interlock", "dev", "app.py", *options)
        return Process(*words, env=environment(), log=tmp_path / "log", cwd=tmp_path)

    def answer():
        env = environment(INTERLOCK_TASK_QUEUE="set-by-the-app")
        return command("run", "agent", "go", env=env, cwd=tmp_path).stdout

    async def logged(text, times):
        await until(lambda: (tmp_path / "log").read_text().count(text) == times, timeout=120)

    ports = [free_port() for _ in range(4)]
    flags = ("--port", "--temporal-ui-port", "--temporal-port", "--postgres-port")
    (tmp_path / "app.py").write_text(APP)
    (tmp_path / "words.py").write_text('ANSWER = "Old."')
    with dev(*(word for pair in zip(flags, ports, strict=True) for word in pair)) as first:
        await logged("Serving", 1)
        assert re.findall(r"127\.0\.0\.1:(\d+)", first.log.read_text())[:4] == [*map(str, ports)]
        assert await asyncio.to_thread(answer) == "Old.\n"
        (tmp_path / "words.py").write_text("ANSWER = (")
        await logged("until the app is saved again", 1)
        (tmp_path / "words.py").write_text('ANSWER = "New."')
        await logged("Serving", 2)
        assert await asyncio.to_thread(answer) == "New.\n"
        first.send_signal(signal.SIGTERM)
        assert await asyncio.to_thread(first.wait, 60) == 0
    with dev("--temporal-port", ports[2], "--temporal-ui-port", ports[1]) as second:
        await logged("Serving", 1)
        assert f"127.0.0.1:{ports[0]}" in second.log.read_text()
        second.kill()
        await logged("Draining", 1)  # its worker does not outlive it
