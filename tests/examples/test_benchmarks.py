"""The instruments of the benchmarks can tell right from wrong."""

import base64
import json
import subprocess
import sys

import pytest

from benchmarks import crowd, peers
from benchmarks.faults import cases, gateway_calls
from benchmarks.faults.target import MAX_LEDGER_REQUESTS, Scene
from benchmarks.gateway import __main__ as gateway
from benchmarks.scale import __main__ as scale
from benchmarks.script import DONE, Script, result
from benchmarks.stores import holds
from tests.support.processes import ROOT, environment

KEY = "sk-0123456789abcdef"


@pytest.mark.parametrize(
    "name, command",
    [
        ("speed", peers),
        ("two-workers", peers),
        ("crowd", crowd),
        ("costs", scale),
        ("gateway", gateway),
    ],
)
def test_the_docs_tables_are_made_from_the_raw_results(name, command):
    measured = json.loads((ROOT / f"docs/results/{name}.json").read_text())
    *tables, _machine = command.markdown(measured).split("\n\n")
    pages = "".join(page.read_text() for page in ROOT.glob("docs/evidence/*.md"))
    assert tables and [table for table in tables if table not in pages] == []


@pytest.mark.parametrize("before", range(3))
@pytest.mark.parametrize("after", range(3))
def test_a_key_is_found_in_base64_at_any_alignment(before, after):
    stored = base64.b64encode(b"x" * before + KEY.encode() + b"y" * after)
    assert holds(stored, KEY)
    assert not holds(stored, KEY.replace("8", "0"))


@pytest.mark.parametrize(("keys", "charges"), [((None, None), 2), ("ab", 2), ("aa", 1)])
def test_the_ledger_charges_again_unless_the_key_is_the_same(keys, charges):
    scene = Scene("order", "lost-ack")
    assert [scene.pay(key) is None for key in keys] == [True, False]
    assert scene.charges == charges


def test_a_fault_is_lifted_only_for_a_run_that_goes_past_the_count():
    scene = Scene("order", "tool-504")
    assert {scene.pay(None)[0] for _ in range(MAX_LEDGER_REQUESTS)} == {504}
    assert not scene.lifted
    assert scene.pay(None)[0] == 200
    assert (scene.lifted, scene.ledger_requests) == (True, MAX_LEDGER_REQUESTS)


@pytest.mark.parametrize(
    ("shown", "parked", "words"),
    [
        ("Charged.", 0, ""),
        ('{"repeat":true,"result":"Charged."}', 0, ""),
        ('{"status":"unknown"}', 1, "; the call parks; the model is told `unknown`"),
    ],
)
def test_a_run_that_completes_does_not_hide_what_became_of_its_gateway_call(shown, parked, words):
    told = gateway_calls.told(Scene("order", "lost-ack", shown=[shown]))
    counts = {"charges": 1, "ending": "completes", "parked_calls": parked, "told": told}
    assert cases.in_words("lost-ack", counts) == f"1 charge, completes{words}"


@pytest.mark.slow
def test_the_gateway_benchmark_runs_at_a_small_size_and_reports_a_missed_target():
    command = [sys.executable, "-m", "benchmarks.gateway", "--calls=2", "--json"]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    measured = json.loads(done.stdout)
    assert measured["tool_calls"] == {"fetch": 15, "charge": 15}
    for number, each in enumerate(measured["results"]):
        each["median_ms"] = gateway.TARGET_MS + (number == 0)
    table = gateway.markdown(measured)
    assert (table.count("| missed |"), table.count("| met |")) == (1, 5)


async def test_the_script_ends_well_only_with_every_result_in_order():
    script = Script(2)
    results = [result(script.order(step)) for step in range(2)]
    assert await script.reply(2, lambda: results) == DONE
    for wrong in (results[:1], results[::-1], [results[0], results[1][:-1]]):
        assert await script.reply(2, lambda wrong=wrong: wrong) != DONE


@pytest.mark.slow
def test_the_waiting_benchmark_runs_at_a_small_size():
    small = ["--runs=30", "--seconds=2", "--children=3", "--rounds=1", "--json"]
    command = [sys.executable, "-m", "benchmarks.waiting", *small]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = {row[0]: row[1:] for table in json.loads(done.stdout)["tables"] for row in table["rows"]}
    for slots in ("Activity", "Local activity", "Workflow task"):
        assert rows[f"{slots} slots in use, most"][::2] == [0, 0]
    assert rows["Workflow task slots in use, most"][1] > 0
    assert rows["Holds that then came due"] == [10]
    assert rows["Writes in flight at the cancel"] == [1]
    assert rows["Each further step with a write"] > rows["Each further step with a read"] > [0]


@pytest.mark.slow
def test_the_waiting_benchmark_fails_if_a_cancel_does_nothing():
    program = (
        "import asyncio, runpy, interlock; interlock.Client.cancel = lambda *_: asyncio.sleep(0);"
        "runpy.run_module('benchmarks.waiting', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, "cancel", "--children=3"]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True)
    assert done.returncode == 1
    assert "Writes that the target got after the cancel: 7\n" in done.stderr
