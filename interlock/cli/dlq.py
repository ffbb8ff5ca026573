"""`interlock dlq ...`"""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.given import File, read_json, read_text
from interlock.cli.shared import AgentFilter, By, Json, RunId, Why, with_client
from interlock.core.errors import Refused

if TYPE_CHECKING:
    from interlock.client import DeadLetter

app = typer.Typer(help="Read dead letters and resume their runs.", no_args_is_help=True)

ToolFilter = Annotated[str | None, typer.Option(help="Only those of this tool.")]
CauseFilter = Annotated[str | None, typer.Option(help="Only those with this cause or reason.")]
Letter = Annotated[int | None, typer.Option(help="Refuse unless this letter is still open.")]


@app.command("list")
def list_(
    agent: AgentFilter = None,
    tool: ToolFilter = None,
    cause: CauseFilter = None,
    as_json: Json = False,
) -> None:
    """List open dead letters, oldest first."""
    letters = with_client(lambda client: client.dlq.list(agent=agent, tool=tool, cause=cause))
    if as_json:
        output.print_json(letters)
    else:
        rows = [(x.run_id, x.agent, x.reason, x.cause, output.when(x.created_at)) for x in letters]
        output.print_table(("RUN", "AGENT", "REASON", "CAUSE", "SINCE"), rows)


@app.command()
def show(run_id: RunId, as_json: Json = False) -> None:
    """Print why a run is parked, and what can be done."""
    letter = with_client(lambda client: client.dlq.show(run_id))
    if as_json:
        output.print_json(letter)
        return
    snapshot = dict(letter.snapshot)
    attempts, error = snapshot.pop("attempts"), dict(snapshot.pop("error") or {})
    trace = error.pop("traceback", "")
    call = snapshot.pop("call") or {}
    if call.get("result") is not None:  # "false" would read as "safe to send again"
        del call["may_have_landed"]
    heading = {"run": letter.run_id, "letter": letter.id, "reason": letter.reason}
    heading |= {"since": output.when(letter.created_at), "detail": snapshot.pop("detail")}
    output.print_fields(
        heading | {"error": error} | call | snapshot | {"decided": letter.resolution}
    )
    if attempts:
        output.say()
        output.print_table(
            ("ATTEMPT", "STARTED", "WORKER", "OUTCOME", "ERROR"),
            [
                (a["number"], a["started_at"], a["worker"], a["ending"], _gist(a["error"] or {}))
                for a in attempts
            ],
        )
    if trace:
        output.say("\n", (trace.rstrip(), "dim"))
    if not letter.resolved_at:
        output.say("\n", ("What you can do:", "bold"))
        for action in _actions(letter):
            verb, _, options = action.partition(" ")
            output.say(f"  interlock dlq {verb} {output.one_line(shlex.quote(run_id))} {options}")


