"""Variants of an agent, and their rollout."""

import asyncio
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_ai import FunctionToolset

from interlock import (
    Agent,
    Customization,
    DefinitionError,
    InterlockPlugin,
    Invalid,
    Limits,
    NotFound,
    Principal,
    Quota,
    Retry,
    RunFailed,
    Toolset,
    deny,
    tool,
)
from interlock.agents.registry import AgentRegistry
from interlock.contracts.rollouts import variant_for
from interlock.testing import ScriptedModel, call
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until


def pair(*tools, script=("a",), other=("b",), **options):
    return agent(script, *tools, **options), agent(other, variant="b")


def test_a_share_is_of_the_runs():
    chosen = Counter(variant_for("agent", f"run-{n}", {"b": 5, "c": 30}) for n in range(20_000))
    assert [round(chosen[name] / 200) for name in ("b", "c", None)] == [5, 30, 65]


@given(st.text(), st.integers(0, 100), st.integers(0, 100))
def test_a_larger_share_keeps_the_ids_of_a_smaller_one(id, one, other):
    small, large = (variant_for("agent", id, {"b": share}) for share in sorted([one, other]))
    assert small in (None, large)


@pytest.mark.slow
async def test_new_runs_follow_the_rollout_and_open_ones_keep_their_variant(world, serve, id):
    chat = agent(["a1", "a2"], conversational=True), agent(["b1", "b2"], variant="b")
    async with serve(*chat):
        assert await world.run("agent", "Hi") == "a1"
        await world.rollout("agent", {"b": 50}, by="ana", why="A new prompt")
        ids = [f"{id}-{n}" for n in range(12)]
        said = await asyncio.gather(*(world.run("agent", "Hi", id=each) for each in ids))
        assert said == [f"{variant_for('agent', each, {'b': 50}) or 'a'}1" for each in ids]
        await world.rollout("agent", {"b": 100})
        await world.result(kept := await world.start("agent", "Hi"))
        await world.rollout("agent", {"b": 0})
        await world.send(await world.start("agent", "Hi", id=kept), "More")
        assert (await world.result(kept), (await world.show(kept)).variant) == ("b2", "b")
        assert await world.run("agent", "Hi") == "a1"
        assert await world.run("agent", "Hi", variant="b") == "b1"
        with pytest.raises(RunFailed, match="It has: default, b"):
            await world.run("agent", "Hi", variant="c")
    assert [each.shares for each in await world.rollouts(past=True)] == [
        {"b": n} for n in (0, 100, 50)
    ]
    [report] = (await world.stats.report()).agents
    started = {each.variant: each.totals.started for each in report.variants}
    assert started == {"default": 2 + said.count("a1"), "b": 2 + said.count("b1")}


async def test_a_variant_has_the_defaults_guards_identities_and_quotas(world, serve, ledger):
    def order(id, cents):
        return call("pay", order_id=id, cents=cents)

    pay = paying(ledger.url, once_per="order_id", quotas=[Quota(150, of="cents", per="tenant")])
    other = [order("A1", 1), order("B", 100), order("C", 13), "Done."]
    default, variant = pair(pay, script=[PAY, "Paid."], other=other, limits=Limits(max_repairs=9))
    default.guard(lambda arguments: deny("Unlucky.") if arguments["cents"] == 13 else None)
    async with serve(default, variant):
        await world.run("agent", "go")
        await world.result(run := await world.start("agent", "go", variant="b"))
    assert errors(variant.model) == ["already_done", "quota_exceeded", "denied"]
    assert len(ledger.requests) == 1
    [verdict, *_] = await world.outputs(run, "verdict")
    assert {x.version: x.variant for x in await world.audit.versions()}[verdict["version"]] == "b"


async def test_a_variant_may_offer_fewer_tools_and_leaves_a_principals_model(world, serve, ledger):
    def customize(principal):
        return Customization(model="function:scripted") if principal.tenant == "eu" else None

    look, pay = tool(lambda: 1, name="look", effect="read"), paying(ledger.url)
    default = agent(["default"], look, pay, customize=customize)
    variant = agent([PAY, "variant"], look, variant="b")
    async with serve(default, variant):
        assert await world.run("agent", "go", variant="b") == "variant"
        assert await world.run("agent", "go", variant="b", principal={"tenant": "eu"}) == "default"
    assert (errors(variant.model), ledger.requests) == (["forbidden"], [])


