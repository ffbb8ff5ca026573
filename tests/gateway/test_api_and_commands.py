"""A gateway over HTTP and from the command line."""

import json

import pytest

from interlock import IdInUse, NotFound, Refused, Unreachable, ask
from interlock.adapters import Remote, remote
from tests.gateway.test_sessions import grounded
from tests.support.gateways import A1, B2, error
from tests.support.http import DROP, Server
from tests.support.payments import paying


async def test_only_a_host_adds_messages_and_the_token_is_the_principal(world, desk, ledger, api):
    host, model = (Remote(api.url, token=api.tokens[name]) for name in ("start", "call"))
    async with desk(*grounded(ledger)):
        with pytest.raises(Refused, match=r"role start.*messages=False"):
            await model.add_message("desk", "Refund A1", session="s")
        await host.add_message("desk", "Refund A1", session="s")
        assert error(await model.call("desk", "pay", A1, session="s")) == ("refused", "ungrounded")
        paid = await host.call("desk", "pay", A1, session="s", request_id="c1")
        with pytest.raises(IdInUse, match="c1"):
            await host.call("desk", "pay", B2, session="s", request_id="c1")
        with pytest.raises(NotFound, match="It has: desk"):
            await host.call("nothing", "pay", A1)
        assert await host.tools("desk") == await world.tools("desk")
        body = {"tool": "pay", "arguments": A1, "session": "s"}
        again = await api.post("start", "/gateways/desk/calls", body, key="c1")
        posing = await api.post("start", "/gateways/desk/calls", body | {"principal": {"id": "x"}})
    assert (again.json(), posing.status_code) == (paid.model_dump(), 422)
    assert (await world.show(paid.run_id)).principal.id == "start"


async def test_a_remote_asks_again_under_one_id_and_then_gives_up(monkeypatch):
    class Flaky(Server):
        def handle(self, method, path, headers, body):
            ids.append(json.loads(body)["request_id"])
            return replies.pop(0) if replies else DROP

    ids, replies = [], [DROP, (503, {}), (200, {"status": "done"})]
    with Flaky() as server:
        assert (await Remote(server.url).call("desk", "pay", A1)).status == "done"
        assert len(ids) == 3 and len(set(ids)) == 1
        monkeypatch.setattr(remote, "_PATIENCE", 0.2)
        with pytest.raises(Unreachable, match=r"127.0.0.1:\d+ did not answer"):
            await Remote(server.url).call("desk", "pay", A1, wait=0)


@pytest.mark.slow
async def test_the_exit_code_is_the_status(world, desk, ledger):
    plain, gated = (
        paying(ledger.url, "write", name="plain"),
        paying(ledger.url, name="gated", scopes=["x"]),
    )
    gated.guard(lambda: ask("It is reviewed."))

    async def call(name, *options):
        done = await world.cli("call", "desk", name, json.dumps(A1), "--session=s", *options)
        return done.returncode, done.stdout

    async with desk(*grounded(ledger), plain, gated):
        code, said = await call("pay")
        assert (code, said.partition(":")[0]) == (1, "refused (ungrounded)")
        await world.cli("add-message", "desk", "Refund A1", "--session=s")
        assert await call("pay", "--request-id=c1") == (0, 'done: {"number":1}\n')
        assert (await call("plain", "--request-id=c1")) == (1, "")
        ledger.faults.append("lose")
        answers = [
            await call("plain", "--json"),
            await call("gated", "--scope=x", "--wait=0", "--json"),
        ]
        listed = json.loads((await world.cli("tools", "desk", "--json")).stdout)
        shown = await world.cli("runs", "show", json.loads(answers[0][1])["run_id"])
    assert [(code, json.loads(said)["status"]) for code, said in answers] == [
        (3, "unknown"),
        (3, "waiting"),
    ]
    assert [each["name"] for each in listed] == ["find", "pay", "plain"]
    assert '"session": "s"' in shown.stdout and "allows plain" in shown.stdout
