"""Where a run stands, in words: what it waits for, its undo and its writes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from interlock.cli import output

if TYPE_CHECKING:
    from interlock.client import Event, PendingCall, RunInfo
    from interlock.contracts.events import VerdictRecord
    from interlock.contracts.machine import Waiting

WAITS = {
    "hold": "on hold",
    "pause": "paused",
    "result": "waiting for a result",
    "write": "waiting for a write",
    "authorization": "waiting for its user to sign in",
}


def phase(run: "RunInfo") -> str:
    details = [
        run.dry_run and "dry run",
        run.reason or _failure(run),
        run.cancelling and "stopping",
        next((f"a sub-agent is parked: {x.reason}" for x in run.sub_agents if x.reason), None),
        run.waiting and WAITS[run.waiting.kind],
        run.undoing and "undo under way",
    ]
    detail = ", ".join(each for each in details if each)
    return f"{run.phase} ({detail})" if detail else run.phase


def _failure(run: "RunInfo") -> str | None:
    from interlock.contracts import doubts

    if run.failure and run.failure.type == doubts.FAILURE:
        return "a write is in doubt" if run.in_doubt else None
    return run.failure.type if run.failure and run.phase == "failed" else None


def would(verdict: "VerdictRecord") -> str:
    """What a real run would have waited for, where a dry run went on."""
    waits = {
        "wait": f"wait for run {verdict.get('of_run')}",
        "ask": f"ask: {' '.join(each['message'] for each in verdict.get('reasons', ()))}",
        "hold": f"hold it until {verdict.get('until', '')[:16]}: {verdict.get('message')}",
    }
    return "; ".join(f"a real run would {waits[each]}" for each in verdict.get("would", ()))


def dry_run(run: "RunInfo", events: "list[Event]") -> Iterator[str]:
    """What the model's own answer may hide."""
    yield "This is a dry run, so no write was sent."
    for write in run.writes:
        status = write.status.replace("_", " ")
        yield f"  {status}: {write.tool} {output.one_line(write.arguments)}"
    for event in events:
        if event.event_type == "verdict" and (waits := would(event.output_payload)):
            yield f"  {event.tool_name}: {waits}"
        elif event.event_type == "verdict" and event.output_payload["verdict"] == "deny":
            yield f"  {event.tool_name} was denied: {event.output_payload['message']}"
        elif event.event_type == "dead_letter":
            yield "  {reason}: {detail}".format(**event.output_payload)


def cancelling(run: "RunInfo") -> str | None:
    if not (asked := run.cancelling):
        return None
    return f"asked by {asked.by} at {output.when(asked.asked_at)}{asked.why and ': '}{asked.why}"


def sub_agents(run: "RunInfo") -> str:
    return ", ".join(f"{each.id} ({each.reason or each.phase})" for each in run.sub_agents)


def wait(waiting: "Waiting") -> str:
    until = f" until {output.when(waiting.until)}" if waiting.until else ""
    if waiting.kind == "result":
        return f"waiting for {waiting.why}{until and ', at most'}{until}"
    return f"{WAITS[waiting.kind]}{until}: {waiting.why}"


def how_to_complete(call: "PendingCall") -> str:
    tenant = ("--tenant", call.tenant) if call.tenant else ()
    named = (call.tool, call.reference)
    if any(each.startswith("-") for each in named):
        return output.command("calls complete", *tenant, "--result", "JSON", "--", *named)
    return output.command("calls complete", *named, *tenant, "--result", "JSON")


def undo(run: "RunInfo", undoer: "RunInfo | None") -> str | None:
    """`undoer` is the run that `run.undo` names, once it has begun."""
    if run.undo is None:
        return None
    if undoer is None:
        return f"{run.undo}, not begun"
    return f"{run.undo}, {wait(undoer.waiting) if undoer.waiting else phase(undoer)}"


def print_writes(run: "RunInfo") -> None:
    headers = ("WRITE", "STEP", "STATUS", "KEY", "SUB-AGENT'S RUN", "ARGUMENTS")
    rows = [
        (x.tool, x.step, x.status, x.key, x.run_id if x.run_id != run.id else "", x.arguments)
        for x in run.writes
    ]
    shown = [n for n in range(len(headers)) if any(row[n] != "" for row in rows)]
    output.print_table([headers[n] for n in shown], [[row[n] for n in shown] for row in rows])
