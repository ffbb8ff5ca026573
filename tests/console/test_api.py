"""What the HTTP API does for callers who may use it."""

import asyncio
import json
import subprocess
import sys

import pytest

from interlock import Client, Retry, Unavailable, ask, tool
from interlock.console import feed, sending
from interlock.testing import call
from tests.support import api as support
from tests.support.api import served
from tests.support.payments import PAY, agent, paying
from tests.support.processes import environment

api = support.api

NEW = {"agent": "agent", "input": "go"}
ACME = {"tenant": "acme"}


@tool(effect="write", retry=Retry(max_attempts=1))
async def down() -> str:
    raise Unavailable


@tool
async def reviewed() -> str:
    return "done"


reviewed.guard(lambda: ask("Reviewed."))
STUCK = agent(lambda input: [call(input), "ok"], down, reviewed)


async def test_one_key_starts_one_run_as_the_tokens_principal(api, world, serve, ledger, id):
    async with serve(agent([PAY, "Paid."], paying(ledger.url, scopes=["pay"]))):
        answers = await asyncio.gather(*(api.post("acme", "/runs", NEW, id) for _ in range(5)))
        [run] = {answer.json()["run_id"] for answer in answers}
        await world.result(run)
        again = await api.post("acme", "/runs", NEW, id)
        assert (again.status_code, again.json()["run_id"], len(ledger.payments)) == (201, run, 1)
        changed = await api.post("acme", "/runs", NEW | {"input": "other"}, id)
        assert (changed.status_code, "Idempotency-Key" in changed.text) == (409, True)
        unscoped = (await api.post("start", "/runs", NEW, id)).json()["run_id"]
        await world.result(unscoped)
    assert (unscoped != run, len(ledger.payments)) == (True, 1)
    shown = (await api.get("view", "/run", run_id=run)).json()
    assert shown["principal"] == {"id": "acme", "tenant": "acme", "scopes": ["pay"]}
    assert shown["output"] == "Paid."
    assert (await api.get("view", "/run/audit", run_id=run)).json()["findings"] == []


async def test_a_queued_or_refused_start_says_so_and_keeps_its_key(
    api, world, serve, monkeypatch, id
):
    monkeypatch.setattr(sending, "ADMISSION_WAIT", 0.1)
    queued = await api.post("acme", "/runs", NEW, f"{id}-early")
    assert (queued.status_code, queued.json()["admitted"]) == (202, False)
    monkeypatch.setattr(sending, "ADMISSION_WAIT", 40)
    async with serve(agent(["ok"])):
        assert await world.result(queued.json()["run_id"]) == "ok"
        wrong = {"serves: agent": {"agent": "x"}, "is empty": {"input": " "}}
        for words, change in (wrong | {"body.principal": {"principal": {"id": "boss"}}}).items():
            answer = await api.post("acme", "/runs", NEW | change, id)
            assert (answer.status_code, words in answer.json()["message"]) == (422, True)
        assert (await api.post("acme", "/runs", NEW, id)).status_code == 201


async def test_a_conversation_takes_each_key_once_and_any_text(api, world, serve, id):
    async def post(path, body, key, **query):
        headers = api.headers("acme") | {"Idempotency-Key": key, "Content-Type": "application/json"}
        return await api.http.post(path, content=json.dumps(body), headers=headers, params=query)

    chat = agent([lambda heard: heard[-1]] * 9, conversational=True)
    async with serve(chat):
        run = (await post("/api/runs", NEW | {"input": "cut \ud83d"}, id)).json()["run_id"]
        for text, status in [("a\0\ud83d", 200), ("a\0\ud83d", 200), ("b", 409), (" ", 422)]:
            answer = await post("/api/run/messages", {"text": text}, "m", run_id=run)
            assert answer.status_code == status, answer.text
        await api.post("acme", "/run/close", run_id=run)
        await world.reaches(run, "completed")
    assert chat.model.heard == ["cut \ufffd", "a\ufffd\ufffd"]
    late = await api.post("acme", "/run/messages", {"text": "hello?"}, run_id=run)
    assert (late.status_code, "completed" in late.text) == (409, True)