async def test_a_sub_agent_has_its_own_rollout(world, serve):
    clerk, variant = agent(["a"], name="clerk"), agent(["b"], name="clerk", variant="b")
    async with serve(
        agent([call("clerk", input="go"), lambda h: h[-1]], clerk.as_tool("Helps.")), variant
    ):
        assert await world.run("agent", "go") == "a"
        await world.rollout("clerk", {"b": 100})
        assert await world.run("agent", "go") == "b"


async def test_a_run_whose_variant_was_removed_goes_on_with_the_default(world, serve):
    default, variant = pair(script=["a1", "a2"], other=["b1", "b2"], conversational=True)
    async with serve(default, variant):
        run = await world.start("agent", "Hi", variant="b")
        assert await world.result(run) == "b1"
    world.sql("UPDATE agents SET seen_at = now() - interval '1 minute'")
    async with serve(default):
        await world.send(run, "More")
        assert (await world.result(run), (await world.show(run)).variant) == ("a2", None)


async def test_a_share_must_be_of_a_variant_that_was_served(world, serve):
    async with serve(*pair(), agent(["c"], variant="c")):
        await until(world.agents)
    assert (await world.agents())[0].variants == ["b", "c"]
    await world.rollout("agent", {"b": 60}, auto_stop=False)
    for name, shares, error in [
        ("agent", {"c": 41}, Invalid),
        ("agent", {"default": 5}, Invalid),
        *(("agent", {"b": share}, Invalid) for share in (-1, 101, 0.001, float("nan"), "5", True)),
        ("agent", {"B": 0}, NotFound),
        ("agents", {"b": 0}, NotFound),
    ]:
        with pytest.raises(error):
            await world.rollout(name, shares)
    both = await world.rollout("agent", {"c": 0.5})
    assert (both.shares, both.auto_stop) == ({"b": 60, "c": 0.5}, False)


def test_a_variant_cannot_differ_in_what_variants_share():
    def make(guarded=True, **options):
        pay = paying("http://127.0.0.1:9")
        if guarded:
            pay.guard(lambda: None)
        return Agent("agent", model=ScriptedModel([]), **{"tools": [pay]} | options)

    InterlockPlugin([make(), make(variant="b", instructions="Be brief.")])
    for agents, problem in [
        ([make(), make(guarded=False, variant="b")], "tool `pay`"),
        ([make(tools=[]), make(variant="b")], "tool `pay`"),
        ([make(), make(variant="b", limits=Limits(max_steps=99))], "`limits`"),
        ([make(), make(variant="b", output_type=int)], "`output`"),
        ([make(), make(variant="b"), make(variant="b")], "two variants"),
        ([make(variant="b")], "no default"),
    ]:
        with pytest.raises(DefinitionError, match=problem):
            InterlockPlugin(agents)


@pytest.mark.slow
async def test_a_worse_variant_stops_its_own_rollout_and_an_equal_one_does_not(
    world, serve, receiver, id
):
    look = tool(lambda: 1, name="look", effect="read")
    good = [call("look"), "Done."]
    agents = (
        *pair(look, script=good, other=[call("lok"), *good], local=True),
        agent(good, variant="c"),
    )
    async with serve(*agents):
        await until(world.agents)
        await world.rollout("agent", {"b": 30, "c": 30})
        chosen = {"b": [], "c": [], None: []}
        for n in range(400):
            chosen[variant_for("agent", f"{id}-{n}", {"b": 30, "c": 30})].append(f"{id}-{n}")
        for name in (None, "c", "b"):
            await asyncio.gather(*(world.run("agent", "go", id=each) for each in chosen[name][:20]))
            if name == "c":
                await until(lambda: world.sql("SELECT FROM rollouts WHERE tested ? 'c'"))
        await until(lambda: receiver.alerts)
        assert (
            await world.wait(await world.start("agent", "go", id=chosen["b"][20]))
        ).variant != "b"
    [rollout] = await world.rollouts()
    assert (rollout.shares, rollout.by) == ({"b": 0, "c": 30}, "interlock")
    assert "denials, 0.0% to 50.0%" in rollout.why
    assert [alert["type"] for alert in receiver.alerts] == ["rollout.stopped"]
    found = await world.stats.compare("agent", variant="b")
    assert {each.name for each in found.measures if each.worse} == {"denials", "steps"}


