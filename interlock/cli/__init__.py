"""The `interlock` command. Its modules import the runtime late, so that `--help` is quick."""

import gc
import sys

import typer

from interlock.cli import (
    approvals,
    attachments,
    audit,
    backtest,
    calls,
    dev,
    dlq,
    doctor,
    effects,
    evaluating,
    gateways,
    init,
    pausing,
    processes,
    rollout,
    runs,
    sending,
    serve,
    stats,
    status,
    watch,
)
from interlock.cli.output import complain
from interlock.errors import InterlockError, RunParked

app = typer.Typer(
    help="Run LLM agents that change things that matter.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    processes.demo,
    init.init,
    dev.dev,
    processes.worker,
    processes.migrate,
    doctor.doctor,
    status.status,
    sending.run,
    gateways.call,
    gateways.tools,
    gateways.add_message,
    gateways.mcp,
    pausing.pause,
    pausing.resume,
    pausing.pauses,
    rollout.rollout,
    runs.replay,
    backtest.backtest,
    stats.stats,
    watch.watch,
    serve.serve,
    audit.prune,
    audit.erase,
):
    app.command()(command)
app.command("eval")(evaluating.evaluate)
app.add_typer(runs.app, name="runs")
app.add_typer(approvals.app, name="approvals")
app.add_typer(calls.app, name="calls")
app.add_typer(effects.app, name="effects")
app.add_typer(attachments.app, name="attachments")
app.add_typer(dlq.app, name="dlq")
app.add_typer(audit.app, name="audit")


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # importing makes that many objects, and next to no garbage
    try:
        app(arguments, prog_name="interlock")
    except InterlockError as error:
        complain(str(error))
        sys.exit(3 if isinstance(error, RunParked) else 1)
