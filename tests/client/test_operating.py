"""What an operator is told: outcomes, cancels, whole values, and writes across runs."""

import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interlock import Budget, Refused, RunFailed, Sensitive, ToolError, ask, deny, tool
from interlock.client.connection import Connection
from interlock.errors import Unreachable
from interlock.journal.queries import outcomes
from interlock.testing import call
from interlock.text import clip, unclip
from interlock.values.declared_order import in_declared_order
from tests.support import api as support
from tests.support.payments import PAY, agent, paying, request
from tests.support.world import until

pytestmark = pytest.mark.slow

api = support.api


@given(st.text(), st.integers(0, 20))
def test_what_was_clipped_is_recognised(text, limit):
    assert unclip(clip(text, limit)) == ((text[:limit], len(text)) if len(text) > limit else None)


def test_fields_take_their_declared_order_at_any_depth():
    line = {"properties": {"sku": {}, "n": {}, "more": {"$ref": "#/$defs/Line"}}}
    lines = {"anyOf": [{"items": {"$ref": "#/$defs/Line"}}, {"type": "null"}]}
    schema = {"properties": {"to": True, "lines": lines}, "$defs": {"Line": line}}
    value = {"odd": 0, "lines": [{"more": {"n": 1, "sku": 2}, "sku": 3}], "to": 4}
    expected = {"to": 4, "lines": [{"sku": 3, "more": {"sku": 2, "n": 1}}], "odd": 0}
    assert json.dumps(in_declared_order(value, schema)) == json.dumps(expected)


async def test_a_cancel_that_never_reached_temporal_is_carried_out(world, serve, monkeypatch):
    def unreachable(_):
        raise Unreachable

    async with serve(agent(["hi"], conversational=True)):
        await world.wait(run := await world.start("agent", "go"))
        with monkeypatch.context() as patched:
            patched.setattr(Connection, "temporal", unreachable)
            with pytest.raises(Unreachable):
                await world.cancel(run, by="ada", why="Enough.")
        assert (await world.reaches(run, "cancelled")).cancelling is None
        await until(lambda: not world.sql("SELECT FROM cancels"))
    assert await world.outputs(run, "operator") == [
        {"action": "cancel", "by": "ada", "why": "Enough."}
    ]


async def test_a_failure_says_what_became_of_its_write(world, serve, ledger):
    ledger.faults.append("lose")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown")
        await world.dlq.abort(run, by="ada")
        assert [each.in_doubt for each in await world.runs()] == [True]
        with pytest.raises(RunFailed, match=r"may or may not.*interlock dlq resolve"):
            await world.result(run)
        await world.dlq.resolve(run, {"number": 1})
    with pytest.raises(RunFailed, match=r"by ada\. A call of pay .* found applied\.$"):
        await world.result(run)
    await world.audit.prune(timedelta(0))
    info = await world.show(run)
    assert (info.in_doubt, info.failure.message[-23:]) == (False, "has since been settled.")


async def test_long_values_are_whole_masked_and_their_own(world, serve, api):
    @tool(effect="read")
    async def look(n: int, pin: Sensitive[str] = "") -> dict:
        if n == 3:
            raise ToolError(f"{'why ' * 7500}because of {pin}")
        return {"rows": "row " * 7500, "n": n}

    script = [[call("look", n=1), call("look", n=2)], call("look", n=3, pin="s3cret-pin"), "ok"]
    message = f"{'word ' * 281}END"
    async with serve(agent(script, look), agent(["x" * 20_000], name="chat", conversational=True)):
        run = await world.start("agent", "go", principal={"tenant": "acme"})
        await world.result(run)
        await world.wait(chat := await world.start("chat", message))
        await world.send(chat, f"{message}!")
    whole = await world.events(run, full=True)
    got = [(x.event_type, x.output_payload) for x in whole]
    assert sorted(x["result"]["n"] for kind, x in got if kind == "tool_result") == [1, 2]
    checked = [x for x in whole if x.event_type == "verification" and x.tool_name]
    assert [x.output_payload["n"] for x in checked] == [x.input_payload["n"] for x in checked]
    [failed] = [x for x in whole if x.event_type == "tool_error"]
    assert failed.output_payload["message"].endswith("because of [sensitive]")
    assert "s3cret" not in str(whole) and "more characters" not in str(whole)
    talk = str(await world.events(chat, full=True))
    assert "END'" in talk and "END!" in talk and "more characters" not in talk

    query = {"run_id": run, "after": failed.seq - 1, "limit": 1, "full": True}
    assert "because of" in (await api.get("view", "/run/events", **query)).text
    assert (await api.get("globex", "/run/events", **query)).status_code == 404
    assert "because of" not in str(await world.events(run))


