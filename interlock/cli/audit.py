"""`interlock audit`, `interlock prune` and `interlock erase`."""

import csv
import json
import re
import sys
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated, Any

import typer

from interlock.cli import output
from interlock.cli.given import read_period
from interlock.cli.shared import AgentFilter, By, Json, TenantFilter, Why, with_client
from interlock.errors import Refused

if TYPE_CHECKING:
    from interlock.client import AuditReport, Client, Erased

app = typer.Typer(help="Check and export the audit trail.", no_args_is_help=True)

Events = AsyncIterator[dict[str, Any]]

_MOMENT = "2026-01-31, 2026-01-31T09:00+01:00, or 30d for so long ago"
# Some spreadsheets skip leading blanks, and some take the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@\uff0d\uff1d\uff0b\uff20]")


class Format(StrEnum):
    JSONL = auto()
    CSV = auto()


@app.command()
def verify(
    run_id: Annotated[
        str | None,
        typer.Argument(metavar="[RUN]", help="The run to check. The default is all runs."),
    ] = None,
    retention: Annotated[
        str | None,
        typer.Option(help="Also report runs that were pruned before this age, such as 90d."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check events against their hashes and Temporal's history.

    It exits with 1 if it finds something wrong.
    """
    period = None if retention is None else read_period(retention, "--retention")
    report = with_client(lambda client: client.audit.verify(run_id, retention=period))
    if as_json:
        output.print_json(report)
    else:
        _print_verification(report)
    raise typer.Exit(1 if report.findings else 0)


@app.command()
def recover(as_json: Json = False) -> None:
    """Stop the runs of which a restored journal has lost steps."""
    found = with_client(lambda client: client.audit.recover())
    if as_json:
        output.print_json(found)
    elif found:
        rows = [(each.run_id, each.phase, str(each.claims)) for each in found]
        output.print_table(("run", "phase", "claims"), rows)
        print("These runs may have made writes that the journal lacks. Check their targets.")
    else:
        print("The journal has every step that Temporal knows of.")


@app.command()
def versions(agent: AgentFilter = None, as_json: Json = False) -> None:
    """List the agent versions that events name.

    With --json, it also prints each version's model, instructions, tools and guards.
    """
    found = with_client(lambda client: client.audit.versions(agent))
    if as_json:
        output.print_json(found)
    else:
        rows = [(each.agent, each.version, f"{each.seen_at:%Y-%m-%d %H:%M %Z}") for each in found]
        output.print_table(("agent", "version", "last served"), rows)


@app.command()
def export(
    format: Annotated[
        Format, typer.Option(help="Whether to print JSON Lines or CSV.")
    ] = Format.JSONL,
    run: Annotated[str | None, typer.Option(help="Include only this run.")] = None,
    agent: AgentFilter = None,
    tenant: TenantFilter = None,
    since: Annotated[
        str | None, typer.Option(help=f"Begin at {_MOMENT}. The default zone is UTC.")
    ] = None,
    until: Annotated[str | None, typer.Option(help="End just before this time.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array.")] = False,
) -> None:
    """Print events, by run and then in order, with their hashes."""
    if as_json and format is Format.CSV:
        raise typer.BadParameter("Choose either --json or --format csv.")
    start, end = _moment(since, "--since"), _moment(until, "--until")
    write = _write_csv if format is Format.CSV else _write_array if as_json else _write_lines

    async def work(client: "Client") -> None:
        await write(
            client.audit.export(run_id=run, agent=agent, tenant=tenant, since=start, until=end)
        )
        sys.stdout.flush()

    with_client(work)


def prune(
    older_than: Annotated[
        str,
        typer.Option(
            metavar="DURATION", help="The least time since a run's last event, such as 90d."
        ),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count the runs, and delete nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Delete the events and transcripts of old, ended runs.

    The identity of each `once_per` write is kept, so pruning cannot make it happen twice.
    """
    period = read_period(older_than, "--older-than")
    done = with_client(lambda client: client.audit.prune(period, dry_run=dry_run))
    if as_json:
        output.print_json(done.model_dump(mode="json") | {"dry_run": dry_run})
        return
    output.say(
        f"{'Would prune' if dry_run else 'Pruned'} {_count(done.runs, 'run')} with "
        f"{_count(done.events, 'event')}, from before {output.when(done.before)}."
    )
    if done.spared:
        output.say(
            f"{'Would keep' if dry_run else 'Kept'} {_count(done.spared, 'old run')}: not ended, "
            "or with an open dead letter or an unresolved write."
        )


def erase(
    principal: Annotated[
        str | None, typer.Option(metavar="ID", help="Erase all runs of the principal with this id.")
    ] = None,
    run: Annotated[str | None, typer.Option(help="Erase this run.")] = None,
    tenant: Annotated[
        str | None, typer.Option(help="The principal's tenant, if several tenants have the id.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking first.")] = False,
    by: By = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Remove what a principal or a run said and did, from the journal and from Temporal.

    It first shows what it will remove, and asks. With no terminal to ask on and no --yes, it
    removes nothing and exits with 1.
    """

    def act(dry_run: bool) -> "Erased":
        subject: dict[str, Any] = {"principal": principal, "run_id": run, "tenant": tenant}
        return with_client(lambda client: client.erase(**subject, by=by, why=why, dry_run=dry_run))

    due = act(dry_run=True)
    if not (due.runs or due.sessions or due.attachments or due.charges):
        return _print_erased(due, as_json, done=False)
    if not (as_json and yes):
        _print_erased(due, as_json, done=False)
    if not (yes or (sys.stdin.isatty() and not as_json and typer.confirm("Erase all of this?"))):
        raise Refused("Nothing was erased. To erase without being asked, add --yes.")
    _print_erased(act(dry_run=False), as_json, done=True)


def _print_erased(erased: "Erased", as_json: bool, done: bool) -> None:
    counts = {
        "run": len(erased.runs),
        "message": erased.messages,
        "event": erased.events,
        "attachment": erased.attachments,
        "dead letter": erased.dead_letters,
        "session": erased.sessions,
        "quota charge": erased.charges,
    }
    listed = ", ".join(_count(number, noun) for noun, number in counts.items() if number)
    if as_json:
        output.print_json(erased.model_dump(mode="json") | {"dry_run": not done})
    elif not listed:
        output.say("There is nothing to erase.")
    elif done:
        output.say(f"Erased {listed}.")
    else:
        output.print_table(("RUN",), [(id,) for id in erased.runs])
        output.say(f"This will erase {listed}. It cannot be undone.")
        if erased.claims_kept:
            kept = _count(erased.claims_kept, "write")
            output.say(f"The `once_per` identity of {kept} stays, to prevent a repeat.")


def _print_verification(report: "AuditReport") -> None:
    if report.findings:
        rows = [(each.run_id, each.kind, each.message) for each in report.findings]
        output.print_table(("RUN", "FINDING", "DETAIL"), rows)
    output.say(
        f"Checked {_count(report.events, 'event')} of {_count(report.runs, 'run')}: ",
        (_count(len(report.findings), "finding"), "red" if report.findings else "green"),
        ".",
    )
    if report.forgotten:
        output.say(
            f"Temporal no longer has the history of {_count(report.forgotten, 'run')}, which could "
            "only be checked against the journal's own hashes. If all of a run's events were "
            "rewritten, that would not show."
        )
    if report.unwitnessed:
        output.say(
            f"{_count(report.unwitnessed, 'event')} came after the last hash that Temporal "
            "recorded, and could only be checked against the journal's own hashes."
        )
    if report.erased:
        output.say(f"Of {_count(report.erased, 'erased run')}, only the erasure could be checked.")
    if report.pruned:
        output.say(
            f"The events of {_count(report.pruned, 'pruned run')} were deleted, and could not be "
            "checked."
        )


async def _write_lines(events: Events) -> None:
    async for event in events:
        print(json.dumps(event))


async def _write_array(events: Events) -> None:
    first = await anext(events, None)
    print("[" + (json.dumps(first) if first else ""), end="")
    async for event in events:
        print(",\n" + json.dumps(event), end="")
    print("]")


async def _write_csv(events: Events) -> None:
    from interlock.journal.queries.audit import EXPORTED

    event = await anext(events, None)  # a refusal comes before anything is printed
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(EXPORTED)
    while event:
        writer.writerow(_cell(name, value) for name, value in event.items())
        event = await anext(events, None)


def _cell(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str) and not name.endswith("_payload"):
        text = output.safe(value)
    else:
        text = json.dumps(value, ensure_ascii=False)
        if text != output.safe(text):  # JSON's own escapes, so that the cell can still be parsed
            text = json.dumps(value)
    return "'" + text if _FORMULA.match(text) else text


def _moment(text: str | None, option: str) -> datetime | None:
    if text is None:
        return None
    try:
        if re.fullmatch("[0-9]+[a-z]", text):
            return datetime.now(UTC) - read_period(text, option)
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise Refused(f"{option} must be a time, such as {_MOMENT}.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
