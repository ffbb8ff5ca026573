"""Inputs, results and settings as people save them, and what is past a limit."""

import json
import resource
import subprocess
import sys

import pytest

from interlock import InterlockError, tool
from interlock.cli.given import read_input, read_text
from interlock.settings import read_settings
from tests.support.payments import PAY, agent, paying
from tests.support.processes import environment

TICKET = {"text": "Remboursé?\nSecond line", "cents": 100}


def given(tmp_path, data):
    (file := tmp_path / "input").write_bytes(data)
    return read_input(read_text(None, file, "INPUT"))


@pytest.mark.parametrize("value", [TICKET, [TICKET], TICKET["text"], "[urgent] refund", "42"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_gives_the_clean_value(tmp_path, value, encoding, newline):
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    assert given(tmp_path, f"{text}\n".replace("\n", newline).encode(encoding)) == value


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (json.dumps(TICKET).encode("utf-16"), "Save it as UTF-8"),
        (json.dumps(TICKET).encode("utf-16-le"), "Save it as UTF-8"),
        ("Remboursé?".encode("cp1252"), "Save it as UTF-8"),
        (b'{"cents": 1,\n}', "at line [12], column"),
        (b'[{"cents": 1}', "not valid JSON"),
        (b'{"cents": 1, "cents": 2}', "given twice"),
        (b'{"cents": NaN}', "NaN"),
        (b"[1, NaN]", "NaN"),
        (b"[" * 65 + b"]" * 65, "64 levels"),
        (b"[" * 100_000, "64 levels"),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_what_is_ambiguous_is_refused(tmp_path, data, words):
    with pytest.raises(InterlockError, match=words):
        given(tmp_path, data)


async def test_an_input_and_a_result_from_files(world, serve, ledger, tmp_path, id):
    ledger.faults.append("lose")
    for name, value in (("input", TICKET), ("result", {"number": "é"})):
        text = json.dumps(value, indent=2, ensure_ascii=False)
        (tmp_path / name).write_text(text, "utf-8-sig", newline="\r\n")
    payer = agent([PAY, "ok"], paying(ledger.url, "write"), input_type=dict)
    async with serve(payer):
        done = await world.cli("run", "agent", "--input-file", tmp_path / "input", "--id", id)
        assert done.returncode == 3, done.stderr
        await world.cli("dlq", "resolve", id, "--result-file", tmp_path / "result")
        assert await world.result(id) == "ok"
    assert [json.loads(payer.model.heard[0]), payer.model.heard[1]] == [TICKET, {"number": "é"}]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("INTERLOCK_TASK_QUEUE", "refunds\r", "INTERLOCK_TASK_QUEUE ends in a carriage return"),
        ("\ufeffTEMPORAL_ADDRESS", "x", "TEMPORAL_ADDRESS comes after a byte-order mark"),
    ],
)
def test_settings_from_a_file_that_windows_saved(monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    with pytest.raises(InterlockError, match=words):
        read_settings()


PAST_THE_LIMITS = """
import sys
from collections import deque
from dataclasses import make_dataclass
from pathlib import Path
from pydantic import RootModel
from interlock import InterlockError, tool
from interlock.cli.given import read_text
from interlock.client.replay import _read
from interlock.client.starting import start_of

doubled = []
for _ in range(60):
    doubled = [doubled, doubled]
circular = []
circular.append(circular)
long = ["x" * 1_000_000] * 100_000
wrapped = [make_dataclass("Page", ["rows"])(long), RootModel[list](doubled)]
values = [long, doubled, circular, *wrapped, {"rows": deque([iter(int, 1)])}]
huge = Path(sys.argv[1])
refusals = [lambda: read_text(None, huge, "INPUT"), lambda: _read(huge)]
for refuse in refusals + [lambda v=v: start_of("agent", v, None) for v in values]:
    try:
        refuse()
    except InterlockError as error:
        print(error)
for value in values:
    print(tool(lambda: None, name="t").dump_result(value))
"""


def test_refusal_needs_little_memory(tmp_path):
    """Each of these would take 10 GB or more as JSON."""
    with (huge := tmp_path / "huge.json").open("w") as file:
        file.write("x" * 2_000_000)
        file.truncate(10**10)
    done = subprocess.run(
        [sys.executable, "-c", PAST_THE_LIMITS, huge],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
        env=environment(),
        capture_output=True,
        text=True,
    )
    counts = [done.stdout.count(words) for words in ("over the limit", "64 levels deep", "never")]
    assert counts == [10, 2, 2], done.stdout + done.stderr


def test_a_result_at_the_limit_of_nesting_is_kept():
    deepest = json.loads("[" * 64 + "]" * 64)
    dump = tool(lambda: None, name="t").dump_result
    assert (json.loads(dump(deepest)), "64 levels" in dump([deepest])) == (deepest, True)
