"""Statistics agree with what scripted runs did."""

from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.usage import RequestUsage

from interlock import Price, Unavailable, deny, tool
from interlock.testing import call
from tests.support.payments import agent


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


async def test_a_report_counts_what_the_runs_did(world, serve):
    async with serve(clerk()):
        for tenant in ("acme", "acme", "other"):
            await world.run("agent", "go", principal={"id": "u", "tenant": tenant})
    [found] = (await world.stats.report()).agents
    assert (found.totals.started, found.totals.completed, found.totals.steps) == (3, 3, 12)
    assert (found.denial_rate, found.verification_rate, found.idle_token_share) == (1 / 3, 1, 0.5)
    assert (found.run_tokens.p50, found.run_steps.p99, round(found.run_cost, 9)) == (1000, 4, 0.001)
    [look] = found.tools
    assert (look.tool, look.calls, look.error_rate, look.latency_ms.count) == ("look", 9, 0.5, 12)

    for period in (600, 86400):
        overview = await world.stats.overview(period, tenant="acme")
        assert overview.totals.tokens == sum(each.tokens for each in overview.series) == 2000
    assert (await world.stats.report(tenant="nobody")).agents == []
    for by in ("period", "version"):
        comparison = await world.stats.compare("agent", by=by, tenant="acme")
        assert (comparison.verdict, comparison.after.runs) == ("too_few_runs", 2)
