"""`interlock stats`: how agents perform, and whether their behaviour has drifted."""

from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.given import read_period
from interlock.cli.shared import AgentFilter, Json, TenantFilter, with_client
from interlock.errors import Refused

if TYPE_CHECKING:
    from interlock.client import Client
    from interlock.stats.reports import AgentStats, Comparison, Side, Spread, StatsReport


def stats(
    agent: AgentFilter = None,
    tenant: TenantFilter = None,
    version: Annotated[
        str | None, typer.Option(help="Include only this version of the agent.")
    ] = None,
    since: Annotated[
        str, typer.Option(help="The period to report on, such as 15m, 6h or 30d.")
    ] = "24h",
    drift: Annotated[
        bool, typer.Option("--drift", help="Compare the period with the baseline before it.")
    ] = False,
    baseline: Annotated[
        str | None, typer.Option(help="How long the baseline is. The default is 7d.")
    ] = None,
    by_version: Annotated[
        bool,
        typer.Option("--by-version", help="Compare the newest version with the one before it."),
    ] = False,
    by_variant: Annotated[
        bool, typer.Option("--by-variant", help="Compare each variant with its agent's default.")
    ] = False,
    before: Annotated[str | None, typer.Option(help="The older version to compare.")] = None,
    after: Annotated[str | None, typer.Option(help="The newer version to compare.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 on drift, or if nothing could be compared.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show statistics of agents, or test them for drift.

    The statistics cover latency, bottlenecks, denials, tokens and cost.
    """
    period, earlier = read_period(since, "--since"), read_period(baseline or "7d", "--baseline")
    named = before is not None or after is not None
    if named and agent is None:
        raise Refused("A version belongs to one agent. Add --agent.")
    if not (drift or by_version or by_variant or named or baseline or check):
        wanted = {"agent": agent, "tenant": tenant, "version": version}
        report = with_client(lambda client: client.stats.report(period, **wanted))
        return output.print_json(report) if as_json else _print_report(report)
    if by_variant and (by_version or named):
        raise Refused("Compare either variants or versions. Leave out one of the options.")
    if version is not None:
        raise Refused("--version filters a report. To compare versions, use --before and --after.")

    async def compare(client: "Client") -> list["Comparison"]:
        if by_variant:
            return await _compare_variants(client, agent, tenant, period, earlier)
        names = [agent] if agent is not None else None
        if names is None:
            active = await client.stats.report(period + earlier, tenant=tenant)
            names = [each.agent for each in active.agents]
        return [
            await client.stats.compare(
                name,
                by="version" if by_version else "period",
                period=period,
                baseline=earlier,
                before=before,
                after=after,
                tenant=tenant,
            )
            for name in names
        ]

    found = with_client(compare)
    if as_json:
        output.print_json(found)
    else:
        _print_comparisons(found, by_version=by_version or named)
    verdicts = {each.verdict for each in found} - {"too_few_runs"}
    raise typer.Exit(1 if check and verdicts != {"no_drift"} else 0)


async def _compare_variants(
    client: "Client", agent: str | None, tenant: str | None, period: timedelta, earlier: timedelta
) -> list["Comparison"]:
    active = await client.stats.report(period + earlier, agent=agent, tenant=tenant)
    compare = partial(client.stats.compare, period=period, baseline=earlier, tenant=tenant)
    return [
        await compare(of.agent, variant=each.variant)
        for of in active.agents
        for each in of.variants
        if each.variant != "default"
    ]


def _print_report(report: "StatsReport") -> None:
    output.say((f"From {output.when(report.since)} to {output.when(report.until)}", "dim"))
    if not report.agents:
        output.say("Nothing happened that matches. Try a longer --since, or fewer filters.")
    for agent in report.agents:
        output.say()
        _print_summary(agent)
        for print_part in (_print_phases, _print_spreads, _print_tools):
            output.say()
            print_part(agent)
        if agent.variants:
            output.say()
            _print_variants(agent)


def _print_summary(agent: "AgentStats") -> None:
    totals = agent.totals
    cost = _money(totals.cost)
    if totals.unpriced:
        cost += f", and {totals.unpriced:,} model calls with no price"
    if agent.run_cost is not None:
        cost += f"; {_money(agent.run_cost)} for a completed run"
    denied = f"{_share(agent.denial_rate)} of {totals.tool_calls:,} calls"
    idle = f"; {_share(agent.idle_token_share)} on steps that changed nothing"
    output.say((output.one_line(agent.agent), "bold"))
    output.print_fields(
        {
            "Versions": ", ".join(each.version for each in agent.versions),
            "Runs": f"{totals.started:,} started, {totals.completed:,} completed, "
            f"{totals.failed:,} failed, {totals.parked:,} parked",
            "Bottleneck": agent.bottleneck,
            "Denied": denied if totals.tool_calls else None,
            "Verified": _share(agent.verification_rate),
            "Tokens": f"{totals.tokens:,}" + ("" if agent.idle_token_share is None else idle),
            "Cost": cost,
        }
    )


def _print_phases(agent: "AgentStats") -> None:
    from interlock.contracts.machine import WORKING

    spent = agent.totals.phase_seconds
    work = sum(spent[phase] for phase in WORKING) or 1
    rows = [
        (phase.value, _time(1000 * seconds), _share(seconds / work) if phase in WORKING else "")
        for phase, seconds in spent.items()
        if seconds or phase in WORKING
    ]
    output.print_table(("PHASE", "TIME", "OF WORK"), rows)


def _print_spreads(agent: "AgentStats") -> None:
    rows = [
        (name, f"{spread.count:,}", *map(show, (spread.p50, spread.p95, spread.p99, spread.max)))
        for name, spread, show in (
            ("model reply", agent.model_latency_ms, _time),
            ("completed run", agent.run_ms, _time),
            ("its steps", agent.run_steps, "{:,}".format),
            ("its tokens", agent.run_tokens, "{:,}".format),
        )
        if spread
    ]
    output.print_table(("EACH", "COUNT", "P50", "P95", "P99", "MAX"), rows)


def _print_tools(agent: "AgentStats") -> None:
    rows = [
        (
            tool.tool,
            f"{tool.tool_calls:,}",
            *map(_share, (tool.denial_rate, tool.error_rate, tool.verification_rate)),
            *_percentiles(tool.latency_ms),
        )
        for tool in agent.tools
    ]
    output.print_table(("TOOL", "CALLS", "DENIED", "ERRORS", "VERIFIED", "P50", "P95", "P99"), rows)


def _print_variants(agent: "AgentStats") -> None:
    rows = [
        (
            x.variant,
            *(f"{n:,}" for n in (x.totals.completed, x.totals.failed, x.totals.parked)),
            _share(x.denial_rate),
            *(f"{each.mean:,.1f}" if each else "" for each in (x.run_steps, x.run_tokens)),
            _money(x.totals.cost),
        )
        for x in agent.variants
    ]
    outcomes = ("COMPLETED", "FAILED", "PARKED", "DENIED")
    output.print_table(("VARIANT", *outcomes, "STEPS/RUN", "TOKENS/RUN", "COST"), rows)


def _print_comparisons(found: list["Comparison"], by_version: bool) -> None:
    from interlock.stats.drift import MIN_RUNS

    def describe(side: "Side") -> str:
        if side.variant:
            return f"{side.runs} runs of {side.variant}"
        if by_version:
            return f"{side.runs} runs of version {side.version}" if side.version else "no version"
        return f"{side.runs} runs from {output.when(side.since)} to {output.when(side.until)}"

    verdicts = {
        "drift": ("drift", "bold red"),
        "no_drift": ("no drift found", "green"),
        "too_few_runs": (f"too few runs; each side needs {MIN_RUNS}", "yellow"),
    }
    if not found:
        output.say("No agent did anything that matches. Try a longer --since or --baseline.")
    for number, each in enumerate(found):
        if number:
            output.say()
        output.say((output.one_line(each.agent), "bold"), ": ", verdicts[each.verdict])
        output.print_fields({"Before": describe(each.before), "After": describe(each.after)})
        if each.measures:
            rows = [
                (
                    x.name,
                    ("yes, worse" if x.worse else "yes") * x.drifted,
                    f"{x.p_value:.3f}",
                    str(x),
                )
                for x in each.measures
            ]
            output.say()
            output.print_table(("MEASURE", "DRIFT", "P", "CHANGE"), rows)


def _percentiles(spread: "Spread | None") -> list[str]:
    return [_time(ms) for ms in (spread.p50, spread.p95, spread.p99)] if spread else [""] * 3


def _time(ms: float) -> str:
    for unit, size, least in (("h", 3_600_000, 2), ("min", 60_000, 2), ("s", 1000, 1)):
        if ms >= size * least:
            return f"{ms / size:,.1f} {unit}"
    return f"{ms:.0f} ms"


def _share(rate: float | None) -> str:
    return "" if rate is None else f"{rate:.1%}"


def _money(dollars: float) -> str:
    return f"${dollars:,.2f}" if dollars >= 1 or not dollars else f"${dollars:.4f}"
