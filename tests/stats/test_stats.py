"""Statistics agree with what scripted runs did."""

import asyncio
import json
import math
from datetime import timedelta

import psycopg
import pytest
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.usage import RequestUsage

from interlock import Price, Refused, Unavailable, deny, tool
from interlock.journal.stores import tallies
from interlock.testing import call
from tests.support.payer import paid, payer, undone, waiting
from tests.support.payments import agent
from tests.support.world import until


def priced(part, tokens):
    part = TextPart(part) if isinstance(part, str) else part
    return ModelResponse([part], usage=RequestUsage(input_tokens=tokens - 10, output_tokens=10))


def clerk(**options):
    """Of a run's 1,000 tokens, 200 go on a denied call and 300 on a repeated one."""

    @tool(effect="read")
    async def look(ctx, order: str) -> str:
        if ctx.attempt == 1:
            raise Unavailable
        return order

    look.guard(lambda order: deny("Not that one.") if order == "B" else None)
    script = [
        priced(call("look", order="A"), 100),
        priced(call("look", order="B"), 200),
        priced(call("look", order="A"), 300),
        priced("Done.", 400),
    ]
    return agent(script, look, price=Price(input=1, output=1), **options)


async def test_waits_are_not_work_and_an_undo_is_not_a_run(world, serve, ledger):
    async with serve(payer(ledger.url, held_for=timedelta(seconds=1))):
        held = await world.start("agent", "held")
        await until(lambda: world.calls.list(run_id=held))
        assert (await world.stats.overview()).runs_waiting == 1
        await world.calls.reject("pay", "ref-held", "No.")
        await world.result(held)
        done = await paid(world, "A1")
        undo = await world.undo(done)
        await undone(world, done)
        pending = await waiting(world, "B2")
    [found] = (await world.stats.report()).agents
    assert (found.totals.started, found.totals.completed, found.totals.tool_calls) == (3, 2, 3)
    assert {x.tool: (x.tool_calls, x.latency_ms.count, x.error_rate) for x in found.tools} == {
        "pay": (3, 3, 1 / 3),
        "undo_pay": (1, 1, 0),
    }
    [(worked, waits)] = world.sql(
        """SELECT sum(execution_duration_ms) FILTER (WHERE input_payload->>'waited' IS NULL),
            count(input_payload->>'waited')
        FROM workflow_events WHERE input_payload->>'from' <> 'pending' AND run_id <> %s""",
        undo,
    )
    assert waits >= 2
    assert sum(found.totals.phase_seconds.values()) == pytest.approx(worked / 1000)
    assert (await world.stats.compare("agent")).after.runs == 2
    # A run that waits costs the workers' counting nothing until its next event.
    assert world.sql("SELECT tallied FROM workflow_runs WHERE id = %s", pending) == [(True,)]


async def test_a_report_counts_what_the_runs_did(world, serve):
    async with serve(clerk()):
        for tenant in ("acme", "acme", "other"):
            await world.run("agent", "go", principal={"id": "u", "tenant": tenant})
    [found] = (await world.stats.report()).agents
    assert (found.totals.started, found.totals.completed, found.totals.steps) == (3, 3, 12)
    assert (found.denial_rate, found.verification_rate, found.idle_token_share) == (1 / 3, 1, 0.5)
    assert (found.run_tokens.p50, found.run_steps.p99, round(found.run_cost, 9)) == (1000, 4, 0.001)
    [look] = found.tools
    assert (look.tool, look.tool_calls, look.error_rate, look.latency_ms.count) == (
        "look",
        9,
        0.5,
        12,
    )

    for period in (600, 86400, 7 * 86400):
        overview = await world.stats.overview(period, tenant="acme")
        assert overview.totals.tokens == sum(each.tokens for each in overview.series) == 2000
        assert (await world.stats.overview(period)).totals.tokens == 3000
    for nobody in ("nobody", ""):
        assert (await world.stats.report(tenant=nobody)).agents == []
    for by in ("period", "version"):
        comparison = await world.stats.compare("agent", by=by, tenant="acme")
        assert (comparison.verdict, comparison.after.runs) == ("too_few_runs", 2)


@pytest.mark.slow
async def test_each_event_counts_once_whoever_counts_it(world, serve, monkeypatch):
    monkeypatch.setattr(tallies, "_SMALL_BATCH", 7)
    monkeypatch.setattr(tallies, "_LARGE_BATCH", 11)
    async with serve(clerk()), serve(clerk()):
        runs = asyncio.gather(*(world.run("agent", "go") for _ in range(4)))
        while not runs.done():
            await asyncio.gather(world.stats.overview(), world.stats.report(), asyncio.sleep(0.2))
        await runs
    in_pieces = (await world.stats.report()).agents[0]
    [(spent, latency)] = world.sql(
        """SELECT sum(execution_duration_ms) FILTER (WHERE input_payload->>'from' = 'executing'),
            percentile_disc(0.95) WITHIN GROUP (ORDER BY execution_duration_ms)
                FILTER (WHERE event_type = 'model_reply')
        FROM workflow_events"""
    )
    assert in_pieces.totals.phase_seconds["executing"] == spent / 1000
    assert in_pieces.model_latency_ms.p95 == latency
    assert (in_pieces.totals.tokens, in_pieces.idle_token_share) == (4000, 0.5)

    # As after an upgrade: a journal of which nothing has been counted.
    world.sql("TRUNCATE run_tallies, agent_tallies, tool_tallies")
    world.sql("UPDATE workflow_runs SET tallied = false")
    again = (await world.stats.report()).agents[0]
    costs = {"totals": {"cost"}, "run_cost": True}  # floats, added in another order
    assert again.model_dump(exclude=costs) == in_pieces.model_dump(exclude=costs)


