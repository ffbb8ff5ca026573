"""What a backtest says of holds, and of who must approve."""

from datetime import timedelta

import pytest

from interlock import ask, hold
from tests.runs.test_approvals import waiting
from tests.support.payments import PAY, agent, paying


@pytest.mark.slow
async def test_a_change_of_time_or_of_approvers_is_listed(world, serve, ledger):
    def payer(*rules, shadow=False):
        pay = paying(ledger.url)
        for rule in rules:
            pay.guard(shadow=shadow)(rule)
        return agent([PAY, "ok"], pay)

    def moment(ctx):
        return hold("Think again.", until=ctx.proposed_at + timedelta(seconds=3))

    def month(ctx):
        return hold("Not due.", until=ctx.proposed_at + timedelta(days=30))

    def one():
        return ask("Sure?")

    def two():
        return ask("Sure?", approvers=2, role="finance")

    async def changes(run, *rules, **options):
        report = await world.backtest([payer(*rules, **options)], run_ids=[run])
        return [(x.was, x.now, x.rule, x.message, x.shadow) for x in report.changes]

    async with serve(payer(moment)):
        await world.result(held := await world.start("agent", "go"))
    assert [x["verdict"] for x in await world.outputs(held, "verdict")] == ["hold", "allow"]
    assert await changes(held, moment) == await changes(held, moment, shadow=True) == []
    assert await changes(held) == [("hold", "allow", None, "", False)]
    assert await changes(held, moment, month) == [("allow", "hold", "month", "Not due.", False)]
    assert await changes(held, month, shadow=True) == [("allow", "hold", "month", "Not due.", True)]

    async with serve(payer(one)):
        [approval] = await waiting(world, asked := await world.start("agent", "go"))
        assert await changes(asked, one, month) == []
        await world.approvals.approve(approval.id)
        await world.result(asked)
    takes = "Sure? It takes 2 approvers with the role finance."
    assert await changes(asked, two) == [("ask", "ask", "two", takes, False)]
    assert await changes(asked, one, month) == [("ask", "hold", "month", "Not due.", False)]
