"""`interlock dlq ...`"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import outcomes, output
from interlock.cli.given import File, read_json, read_text
from interlock.cli.shared import (
    AgentFilter,
    By,
    Full,
    Json,
    RunId,
    ToolFilter,
    Undo,
    Why,
    with_client,
)
from interlock.errors import Refused

if TYPE_CHECKING:
    from interlock.client import Client, DeadLetter
    from interlock.client.dlq import Signed

app = typer.Typer(help="Read dead letters and resume their runs.", no_args_is_help=True)

CauseFilter = Annotated[
    str | None, typer.Option(help="Include only dead letters with this cause or reason.")
]
Tried = list[tuple["DeadLetter", Refused | None]]
Letter = Annotated[
    int | None, typer.Option(help="Refuse unless the dead letter with this id is still open.")
]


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
        rows = [
            (x.run_id, x.agent, x.reason, x.cause, output.when(x.created_at), x.id) for x in letters
        ]
        output.print_table(("RUN", "AGENT", "REASON", "CAUSE", "SINCE", "LETTER"), rows)


@app.command()
def show(run_id: RunId, full: Full = False, as_json: Json = False) -> None:
    """Print why a run is parked, and what can be done."""
    letter = with_client(lambda client: client.dlq.show(run_id, full=full))
    if as_json:
        output.print_json(letter)
        return
    from interlock.text import unclip

    snapshot = dict(letter.snapshot)
    attempts, error = snapshot.pop("attempts"), dict(snapshot.pop("error") or {})
    trace = error.pop("traceback", "")
    call = dict(snapshot.pop("call") or {})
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
    if not full and any(unclip(str(each)) for each in (*call.values(), *error.values())):
        output.say("\n", ("Long values are cut. Add --full to read them whole.", "dim"))
    if not letter.resolved_at:
        output.say("\n", ("What you can do:", "bold"))
        if letter.reason == "conflicting_outcome":
            reverse = output.command("runs reverse", letter.run_id, call["idempotency_key"])
            output.say(f"  {reverse}    # first, if the target has not applied the write")
        for action in _actions(letter):
            verb, _, options = action.partition(" ")
            output.say(f"  {output.command(f'dlq {verb}', letter.run_id)} {options}")


@app.command()
def retry(
    run_id: Annotated[
        str | None,
        typer.Argument(metavar="[RUN]", help="The run's id. Leave it out to retry many runs."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Retry every open dead letter.")
    ] = False,
    agent: AgentFilter = None,
    tool: ToolFilter = None,
    cause: CauseFilter = None,
    per_second: Annotated[
        float, typer.Option(help="How many runs a bulk retry resumes each second.")
    ] = 5,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what a bulk retry would do, and change nothing.")
    ] = False,
    max_steps: Annotated[
        int | None, typer.Option(help="Raise the run's limit on steps to this number.")
    ] = None,
    top_up: Annotated[
        float | None,
        typer.Option(help="Add this much to the budget that ran out, in tokens, money or seconds."),
    ] = None,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """Resume parked runs at the failed step.

    Give either RUN, or --agent, --tool, --cause or --all for a bulk retry. Each call keeps its
    idempotency key. The command exits with 0 once the retry is accepted, even if the run parks
    again. A bulk retry exits with 1 if any run's retry is refused.
    """
    bulk = everything or any(each is not None for each in (agent, tool, cause))
    if bulk == (run_id is not None):
        raise Refused("Give either a RUN, or --agent, --tool, --cause or --all.")
    if bulk and letter is not None:
        raise Refused("--letter needs a RUN. Leave it out of a bulk retry.")
    if run_id is not None:
        if dry_run:
            raise Refused("--dry-run is for a bulk retry. For one run, see `interlock dlq show`.")
        return _decide(
            run_id,
            "retry",
            lambda client: client.dlq.retry(
                run_id, max_steps=max_steps, top_up=top_up, by=by, why=why, letter=letter
            ),
            letter,
            as_json,
        )

    async def work(client: "Client") -> Tried:
        tried = await client.dlq.retry_all(
            agent=agent,
            tool=tool,
            cause=cause,
            max_steps=max_steps,
            top_up=top_up,
            per_second=per_second,
            dry_run=dry_run,
            by=by,
            why=why,
        )
        await _report_many(client, tried, dry_run, as_json)
        return tried

    raise typer.Exit(1 if any(no for _, no in with_client(work)) and not dry_run else 0)


@app.command()
def edit(
    run_id: RunId,
    arguments: Annotated[str | None, typer.Option(help="All of the arguments, as JSON.")] = None,
    arguments_file: File = None,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """Replace the parked call's arguments and resume."""
    value = read_json(read_text(arguments, arguments_file, "--arguments"), "--arguments")
    signed: Signed = {"by": by, "why": why, "letter": letter}
    _decide(run_id, "edit", lambda c: c.dlq.edit(run_id, value, **signed), letter, as_json)


