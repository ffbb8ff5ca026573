"""The commands, as processes."""

import asyncio
import json
import signal
import subprocess

import pytest

from interlock import RunFailed
from tests.support.payments import agent
from tests.support.processes import Process, command, environment

pytestmark = pytest.mark.slow


async def json_of(world, *arguments):
    done = await world.cli(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


async def test_a_run_is_started_parked_read_and_resumed(world, spawn, ledger, id):
    spawn()
    ledger.faults += [504, 504]
    started = await world.cli("run", "idempotent", "go", "--id", id)
    assert (started.returncode, f"interlock dlq show {id}" in started.stderr) == (3, True)
    [letter] = await json_of(world, "dlq", "list")
    assert (letter["run_id"], letter["reason"]) == (id, "retries_exhausted")
    shown = (await world.cli("dlq", "show", id)).stdout
    assert all(words in shown for words in ("HTTP Error 504", "Traceback", f"dlq retry {id}"))
    [rehearsed] = await json_of(world, "dlq", "retry", "--agent", "idempotent", "--dry-run")
    assert (rehearsed["retried"], rehearsed["refused"]) == (False, None)
    await json_of(world, "dlq", "retry", id, "--by", "ada")
    again = await world.cli("dlq", "retry", id)
    assert (again.returncode, "retry by ada" in again.stderr) == (1, True)

    await world.result(id)
    timeline = (await world.cli("runs", "show", id)).stdout
    story = ["calls pay", "allows pay", "attempt 2 transient", "parked", "retry by ada", "returns"]
    assert sorted(story, key=timeline.index) == story
    assert [run["phase"] for run in await json_of(world, "runs", "list")] == ["completed"]
    assert (await json_of(world, "replay", "--run", id))[0]["mismatch"] is None
    assert len(ledger.payments) == 1


async def test_temporals_own_cli_scopes_and_conversations(
    world, spawn, ledger, interlock_stack, id
):
    spawn()
    start = {"agent": "chat", "input": "hi"}
    arguments = ["workflow", "start", "--type", "AgentRun", "--task-queue", world.task_queue]
    subprocess.run(
        [interlock_stack.temporal_cli, *arguments, "-w", id, "--input", json.dumps(start)],
        env=world.env,
        check=True,
    )
    text = "[bold]\x1b]0;owned\x07\u202e"
    reply = await world.cli("runs", "send", id, text)
    assert reply.stdout == "You said: [bold]\\x1b]0;owned\\x07\\u202e\n"
    assert "\x1b" not in (await world.cli("runs", "show", id)).stdout
    await json_of(world, "runs", "cancel", id)
    await world.reaches(id, "cancelled")
    assert (await world.cli("runs", "send", id, "hello?")).returncode == 1

    assert "forbidden" in (await world.cli("run", "scoped", "go")).stdout
    assert "number" in (await json_of(world, "run", "scoped", "go", "--scope", "pay"))["output"]
    unknown = await world.cli("run", "nobody", "go")
    assert (unknown.returncode, "serves: idempotent" in unknown.stderr) == (1, True)


async def test_a_run_that_is_not_in_the_journal_is_explained(world, serve, id, caplog):
    assert "There is no run" in (await world.cli("runs", "show", id)).stderr
    await world.start("nobody", "go", id=id)
    assert "is queued" in (await world.cli("runs", "show", id)).stderr
    async with serve(agent(["ok"])):
        with pytest.raises(RunFailed):
            await world.result(id)
    assert "Unknown agent 'nobody'" in (await world.cli("runs", "show", id)).stderr
    assert ("refused: UnknownAgent" in caplog.text, "Traceback" in caplog.text) == (True, False)


async def test_with_no_worker_nothing_is_started(world, id):
    done = await world.cli("run", "chat", "hi", "--id", id)
    assert (done.returncode, "nothing was started" in done.stderr) == (1, True)
    assert "There is no run" in (await world.cli("runs", "cancel", id)).stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (None, "There is no Python file"),
        ("def (", "SyntaxError"),
        ("import not_installed", 'app.py", line 1'),
        ("x = 1", "has no agent"),
        ("from interlock import tool\n@tool\ndef f(x): ...", "`x` needs a type hint"),
        ("from interlock import Agent\na = Agent('a', model='openai:gpt-5')", "OPENAI_API_KEY"),
    ],
)
async def test_a_broken_app_is_explained(world, tmp_path, source, words):
    if source:
        (tmp_path / "app.py").write_text(source)
    done = await world.cli("worker", tmp_path / "app.py")
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("setting", "value", "arguments", "words"),
    [
        ("INTERLOCK_DATABASE_URL", "postgres://u:s3cret@127.0.0.1:1/x", "run a b", "127.0.0.1:1"),
        ("INTERLOCK_DATABASE_URL", "mysql://u:s3cret@127.0.0.1/x", "migrate", "must look like"),
        ("INTERLOCK_DATABASE_URL", "", "runs list", "INTERLOCK_DATABASE_URL is not"),
        ("INTERLOCK_POOL_SIZE", "many", "runs list", "INTERLOCK_POOL_SIZE"),
        ("TEMPORAL_ADDRESS", "127.0.0.1:1", "run a b", "Cannot reach Temporal at 127.0.0.1:1"),
    ],
)
def test_a_bad_setting_is_explained(world, setting, value, arguments, words):
    done = command(*arguments.split(), env=world.env | {setting: value})
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr
    assert "Traceback" not in done.stderr and "s3cret" not in done.stderr


@pytest.mark.xdist_group("default ports")
async def test_dev_serves_a_folder_whose_state_outlasts_it(tmp_path):
    def here(*arguments):
        return command(*arguments, env=environment(), cwd=tmp_path)

    arguments = ("-m", "interlock", "dev", "examples.quickstart")
    with Process(*arguments, env=environment(), log=tmp_path / "log", cwd=tmp_path) as dev:
        await asyncio.to_thread(dev.wait_for)
        assert here("run", "refunds", "Refund A1", "--id", "first").stdout == "Refunded 42.00.\n"
        dev.send_signal(signal.SIGINT)
        assert dev.wait(60) == 0
    assert "denies refund (within_total)" in here("runs", "show", "first").stdout