async def test_decisions_are_signed_by_the_token_and_taken_once(api, world, serve, ledger):
    ledger.faults.append("lose")
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("Reviewed.", not_by_requester=True))
    async with serve(agent([PAY, "ok"], pay)):
        run = (await api.post("acme", "/runs", NEW)).json()["run_id"]
        await world.wait(run)
        [approval] = (await api.get("view", "/approvals")).json()["items"]
        approve = f"/approvals/{approval['id']}/approve"
        tries = [("acme", {"by": "boss"}, 422), ("acme", {}, 409), ("approve", {}, 200)]
        for name, body, status in [*tries, ("root", {}, 409)]:
            assert (await api.post(name, approve, body)).status_code == status
        await world.reaches(run, "dead_lettered")
        letter = (await api.get("view", "/dead-letter", run_id=run)).json()
        assert letter["actions"] == ["resolve", "not_applied", "abort"]
        bulk = await api.post("operate", "/dead-letters/retry", {"all": True})
        assert "may have been applied" in bulk.json()["items"][0]["refused"]
        for number, status in [(letter["id"] + 1, 409), (letter["id"], 200)]:
            body = {"result": {"number": 1}, "letter": number}
            answer = await api.post("operate", "/dead-letter/resolve", body, run_id=run)
            assert answer.status_code == status
        assert await world.result(run) == "ok"
    signed = await world.outputs(run, "approval") + await world.outputs(run, "operator")
    assert ([each["by"] for each in signed], len(ledger.payments)) == (["approve", "operate"], 1)


async def test_pages_give_each_row_once_while_rows_come_and_go(api, world, serve, id):
    async def walk(path, key, meanwhile=None, **query):
        found, after = [], {}
        while True:
            page = (await api.get("view", path, limit=2, **query, **after)).json()
            found += [item[key] for item in page["items"]]
            if page["next"] is None:
                return found
            after = {"after": page["next"]}
            if meanwhile:
                await meanwhile(found[-1])

    async def start(input, id=None):
        return (await world.wait(await world.start("agent", input, id=id, principal=ACME))).id

    async with serve(STUCK):
        parked = [await start("down", f"{id}{odd}") for odd in ("/..", "%", "_?&#é")]
        waiting = [await start("reviewed") for _ in range(3)]
    world.sql("UPDATE workflow_runs SET created_at = '2026-01-01Z' WHERE id = ANY(%s)", waiting)
    assert await walk("/runs", "id") == parked[::-1] + sorted(waiting, reverse=True)
    assert await walk("/runs", "id", phase="dead_lettered") == parked[::-1]
    assert await walk("/runs", "id", prefix=f"{id}%") == [parked[1]]
    assert await walk("/runs", "id", since="2026-01-02T00:00:00Z") == parked[::-1]
    assert await walk("/runs", "id", until="2026-01-01T00:00:00Z") == []
    for run in parked:
        events = await world.events(run)
        assert await walk("/run/events", "seq", run_id=run) == [event.seq for event in events]
    [cause] = (await api.get("view", "/dead-letters/causes")).json()
    assert await walk("/dead-letters", "run_id", world.dlq.abort, cause=cause["cause"]) == parked
    approvals = [each.id for each in await world.approvals.list()]
    assert await walk("/approvals", "id", world.approvals.deny) == approvals
    assert (cause["count"], len(approvals)) == (3, 3)


async def test_an_outage_is_a_503_that_names_no_host(world, tmp_path):
    gone = f"{world._direct_url}_gone"
    async with (
        await Client.connect(world.temporal, database_url=gone) as client,
        served(client, tmp_path) as api,
    ):
        for answer in (await api.get("view", "/feed"), await api.post("start", "/runs", NEW)):
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "2")
            assert "127.0.0.1" not in answer.text


@pytest.mark.slow
async def test_schemathesis_finds_no_fault(api, world, serve, tmp_path, monkeypatch):
    # No worker is there, so each request would wait for as long as it may.
    monkeypatch.setattr(sending, "ADMISSION_WAIT", 0)
    waits = Client.call
    monkeypatch.setattr(Client, "call", lambda *args, **named: waits(*args, **named | {"wait": 0}))
    monkeypatch.setattr(feed.Streams, "closing", True)  # each stream ends after one poll
    async with serve(STUCK):
        run = await world.parked("retries_exhausted", input="down", principal=ACME)
        await world.wait(await world.start("agent", "reviewed", principal=ACME))
    [approval] = await world.approvals.list()
    # With real ids, so that requests get past the 404.
    config = f'[parameters]\n"query.run_id" = "{run}"\n"path.id" = "{approval.id}"\n'
    (tmp_path / "schemathesis.toml").write_text(config)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.url}/api/openapi.json"]
    command += ["--header", f"Authorization: Bearer {api.tokens['root']}", "--seed=1"]
    command += [f"--checks={checks},response_schema_conformance", "--phases=fuzzing"]
    command += ["--max-examples=15", "--suppress-health-check=all", "--request-timeout=60"]
    done = await asyncio.to_thread(
        subprocess.run, command, cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert await world.outputs(run, "operator"), "no request reached a dead letter"
