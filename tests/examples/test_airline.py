"""The airline replay, on a small invented file with the oddities that real ones have."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "airline"


def user(text):
    return [{"role": "user", "content": text}]


def reply(text):
    return [{"role": "assistant", "content": text}]


def calls(*triples, text=None):
    """A reply that calls (tool, arguments, result) each. Every reply reuses the same ids."""
    made, results = [], []
    for slot, (name, arguments, result) in enumerate(triples):
        raw = arguments if isinstance(arguments, str) else json.dumps(arguments)
        made.append({"id": f"c{slot}", "function": {"name": name, "arguments": raw}})
        results.append({"role": "tool", "tool_call_id": f"c{slot}", "content": result})
    return [{"role": "assistant", "content": text, "tool_calls": made}, *results]


def entry(*parts):
    policy = [{"role": "system", "content": "You sell balloon rides."}]
    return {"task_id": 1, "trial": 0, "traj": sum(parts, policy)}


TRIP = {"who": "ada", "legs": [{"from": "Oz", "seats": 2}, {"from": "Ys"}]}
CANCEL = ("cancel_reservation", {"code": "B1"}, "cancelled")
RECORDING = [
    entry(
        user("Hello."),
        calls(
            ("look", {"code": "B1"}, "none"), ("look", {"code": "B2", "from": 3}, ""), text="Hm."
        ),
        calls(("book_reservation", TRIP, "B1")),
        reply("Booked."),
        user("Again, please."),
        calls(CANCEL, ("look", {"code": "B1"}, "cancelled")),
        calls(CANCEL),  # held back by the runtime
        calls(("book_reservation", TRIP, "B2")),  # waits for approval
        reply("Booked again."),
        user("Bye."),
    )
    | {
        "reward": 1.0,
        "info": {"task": {"actions": [{"name": "book_reservation", "kwargs": TRIP}]}},
    },
    entry(
        user("Hello."),
        calls(("send_certificate", '{"amount": ', "Error: not JSON")),
        calls(("send_certificate", {"amount": "900"}, "Error: too much")),
        reply("How much?"),
        user("Five."),
        calls(("send_certificate", {}, "Error: amount is missing")),
        calls(("send_certificate", {"amount": 5, "note": "hi"}, "Error: no such argument")),
        calls(("no.such.tool", {}, "Unknown action")),
        calls(("send_certificate", {"amount": 5}, "sent")),
    ),
    entry(user("Hello."), *[calls(("book_reservation", TRIP, "Error: full"))] * 3, reply("Sorry.")),
    {"traj": []},
]
OUTCOME = {
    "conversations": 4,
    "completed": 2,
    "parked": 1,
    "failed": 0,
    "empty": 1,
    "writes": 4,
    "duplicate_writes": 0,
    "approved_repeats": 1,
    "refusals": [],
    "unfinished": {"2-task-1-trial-0": "parked: fixation"},
}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "recording.json"
    path.write_text(json.dumps(RECORDING), encoding="utf-8-sig")
    return path


def replay(file, *options):
    return subprocess.run(
        [sys.executable, EXAMPLE / "replay.py", file.name, *options],
        cwd=file.parent,
        env=os.environ | {"TEMPORAL_NAMESPACE": "other", "INTERLOCK_POOL_SIZE": "not a number"},
        capture_output=True,
        text=True,
    )


@pytest.mark.timeout(900)  # it starts servers and workers of its own, slowly on a busy machine
@pytest.mark.parametrize("options", [[], ["--faults"]], ids=["clean", "faults"])
@pytest.mark.slow
def test_every_write_is_applied_once_and_backtested(file, options):
    done = replay(file, "--json", "--backtest", *options)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert {name: report[name] for name in OUTCOME} == OUTCOME
    assert {bool(count) for count in report["faults"].values()} == {bool(options)}
    scored = report["backtest"]
    assert [(each["step"], each["kind"], each["rule"]) for each in scored["stopped"]] == [
        (2, "expected", "confirmed"),
        (4, "unexpected", "looked_up"),
        (7, "unscored", "compensation"),
    ]
    # One booking is expected, so the second is not.
    assert scored["writes"]["unexpected"] == {"deny": 1, "ask": 0, "error": 0, "allow": 1}
    assert scored["solved_unfinished"] == {}


def compare(*reports):
    command = [sys.executable, EXAMPLE / "compare.py", *reports]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("options", "writes"), [([], 4), (["--guarded"], 1)], ids=["bare", "rules"]
)
@pytest.mark.slow
def test_a_gateway_makes_the_same_writes_as_the_agent(file, options, writes):
    paths = [file.with_name("agent.json"), file.with_name("gateway.json")]
    for path, way in zip(paths, ([], ["--gateway"]), strict=True):
        done = replay(file, "--json", *options, *way)
        assert done.returncode == 0, done.stdout + done.stderr
        assert json.loads(done.stdout)["writes"] == writes
        path.write_text(done.stdout)
    assert json.loads(done.stdout)["completed"] == 3  # a gateway cannot park its caller's loop
    compared = compare(*paths)
    assert (compared.returncode, compared.stdout) == (
        0,
        "4 of 4 conversations made the same writes.\n",
    )


BOOKED, CANCELLED = [1, 0, "book_reservation"], [3, 0, "cancel_reservation"]


@pytest.mark.parametrize("other", [[BOOKED], [CANCELLED, BOOKED], [BOOKED, CANCELLED, CANCELLED]])
def test_the_comparison_finds_a_write_that_is_missing_moved_or_made_twice(tmp_path, other):
    paths = [tmp_path / "first.json", tmp_path / "second.json"]
    for path, writes in zip(paths, ([BOOKED, CANCELLED], other), strict=True):
        path.write_text(json.dumps({"applied": {"a": [BOOKED], "b": writes}, "unfinished": {}}))
    compared = compare(*paths)
    first, *_, last = compared.stdout.splitlines()
    assert (compared.returncode, first) == (1, "b")
    assert last == "1 of 2 conversations made the same writes."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        (b"\xff{", "is not JSON"),
        (b"[]", "no conversations"),
        (b'[{"traj": [{"role": "pilot"}]}]', "wrong shape at 0.traj.0.role"),
        (b'[{"traj": [], "reward": "n/a"}]', "wrong shape at 0.reward"),
        (b'[{"traj": [{"role": "tool", "tool_call_id": "c"}]}]', "answers no call"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, content, cause):
    path = tmp_path / "bad.json"
    if content is not None:
        path.write_bytes(content)
    done = replay(path)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in line


@pytest.fixture
def rig(file, monkeypatch):
    """The example's two servers and its agent, with no runtime between them."""
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = ("recording", "faults", "backend", "endpoint", "agent")
    recording, faults, backend, endpoint, agent = map(importlib.import_module, names)
    conversations = recording.load(file)
    with (
        backend.Backend(conversations, faults.Faults(), kill=None) as back,
        endpoint.Endpoint(conversations, faults.Faults(), back.advance) as model,
    ):
        built = agent.build_agent(conversations, model.url, back.url)
        yield SimpleNamespace(backend=back, endpoint=model, agent=built, id=conversations[0].id)
    for path in EXAMPLE.glob("*.py"):
        sys.modules.pop(path.stem, None)