async def test_workers_count_while_nobody_reads_and_no_run_waits_for_it(world, serve):
    async with serve(clerk()):
        async with await psycopg.AsyncConnection.connect(world._direct_url) as db:
            await db.execute("LOCK interlock.run_tallies, interlock.agent_tallies")
            assert await world.run("agent", "go") == "Done."
        await until(lambda: world.sql("SELECT FROM workflow_runs WHERE tallied"))
    assert world.sql("SELECT sum(steps) FROM agent_tallies WHERE grain = 60 AND pooled") == [(4,)]


async def test_the_command_names_the_bottleneck_and_no_invented_tool(world, serve):
    @tool(effect="read")
    async def slow() -> str:
        await asyncio.sleep(0.5)
        return "ok"

    script = [call("\x1b[2Jinvented"), call("slow"), "Hello."]
    async with serve(agent(script, slow, conversational=True)):
        run_id = await world.start("agent", "go")
        await world.reaches(run_id, "awaiting_input")
        overview = await world.stats.overview(60)
        assert overview.open_runs["awaiting_input"] == 1
        assert (await world.stats.overview(60, tenant="acme")).open_runs["awaiting_input"] == 0
    shown = (await world.cli("stats")).stdout
    words = [line.split() for line in shown.splitlines()]
    [(slowest,)] = world.sql(  # `executing`, unless the machine is busy
        """SELECT input_payload->>'from' FROM workflow_events
        WHERE input_payload->>'from' <> 'pending'
        GROUP BY 1 ORDER BY sum(execution_duration_ms) DESC LIMIT 1"""
    )
    assert ["Bottleneck", slowest] in words
    assert ["(unknown)", "1", "100.0%"] in words
    assert "3 model calls with no price" in shown


async def test_a_bad_period_is_refused(world):
    for period in (0, -1, math.nan, 10**12, "24h", None):
        with pytest.raises(Refused, match="A period must be from"):
            await world.stats.report(period)


@pytest.mark.slow
async def test_a_deploy_that_changes_behaviour_is_flagged_and_alerted_once(
    world, serve, receiver, monkeypatch
):
    @tool(effect="read")
    async def look() -> str:
        return "ok"

    old = agent(["Done."], look, instructions="Answer.")
    new = agent([call("look"), "Done."], look, instructions="Look, then answer.")

    async def deploy(version):
        """Scripted runs are all alike, so copies of one's sample stand for nineteen more."""
        async with serve(version, instant=False):
            await world.run("agent", "go")
        await world.stats.report()
        world.sql(
            """INSERT INTO run_tallies
            SELECT run_id || n, agent, version, tenant, seq, undecided, judged, sample, sampled_at
            FROM run_tallies, generate_series(1, 19) n WHERE version = %s""",
            version.version,
        )

    await deploy(old)
    world.sql("UPDATE run_tallies SET sampled_at = sampled_at - interval '2 hours'")
    await deploy(new)

    done = await world.cli("stats", "--by-version", "--check", "--json")
    [found] = json.loads(done.stdout)
    assert (done.returncode, found["verdict"]) == (1, "drift")
    assert (found["before"]["version"], found["after"]["version"]) == (old.version, new.version)
    drifted = {measure["name"] for measure in found["measures"] if measure["drifted"]}
    assert drifted == {"tool_mix", "steps", "tokens"}
    assert (await world.stats.compare("agent", by="version", tenant="acme")).after.runs == 0
    with pytest.raises(Refused, match=f"{old.version}, {new.version}"):
        await world.stats.compare("agent", before="nonesuch")

    def checked():
        lately = "checked_at > now() - interval '1 hour' AND busy_until <= now()"
        return world.sql(f"SELECT FROM drift_checks WHERE {lately} AND unsent IS NULL")

    receiver.refusals = 1
    monkeypatch.setenv("INTERLOCK_DRIFT_HOURS", "1")
    async with serve(new), serve(new):
        await until(lambda: receiver.ids)
        world.sql("UPDATE drift_checks SET busy_until = now()")  # a minute passes
        await until(checked)
        world.sql("UPDATE drift_checks SET checked_at = checked_at - interval '1 hour'")
        await until(checked)
    [alert] = receiver.alerts
    assert (alert["type"], receiver.ids) == ("drift.detected", receiver.ids[:1] * 2)
    assert "steps, 1.0 to 2.0 in a typical run" in alert["text"]
    shown = await world.cli(*alert["text"].split("See: interlock ")[1].split())
    assert shown.stdout.startswith("agent: drift\n")


async def test_a_waiting_run_is_set_aside_until_its_next_event(world, serve, id):
    async def steps():
        counted = (await world.stats.overview()).totals.steps
        return counted, world.sql("SELECT tallied FROM workflow_runs")[0].tallied

    async with serve(agent(["Hello."] * 2, conversational=True)):
        await world.run("agent", "hi", id=id)
    assert await steps() == (1, True)
    await world.send(id, "again")
    assert world.sql("SELECT tallied FROM workflow_runs") == [(False,)]
    async with serve(agent(["Hello."] * 2, conversational=True)):
        await world.result(id)
    assert await steps() == (2, True)