async def test_a_result_that_was_overwritten_stays_cut(world, serve):
    results = iter(["a" * 2000, "b" * 2000])

    @tool(effect="read")
    async def look() -> str:
        return next(results)

    look.verify(lambda result: "b" in result)
    async with serve(agent([call("look"), "ok"], look)):
        run = await world.parked("verification_failed")
        await world.dlq.retry(run)
        await world.result(run)
    events = await world.events(run, full=True)
    shown = [x.output_payload["result"] for x in events if x.event_type == "tool_result"]
    assert shown == [clip("a" * 2000, 1000), "b" * 2000]


async def test_writes_are_found_by_their_business_key(world, serve, ledger):
    @tool(once_per="order_id")
    def pay(order_id: Sensitive[str], cents: int) -> dict:
        return request(f"{ledger.url}/pay", {"order_id": order_id, "cents": cents})

    @tool
    def note(order: str, line: int) -> None: ...

    async def found(**wanted):
        return [(x.tool, x.run_id) for x in await world.effects.list(**wanted)]

    def script(order):
        return [call("pay", order_id=order, cents=5), call("note", order="N.1", line=17), "ok"]

    async with serve(agent(script, pay, note)):
        one = await world.start("agent", "ORD-A17", principal={"tenant": "acme"})
        await world.result(one)
        await world.result(two := await world.start("agent", "ORD-A170"))
    assert await found(tool="pay", key=" ORD-A17") == [("pay", one)]
    assert await found(key="ORD-A17", tenant="") == await found(key="N-1") == []
    assert await found(key=["n.1", 17]) == [("note", two), ("note", one)]
    newest, *rest = await world.effects.list()
    assert await world.effects.list(after=newest.key) == rest
    await world.audit.prune(timedelta(0))
    assert await found(key="ORD-A170") == [("pay", two)]


async def test_an_edited_call_that_is_denied_is_counted(world, serve):
    pay = paying("")
    pay.guard(lambda: deny("No."))
    async with serve(clerk := agent([PAY] * 9, pay)):
        run = await world.parked("fixation")
    world.sql("DELETE FROM agents")  # with no worker up, an edit is taken unchecked
    await world.dlq.edit(run, {"order_id": "A1", "cents": 1})
    async with serve(clerk):
        await world.wait(run)
    verdicts = await world.outputs(run, "verdict")
    assert (await world.stats.overview()).totals.denials == len(verdicts) > 3