def test_what_a_variant_leaves_out_is_the_defaults():
    look = tool(lambda: 1, name="look", effect="read")
    default = agent([], look, instructions="Be brief.", timeout=20, retry=Retry(max_attempts=9))
    warm = Agent("agent", variant="b", instructions="Be warm.", timeout=5, tools=[])
    [served] = AgentRegistry([default, warm]).variants.values()
    assert (served.model, served.instructions) == (default.model, "Be warm.")
    assert (served.policy.timeout, served.policy.retry.max_attempts) == (5, 9)
    assert served.tools_for(Principal(), False) == []
    with pytest.raises(DefinitionError, match="needs a model"):
        Agent("agent")


def test_a_variant_can_set_an_option_back_to_its_usual_value():
    usual = {"timeout": 300, "retry": Retry(), "model_settings": {}, "fallbacks": []}
    own = {"timeout": 20, "retry": Retry(max_attempts=9), "model_settings": {"temperature": 1}}
    default = agent([], fallbacks=[ScriptedModel([])], **own)
    [served] = AgentRegistry([default, Agent("agent", variant="b", **usual)]).variants.values()
    assert (served.policy.timeout, served.policy.retry) == (300, Retry())
    assert (served.model_settings, served.fallbacks) == ({}, [])
    assert Agent("a", model="test").version == Agent("a", model="test", timeout=300).version


async def test_a_fork_waits_for_a_worker_that_has_its_sources_variant(world, serve, ledger):
    default, variant = pair(paying(ledger.url), other=[PAY, "b"])
    async with serve(default, variant):
        await world.result(run := await world.start("agent", "go", variant="b"))
    # As if that worker were still there, and the other one got each task first.
    world.sql("UPDATE agents SET seen_at = now() + interval '1 hour'")
    async with serve(default):
        fork = await world.fork(run, 1)

        async def was_tried():
            pending = (await world.handle(fork).describe()).raw_description.pending_activities
            return any(each.attempt > 1 for each in pending) or len(await world.runs()) > 1

        await until(was_tried)
    async with serve(default, variant):
        assert await world.result(fork) == "b"


async def test_a_fork_and_a_backtest_keep_to_a_runs_variant(world, serve, ledger):
    default, variant = pair(paying(ledger.url), other=[PAY, "b"])
    variant.guard(lambda: deny("Not in this variant."))
    async with serve(default, variant):
        await world.result(run := await world.start("agent", "go", variant="b"))
        assert await world.result(await world.fork(run, 1)) == "b"
        assert await world.result(await world.fork(run, 1, variant="default")) == "a"
    report = await world.backtest([default, variant])
    assert (report.calls, report.changes) == (2, [])


async def test_a_variant_changes_no_version_of_a_listed_tool(world, serve):
    def team():
        listed = Toolset(FunctionToolset([lambda: 1])).tool("<lambda>", name="look", effect="read")
        return agent(["a"], agent([], listed, name="clerk").as_tool("Helps."))

    for variants in ([], [agent(["b"], variant="b")]):
        async with serve(team(), *variants):
            await world.run("agent", "go")
    assert len(await world.audit.versions(agent="clerk")) == 1


@pytest.mark.slow
async def test_a_rollout_is_tested_on_the_runs_that_it_assigned_and_on_open_chats(world, serve, id):
    chats = pair(script=["Hello."], other=[""] * 3, conversational=True, local=True)
    ids = [f"{id}-{n}" for n in range(200)]
    given = {
        name: [x for x in ids if variant_for("agent", x, {"b": 50}) == name] for name in ("b", None)
    }

    async def start(ids, **options):
        for run in await asyncio.gather(
            *(world.start("agent", "Hi", id=x, **options) for x in ids)
        ):
            await world.wait(run)

    async with serve(*chats):
        await until(world.agents)
        await world.rollout("agent", {"b": 50})
        await start(given["b"][:1])
        await start(given[None][:20])
        await start(given["b"][20:40], variant="b")
        await start(given["b"][1:20])
        await until(lambda: world.sql("SELECT FROM rollouts WHERE by = 'interlock'"))
    [rollout] = await world.rollouts()
    assert "in 20 runs" in rollout.why and "failures, 0.0% to 100.0%" in rollout.why
