"""The `interlock` command. Its modules import the runtime late, so that `--help` is quick."""

import sys

import typer

from interlock.cli import (
    approvals,
    audit,
    backtest,
    dlq,
    doctor,
    processes,
    runs,
    serve,
    stats,
    watch,
)
from interlock.cli.output import complain
from interlock.core.errors import InterlockError, RunParked

app = typer.Typer(
    help="Run LLM agents that change things that matter.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    processes.demo,
    processes.dev,
    processes.worker,
    processes.migrate,
    doctor.doctor,
    runs.run,
    runs.replay,
    backtest.backtest,
    stats.stats,
    watch.watch,
    serve.serve,
    audit.prune,
):
    app.command()(command)
app.add_typer(runs.app, name="runs")
app.add_typer(approvals.app, name="approvals")
app.add_typer(dlq.app, name="dlq")
app.add_typer(audit.app, name="audit")


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="interlock")
    except InterlockError as error:
        complain(str(error))
        sys.exit(3 if isinstance(error, RunParked) else 1)