@app.command()
def resolve(
    run_id: RunId,
    result: Annotated[
        str | None, typer.Option(help="Say that the write was applied, with this JSON result.")
    ] = None,
    result_file: File = None,
    not_applied: Annotated[
        bool,
        typer.Option(
            "--not-applied", help="Say that the write was not applied, and may be sent again."
        ),
    ] = False,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """Say what became of a write whose outcome is unknown.

    Check the target first, because Interlock acts on what you say.
    """
    if not_applied != (result is None and result_file is None):
        raise Refused("Give either --result JSON, --result-file FILE or --not-applied.")
    signed: Signed = {"by": by, "why": why, "letter": letter}
    if not_applied:
        _decide(
            run_id, "not_applied", lambda c: c.dlq.not_applied(run_id, **signed), letter, as_json
        )
    else:
        text = read_text(result, result_file, "--result")
        value = read_json(text, "--result", """Text needs quotes: --result '"done"'.""")
        _decide(
            run_id, "resolve", lambda c: c.dlq.resolve(run_id, value, **signed), letter, as_json
        )


@app.command()
def skip(
    run_id: RunId, by: By = None, why: Why = "", letter: Letter = None, as_json: Json = False
) -> None:
    """Go on without the parked call, or close an alarm."""
    signed: Signed = {"by": by, "why": why, "letter": letter}
    _decide(run_id, "skip", lambda c: c.dlq.skip(run_id, **signed), letter, as_json)


@app.command()
def abort(
    run_id: RunId,
    undo: Undo = False,
    by: By = None,
    why: Why = "",
    letter: Letter = None,
    as_json: Json = False,
) -> None:
    """End a parked run as failed."""

    async def work(client: "Client") -> None:
        await client.dlq.abort(run_id, undo=undo, by=by, why=why, letter=letter)
        if undo:
            output.print_undoing(run_id, "abort", (await client.show(run_id)).undo, as_json)
        else:
            output.print_done(run_id, "abort", "", as_json)
        if not as_json:
            await outcomes.follow_run(client, run_id)

    with_client(work)


def _decide(
    run_id: str,
    action: str,
    act: Callable[["Client"], Awaitable[None]],
    letter: int | None,
    as_json: bool,
) -> None:
    """Decide on a letter, and say what became of that."""

    async def work(client: "Client") -> None:
        decided = letter or (await client.dlq.show(run_id)).id
        await act(client)
        output.print_done(run_id, action, "", as_json)
        if as_json:
            return
        [outcome] = await client.dlq.outcomes([decided])
        outcomes.print_outcome(outcome)
        if not (outcome.reason or (left := await client.dlq.show(run_id)).resolved_at):
            output.say(f"Dead letter {left.id} is open too: {output.command('dlq show', run_id)}")

    with_client(work)


async def _report_many(client: "Client", tried: Tried, dry_run: bool, as_json: bool) -> None:
    if as_json:
        return output.print_json(
            [
                {"run_id": x.run_id, "reason": x.reason, "retried": not (no or dry_run)}
                | {"refused": no and str(no)}
                for x, no in tried
            ]
        )
    retried = [] if dry_run else await client.dlq.outcomes([x.id for x, no in tried if not no])
    became = {each.letter: f"retried. {each.message}" for each in retried}
    rows = [
        (x.run_id, x.reason, str(no or became.get(x.id, "would be retried"))) for x, no in tried
    ]
    output.print_table(("RUN", "REASON", "OUTCOME"), rows)
    if retried:
        parked = sum(bool(each.reason) for each in retried)
        output.say(f"Retried {len(retried)}. Parked again so far: {parked}.")
        if parked and any(letter.budget for letter, _ in tried):
            output.say("A retry alone adds nothing to a daily budget. Give --top-up AMOUNT.")


def _gist(error: dict[str, object]) -> str:
    return ": ".join(str(error[name])[:200] for name in ("type", "message") if error.get(name))


def _actions(letter: "DeadLetter") -> list[str]:
    from interlock.contracts.machine import ALARMS

    commands = {
        "edit": "edit --arguments JSON",
        "resolve": "resolve --result JSON",
        "not_applied": "resolve --not-applied",
    }
    if "undo_of" not in letter.snapshot:
        commands["abort"] = "abort [--undo]"
    if letter.reason in ALARMS:
        commands["skip"] = "skip --why TEXT"
    elif letter.snapshot["budget"]:
        commands["retry"] = "retry --top-up AMOUNT"
    elif letter.reason == "limit_reached" and not letter.snapshot["call"]:
        commands["retry"] = "retry --max-steps N"
    return [commands.get(action, action) for action in letter.actions]
