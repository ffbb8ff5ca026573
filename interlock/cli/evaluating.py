"""`interlock eval`"""

import itertools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.given import read_period
from interlock.cli.shared import AgentFilter, App, Json, with_client
from interlock.errors import InterlockError, Invalid

if TYPE_CHECKING:
    from interlock.client import Client
    from interlock.evaluation import EvaluatedRun, Evaluation


def evaluate(
    app: App,
    agent: AgentFilter = None,
    run: Annotated[list[str] | None, typer.Option(help="Evaluate only this run.")] = None,
    since: Annotated[
        str | None, typer.Option(help="Evaluate only runs this recent, such as 7d.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, max=10_000, help="How many of the latest runs to evaluate.")
    ] = 100,
    variant: Annotated[
        str | None, typer.Option(help="Evaluate this variant in place of the default.")
    ] = None,
    max_cost: Annotated[
        float | None, typer.Option(min=0, help="The most that its model calls may cost in all.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="The most tokens that it may use in all.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(help="An argument that may differ between writes: ARGUMENT or TOOL.ARGUMENT."),
    ] = None,
    concurrency: Annotated[
        int, typer.Option(min=1, max=100, help="How many runs to evaluate at once.")
    ] = 4,
    export: Annotated[
        Path | None,
        typer.Option(help="Only write the recorded runs to this JSON file, for pydantic-evals."),
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Exit with 1 unless every run would make the same writes."),
    ] = False,
    as_json: Json = False,
) -> None:
    """Give the inputs of recorded runs to APP's prompt and model, and list what would differ.

    Reads are answered from the record, and no tool is called.
    """
    from interlock.app import load_agents
    from interlock.core.budget import Budget
    from interlock.evaluation import Evaluator, recorded_dataset

    period = None if since is None else read_period(since, "--since")
    if export and (check or export.suffix != ".json"):
        raise Invalid(
            "--export writes a .json file and evaluates nothing. Name one, without --check."
        )
    agents, done = load_agents(app), itertools.count(1)
    if export:
        dataset = with_client(
            lambda client: recorded_dataset(
                client, agents, agent=agent, run_ids=run or (), period=period, limit=limit
            )
        )
        return _export(dataset, export, as_json)
    unlimited = max_cost is max_tokens is None
    ceiling = None if unlimited else Budget(cost=max_cost, tokens=max_tokens)

    def progress(each: "EvaluatedRun", total: int) -> None:
        output.complain(
            output.one_line(f"[{next(done)}/{total}] {each.run_id}: {_words(each.result)}")
        )
        # At once, so that Ctrl-C loses nothing that was paid for.
        if not as_json and (each.result not in ("same_writes", "not_run") or each.output_differs):
            _print_run(each)

    async def work(client: "Client") -> "Evaluation":
        async with Evaluator(
            client,
            agents,
            variant=variant,
            ceiling=ceiling,
            ignore=ignore or (),
            concurrency=concurrency,
        ) as evaluator:
            return await evaluator.evaluate(
                agent=agent, run_ids=run or (), period=period, limit=limit, progress=progress
            )

    report = with_client(work)
    if variant is None and (skipped := sorted({x.variant for x in agents if x.variant})):
        output.complain(
            f"Only the default was evaluated. For a variant, add --variant {skipped[0]}."
        )
    if as_json:
        output.print_json(report)
    else:
        _print(report)
    if not report.runs:  # or a check on the wrong journal would pass for ever
        names = ", ".join(dict.fromkeys(each.name for each in agents))
        output.complain(
            f"Nothing was evaluated: the journal has no such runs of {names}. Check "
            "INTERLOCK_DATABASE_URL and --since."
        )
    raise typer.Exit(1 if check and not report.passed else 0)


def _export(dataset: dict[str, list[object]], file: Path, as_json: bool) -> None:
    try:
        file.write_text(json.dumps(dataset, indent=2))
    except OSError as error:
        raise InterlockError(f"Cannot write {file}: {error.strerror}.") from None
    if as_json:
        return output.print_json({"file": str(file), "cases": len(dataset["cases"])})
    output.say(f"Wrote {len(dataset['cases'])} recorded runs to {file}.")


def _print(report: "Evaluation") -> None:
    if report.runs:
        counts = ", ".join(f"{n} {_words(result)}" for result, n in report.counts.items() if n)
        cost = f", which cost {report.cost:,.4f}" if report.cost else ""
        output.say((f"Runs: {counts}.", "bold"))
        output.say(f"Runs with another output: {sum(run.output_differs for run in report.runs)}.")
        output.say(f"The evaluation used {report.tokens:,} tokens{cost}.")
    if stopped := [
        run.message for run in report.runs if run.result == "not_run" and run.dry_run_id
    ]:
        output.say(f"{stopped[0]} Raise --max-cost or --max-tokens to evaluate the rest.")
    if report.left_out:
        output.say(f"Left out, because a person changed their course: {len(report.left_out)}.")


def _print_run(run: "EvaluatedRun") -> None:
    style = "" if run.result == "same_writes" else "red"
    output.say((output.one_line(run.run_id), "bold"), ": ", (_words(run.result), style))
    lines = [("why", run.message)] * bool(run.message)
    for name, writes in (("only before", run.missing), ("only now", run.added)):
        lines += [(name, f"{x['tool']} {output.one_line(x['arguments'])}") for x in writes]
    lines += [("differs in", ", ".join(run.changed))] * bool(run.changed)
    if run.recorded_variant:
        lines.append(("recorded by", f"variant {run.recorded_variant}"))
    if run.after and run.output_differs:
        lines += [("said before", run.before.output), ("says now", run.after.output)]
    if run.dry_run_id:
        lines.append(("timeline", output.command("runs show", run.dry_run_id)))
    for name, value in lines:
        output.say((f"  {name:<13}", "dim"), output.one_line(value))
    output.say()


def _words(result: str) -> str:
    unrecorded = "asked for a read that was never recorded"
    return unrecorded if result == "unrecorded_read" else result.replace("_", " ")
