"""Guards that put a call off."""

from datetime import datetime, timedelta

import pytest

from interlock import InterlockError, Invalid, ask, deny, hold
from tests.support.payments import PAY, agent, errors, paying
from tests.support.transfers import waits

DAYS = timedelta(days=20)


def holding(url, duration):
    pay = paying(url)
    pay.guard(lambda ctx: hold("Not due yet.", until=ctx.proposed_at + duration))
    return pay


@pytest.mark.slow
async def test_a_hold_ends_with_another_look_and_keeps_its_approval(interlock, ledger):
    pay, seen, blocked = holding(ledger.url, DAYS), [], []
    pay.guard(lambda ctx: seen.append(ctx.proposed_at) or ask("Large."))
    pay.guard(lambda ctx: deny("Blocked.") if blocked else None)
    payer = agent([PAY, "done"], pay)

    async def approved_and_held():
        run = await client.start("agent", "go", principal={"id": "u", "tenant": str(len(seen))})
        assert (await client.wait(run)).phase == "awaiting_approval"
        await client.approvals.approve((await client.approvals.list())[0].id, by="boss")
        return await waits(client, run, "hold")

    async with interlock.serve(payer) as client:
        run = await approved_and_held()
        assert (run.waiting.why, run.waiting.until) == ("Not due yet.", seen[0] + DAYS)
        await interlock.skip_time(DAYS - timedelta(hours=1))
        assert ledger.requests == []
        await interlock.skip_time(3600)
        assert (await client.show(run.id)).phase == "completed"
        assert (len(ledger.payments), len(set(seen))) == (1, 1)

        await approved_and_held()
        blocked.append(True)
        await interlock.skip_time(DAYS)
        assert (len(ledger.payments), len(errors(payer.model))) == (1, 1)
        with pytest.raises(Invalid):
            await interlock.skip_time(-1)
    with pytest.raises(InterlockError, match="Nothing is served"):
        await interlock.skip_time(1)


async def test_it_is_a_timer_that_a_reset_keeps_and_a_cancel_ends(world, serve, ledger):
    async with serve(agent([PAY, "done"], holding(ledger.url, DAYS))):
        run = await world.start("agent", "go")
        until = (await waits(world, run, "hold")).waiting.until
        await world.asleep(run)
        timer = (await world.handle(run).fetch_history()).events[-1]
        assert b"Not due yet." in timer.user_metadata.summary.data
        length = timer.timer_started_event_attributes.start_to_fire_timeout.ToTimedelta()
        assert DAYS - timedelta(minutes=5) < length <= DAYS
        await world.reset(run)
        await world.asleep(run)
        assert (await world.show(run)).waiting.until == until
        await world.cancel(run)
        assert (await world.reaches(run, "cancelled")).waiting is None
    assert ledger.requests == []


@pytest.mark.slow
async def test_a_short_hold_ends_by_itself_and_an_endless_one_parks(world, serve, ledger):
    endless = paying(ledger.url)
    endless.guard(lambda ctx: hold("Later.", until=ctx.now + timedelta(seconds=0.01)))
    short = agent([PAY, "done"], holding(ledger.url, timedelta(seconds=1)), name="short")
    async with serve(agent([PAY, "done"], endless), short):
        await world.parked("hook_failed")
        assert ledger.requests == []
        assert await world.run("short", "go") == "done"
    assert len(ledger.payments) == 1


def test_the_end_of_a_hold_needs_a_time_zone():
    with pytest.raises(TypeError, match="time zone"):
        hold("Later.", until=datetime(2030, 1, 1))