def test_a_rule_that_fails_is_not_scored_as_allowing(rig, file):
    conversations = importlib.import_module("recording").load(file)
    failed = SimpleNamespace(run_id=rig.id, step=2, slot=0, now="error", rule="r", message="")
    scored = importlib.import_module("score").score(conversations, {(rig.id, 1, 0)}, [failed], {})
    assert scored["writes"]["expected"] == {"deny": 0, "ask": 0, "error": 1, "allow": 0}


@pytest.mark.parametrize(("keys", "duplicates"), [(["k", "k"], 0), (["k", "j"], 1), (["", ""], 1)])
async def test_a_retry_that_loses_its_key_is_counted(rig, keys, duplicates):
    # The recording makes the same booking again later, which must not excuse this one.
    rig.backend.advance(rig.id, 1)
    async with rig.agent.deps() as http:
        for key in keys:
            ctx = SimpleNamespace(deps=http, workflow_id=rig.id, idempotency_key=key)
            assert await rig.agent.tools["book_reservation"](ctx, **TRIP) == "B1"
    assert (rig.backend.writes, rig.backend.duplicate_writes) == (1 + duplicates, duplicates)


HELLO = user("Hello.")
LOOKED = calls(
    ("look", {"code": "B1"}, "none"), ("look", {"code": "B2", "arg_from": 3}, ""), text="Hm."
)


def ask(rig, messages):
    system = {"role": "system", "content": f"You sell balloon rides.\n\nConversation: {rig.id}"}
    body = {"model": "m", "messages": [system, *messages]}
    return httpx2.post(f"{rig.endpoint.url}/chat/completions", json=body)


def test_a_request_can_be_sent_again(rig):
    first, _, again = (ask(rig, each).json() for each in (HELLO, HELLO + LOOKED, HELLO))
    assert first == again
    assert rig.endpoint.refusals == []


@pytest.mark.parametrize(
    ("messages", "why"),
    [
        (HELLO + LOOKED[:2], "has no result"),
        (HELLO + LOOKED[:2] + HELLO + LOOKED[2:], "has no result"),
        (HELLO + LOOKED + LOOKED[2:], "answers no open call"),
        (HELLO + LOOKED[1:], "answers no open call"),
        (HELLO + calls(("look", "{", "")), "not a JSON object"),
        (HELLO + calls(("lo ok", {}, "")), "invalid tool name"),
        (HELLO + reply("") + HELLO, "empty assistant message"),
        (user("Goodbye."), "message 1 departs"),
        (HELLO + HELLO, "message 2 departs"),
        (HELLO + calls(("look", {}, "none"), ("look", {}, ""), text="Hm."), "message 2 departs"),
        ([*HELLO, *LOOKED[:2], LOOKED[2] | {"content": "other"}], "message 4 departs"),
    ],
)
def test_the_endpoint_refuses(rig, messages, why):
    assert ask(rig, messages).status_code == 400
    [refusal] = rig.endpoint.refusals
    assert why in refusal