async def test_an_approver_sees_what_a_sibling_sub_agent_paid(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Reviewed."))
    payer = agent([PAY, "ok"], pay, name="payer")
    script = [call("payer", input="One."), call("payer", input="Two."), "ok"]
    async with serve(agent(script, payer.as_tool("Pays."))):
        await world.start("agent", "go")
        [first] = await until(lambda: world.approvals.list(earlier=True))
        await world.approvals.approve(first.id)
        [second] = await until(lambda: world.approvals.list(earlier=True))
    assert (first.earlier.writes, (await world.approvals.outcome(first.id)).call) == ([], "applied")
    assert [(x.run_id, x.tool) for x in second.earlier.writes] == [(first.run_id, "pay")]


async def test_a_top_up_is_refused_where_it_cannot_help(world, serve):
    async with serve(agent([call("nothing")] * 3)):
        await world.parked("fixation")
    for limit in ({"top_up": 5}, {"max_steps": 50}):
        with pytest.raises(Refused, match="None of these runs"):
            await world.dlq.retry_all(**limit)


async def test_a_tenants_token_pauses_and_sees_only_its_own(world, api):
    await world.pause(tenant="globex", why="Their secret.")
    await world.pause(writes=True, why="For everyone.")
    assert (await api.post("acme", "/pause", {"why": "Ours."})).json()["pause"]["tenant"] == "acme"
    assert (await api.post("acme", "/pause", {"why": "x", "tenant": "globex"})).status_code == 404
    answers = [
        await api.get("acme", "/status"),
        await api.get("acme", "/pauses", past=True),
        await api.post("acme", "/resume", {"writes": True}),
        await api.post("acme", "/resume", {}),
    ]
    assert [each.status_code for each in answers] == [200, 200, 404, 200]
    assert [each for each in answers if "globex" in each.text] == []
    assert [each.why for each in await world.pauses()] == ["Their secret.", "For everyone."]


async def test_a_token_file_is_followed_and_a_broken_one_admits_nobody(api, tmp_path):
    file = tmp_path / "tokens.toml"
    entries = file.read_text().split("\n[[token]]")
    file.write_text("[[token")
    assert (await api.get("root", "/me")).status_code == 503
    file.write_text("\n[[token]]".join(x for x in entries if 'name = "view"' not in x))
    refused = await api.get("view", "/me")
    assert (refused.status_code, refused.json()["error"]) == (401, "revoked")
    assert (await api.get("root", "/me")).status_code == 200


async def test_a_revoked_tokens_stream_ends_before_the_next_event(world, serve, api, tmp_path):
    async with api.stream("root", "/feed") as stream:
        frames = support.frames(stream)
        await anext(frames)
        (tmp_path / "tokens.toml").write_text("")
        async with serve(agent(["ok"])):
            await world.run("agent", "go")
        assert [each.get("event") async for each in frames] == ["error"]


async def test_a_sensitive_value_too_long_for_the_mask_keeps_values_cut(world, serve):
    secret = "".join(f"w{n}x " for n in range(2500)) + "SECRETTAIL"

    @tool(effect="read")
    async def look(text: Sensitive[str], fail: bool) -> str:
        if fail:
            raise ValueError(f"bad: {text}")
        return f"{'row ' * 500}{text}"

    async with serve(agent([call("look", text=secret, fail=x) for x in (False, True)], look)):
        run = await world.parked("tool_failed")
    read = [await world.events(run, full=True), await world.dlq.show(run, full=True)]
    assert "SECRETTAIL" not in f"{read} {world.sql('SELECT error FROM attempts')}"


async def test_a_budget_that_sub_agents_share_is_topped_up_once(world, serve):
    child = agent(["ok"], name="child", model_settings={"max_tokens": 50_000})
    calls = [call("child", input=task) for task in "abc"]
    options = {"run_budget": Budget(tokens=20_000), "model_settings": {"max_tokens": 100}}

    async def all_parked():
        return len(found := await world.dlq.list()) == 3 and [each.id for each in found]

    async with serve(agent([calls, "ok"], child.as_tool("Works.", parallel=3), **options)):
        run = await world.start("agent", "go")
        letters = await until(all_parked)
        await world.dlq.retry_all(letters=letters, limit=1, top_up=500_000)
        tried = await world.dlq.retry_all(letters=letters, top_up=500_000)  # as if sent again
        assert ([no for _, no in tried], await world.result(run)) == ([None] * 3, "ok")
    assert world.sql("SELECT sum(extra_tokens) FROM budgets") == [(500_000,)]


async def test_an_outcome_is_read_at_one_moment(world, serve, ledger, monkeypatch):
    """Or it could tell of a call as it was before a step, and of its run as it is after it."""
    pay, runs = paying(ledger.url), outcomes._runs
    pay.guard(lambda: ask("Sure?"))
    async with serve(agent([PAY, "ok"], pay)):
        await world.wait(await world.start("agent", "go"))
    [approval], steps = await world.approvals.list(), "UPDATE workflow_runs SET step_count = {}"

    def meanwhile(db, rows):
        world.sql(steps.format(7))
        infos, held = runs(db, rows)
        seen = db.exec_driver_sql("SELECT step_count FROM interlock.workflow_runs").scalar()
        world.sql(steps.format(1))
        assert seen == 1
        return infos, held

    monkeypatch.setattr(outcomes, "_runs", meanwhile)
    assert (await world.approvals.outcome(approval.id, wait=0)).call == "waiting"
