"""`interlock backtest`"""

from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.given import read_period
from interlock.cli.shared import App, Json, with_client
from interlock.errors import InterlockError


def backtest(
    app: App,
    run: Annotated[list[str] | None, typer.Option(help="Check only this run.")] = None,
    since: Annotated[
        str | None, typer.Option(help="Check only runs this recent, such as 7d.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, max=10**9, help="How many of the latest runs to check.")
    ] = 1000,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Exit with 1 if a verdict would change, or if there is no run to check."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """List the recorded verdicts that APP's guards would change.

    It calls no model and no tool.
    """
    from interlock.app import load_agents

    period = None if since is None else read_period(since, "--since")
    agents = load_agents(app)
    report = with_client(
        lambda client: client.backtest(agents, run_ids=run or (), period=period, limit=limit)
    )
    if check and not report.runs:  # or a check on the wrong journal would pass for ever
        names = ", ".join(agent.name for agent in agents)
        raise InterlockError(
            f"Nothing was checked: the journal has no such runs of {names}. Check "
            "INTERLOCK_DATABASE_URL and --since."
        )
    if as_json:
        output.print_json(report.changes)
    elif report.changes:
        rows = [
            (x.run_id, x.step, x.tool, x.was, x.now + " (shadow)" * x.shadow, x.rule, x.message)
            for x in report.changes
        ]
        output.print_table(("RUN", "STEP", "TOOL", "WAS", "NOW", "RULE", "MESSAGE"), rows)
    output.complain(
        f"{len(report.changes)} of {report.calls} verdicts would change, in {report.runs} runs."
    )
    raise typer.Exit(1 if check and report.changes else 0)
