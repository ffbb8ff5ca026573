"""Histories that earlier code recorded replay on today's, and a mismatch is noticed."""

import base64
import json
import re
import subprocess
from pathlib import Path

import pytest

from interlock.client.replay import replay_files
from interlock.contracts.machine import Trigger
from interlock.contracts.payloads import Activity, Signal
from interlock.errors import InterlockError
from tests.support.payments import agent
from tests.support.processes import command, environment
from tests.support.world import until

FOLDER = Path(__file__).parents[1] / "histories"
SAMPLE = (FOLDER / "repairs.json").read_text()


async def test_every_recorded_history_replays():
    outcomes = await replay_files([FOLDER])
    assert len(outcomes) > 12
    assert [each for each in outcomes if each.mismatch] == []


def test_the_histories_cover_every_path():
    text = "".join(file.read_text() for file in FOLDER.glob("*.json"))
    payloads = b"".join(map(base64.b64decode, re.findall(r'"data":"([^"]*)"', text)))
    recorded = text + payloads.decode(errors="replace")
    # The journal makes these moves, and the workflow gets the state that follows.
    caught_up = {Trigger.RESUMED, Trigger.CANCELLED}
    wanted = [f'"trigger":"{trigger}"' for trigger in set(Trigger) - caught_up]
    wanted += [f'"{name}"' for name in (*Activity, *Signal)]
    wanted += [f"WORKFLOW_EXECUTION_{e}" for e in ("COMPLETED", "FAILED", "CANCELED", "CONTINUED")]
    wanted += ['"generation":1', "JournalUnavailable", "breaker open", "RESET_WORKFLOW"]
    assert [each for each in wanted if each not in recorded] == []


def test_a_mismatch_exits_non_zero(tmp_path):
    (tmp_path / "good.json").write_text(SAMPLE)
    (tmp_path / "bad.json").write_text(SAMPLE.replace("interlock.execute", "interlock.other"))
    done = command("replay", tmp_path, "--json", env=environment(), cwd=tmp_path)
    mismatched = [each["history"] for each in json.loads(done.stdout) if each["mismatch"]]
    assert (done.returncode, mismatched) == (1, [str(tmp_path / "bad.json")])


async def test_an_answer_with_a_field_from_a_newer_version_is_not_acted_on(tmp_path):
    history = json.loads(SAMPLE)
    done = next(e for e in history["events"] if "activityTaskCompletedEventAttributes" in e)
    [result] = done["activityTaskCompletedEventAttributes"]["result"]["payloads"]
    answer = json.loads(base64.b64decode(result["data"]))
    answer["outcomes"][0]["novelty"] = 1
    result["data"] = base64.b64encode(json.dumps(answer).encode()).decode()
    (tmp_path / "h.json").write_text(json.dumps(history))
    [outcome] = await replay_files([tmp_path])
    assert "novelty" in outcome.mismatch


async def test_histories_from_temporals_ui():
    """Both are one run of the quickstart, as the UI of Temporal 1.31 downloads it."""
    downloads = FOLDER / "from-the-ui"
    assert [each.mismatch for each in await replay_files([downloads / "encoded.json"])] == [None]
    with pytest.raises(InterlockError, match=r"as Human Readable.* as Encoded"):
        await replay_files([downloads / "human-readable.json"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_history_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "h.json").write_text(SAMPLE, encoding=encoding, newline="\r\n")
    assert [each.mismatch for each in await replay_files([tmp_path])] == [None]


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"events": []}', '{"events": [7]}', SAMPLE[:999]], ids=len
)
async def test_what_is_no_history_is_explained(tmp_path, text):
    (tmp_path / "h.json").write_text(text)
    with pytest.raises(InterlockError, match=r"h\.json is not a Temporal history"):
        await replay_files([tmp_path])


async def test_another_workflows_history_is_refused(tmp_path):
    (tmp_path / "h.json").write_text(SAMPLE.replace('"AgentRun"', '"Checkout"'))
    with pytest.raises(InterlockError, match=r"h\.json is the history of .* type 'Checkout'"):
        await replay_files([tmp_path])


async def test_live_runs_and_a_history_from_temporals_cli(
    world, serve, interlock_stack, tmp_path, id
):
    async with serve(agent(["ok"])):
        await world.start("agent", "go", id=id)
        await world.handle(id).result()
    with (tmp_path / "h.json").open("w") as file:
        show = [interlock_stack.temporal_cli, "workflow", "show", "-w", id, "-o", "json"]
        subprocess.run(show, env=world.env, stdout=file, check=True)
    outcomes = await replay_files([tmp_path]) + await until(world.replay)
    assert [each.mismatch for each in outcomes] == [None, None]