@app.command()
def retry(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every open letter.")] = False,
    agent: AgentFilter = None,
    tool: ToolFilter = None,
    cause: CauseFilter = None,
    per_second: Annotated[float, typer.Option(help="The pace of a bulk retry.")] = 5,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would happen.")] = False,
    max_steps: Annotated[int | None, typer.Option(help="Raise the run's step limit.")] = None,
    top_up: Annotated[
        float | None, typer.Option(help="Add to the budget that ran out: tokens, money or seconds.")
    ] = None,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """Resume one run, or many, at the failed step and with the same key."""
    bulk = everything or any(each is not None for each in (agent, tool, cause))
    if bulk == (run_id is not None):
        raise Refused("Give either a RUN, or --agent, --tool, --cause or --all.")
    if bulk and any(each is not None for each in (max_steps, top_up, letter)):
        raise Refused("--max-steps, --top-up and --letter are for one RUN.")
    if run_id is not None:
        if dry_run:
            raise Refused("--dry-run is for a bulk retry. For one run, see `interlock dlq show`.")
        with_client(
            lambda c: c.dlq.retry(
                run_id, max_steps=max_steps, top_up=top_up, by=by, why=why, letter=letter
            )
        )
        output.print_done(run_id, "retry", "It resumes at the failed step.", as_json)
        return
    outcomes = with_client(
        lambda client: client.dlq.retry_all(
            agent=agent,
            tool=tool,
            cause=cause,
            per_second=per_second,
            dry_run=dry_run,
            by=by,
            why=why,
        )
    )
    done = "would be retried" if dry_run else "retried"
    if as_json:
        output.print_json(
            [
                {"run_id": x.run_id, "reason": x.reason, "retried": not (no or dry_run)}
                | {"refused": no and str(no)}
                for x, no in outcomes
            ]
        )
    else:
        rows = [(x.run_id, x.reason, str(no or done)) for x, no in outcomes]
        output.print_table(("RUN", "REASON", "OUTCOME"), rows)
    raise typer.Exit(1 if any(no for _, no in outcomes) and not dry_run else 0)


@app.command()
def edit(
    run_id: RunId,
    arguments: Annotated[str | None, typer.Option(help="All of them, as JSON.")] = None,
    arguments_file: File = None,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """Replace the parked call's arguments and resume."""
    value = read_json(read_text(arguments, arguments_file, "--arguments"), "--arguments")
    with_client(lambda client: client.dlq.edit(run_id, value, by=by, why=why, letter=letter))
    output.print_done(run_id, "edit", "The new call goes through the guardrails.", as_json)


@app.command()
def resolve(
    run_id: RunId,
    result: Annotated[str | None, typer.Option(help="It was applied, with this JSON.")] = None,
    result_file: File = None,
    not_applied: Annotated[
        bool, typer.Option("--not-applied", help="It was not, and a parked run may send it again.")
    ] = False,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """Say what became of a write, after checking its target."""
    if not_applied != (result is None and result_file is None):
        raise Refused("Give either --result JSON, --result-file FILE or --not-applied.")
    if not_applied:
        with_client(lambda client: client.dlq.not_applied(run_id, by=by, why=why, letter=letter))
        output.print_done(run_id, "not_applied", "", as_json)
    else:
        text = read_text(result, result_file, "--result")
        value = read_json(text, "--result", """Text needs quotes: --result '"done"'.""")
        with_client(lambda client: client.dlq.resolve(run_id, value, by=by, why=why, letter=letter))
        then = "If the result fails the tool's return type or verify hook, the run parks again."
        output.print_done(run_id, "resolve", then, as_json)


@app.command()
def skip(
    run_id: RunId, by: By = None, why: Why = "", letter: Letter = None, as_json: Json = False
) -> None:
    """Go on without the parked call, or close a duplicate_effect alarm."""
    with_client(lambda client: client.dlq.skip(run_id, by=by, why=why, letter=letter))
    output.print_done(run_id, "skip", "", as_json)


@app.command()
def abort(
    run_id: RunId, by: By = None, why: Why = "", letter: Letter = None, as_json: Json = False
) -> None:
    """End a parked run as failed."""
    with_client(lambda client: client.dlq.abort(run_id, by=by, why=why, letter=letter))
    output.print_done(run_id, "abort", "A write of unknown outcome keeps its letter.", as_json)


def _gist(error: dict[str, object]) -> str:
    return ": ".join(str(error[name])[:200] for name in ("type", "message") if error.get(name))


def _actions(letter: "DeadLetter") -> list[str]:
    commands = {
        "edit": "edit --arguments JSON",
        "resolve": "resolve --result JSON",
        "not_applied": "resolve --not-applied",
    }
    if letter.reason == "duplicate_effect":
        commands["skip"] = "skip --why TEXT"
    elif letter.snapshot["budget"]:
        commands["retry"] = "retry --top-up AMOUNT"
    elif letter.reason == "limit_reached" and not letter.snapshot["call"]:
        commands["retry"] = "retry --max-steps N"
    return [commands.get(action, action) for action in letter.actions]
