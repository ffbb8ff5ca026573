"""A run's events as sentences."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from interlock.cli.output import one_line, say

if TYPE_CHECKING:
    from interlock.client import Event

_WIDTH = 160
_QUIET = ("reasoning", "guardrail", "executing", "validating", "awaiting_approval", "dead_lettered")


def print_event(event: "Event", began: datetime, everything: bool = False) -> None:
    if told := sentence(event, everything):
        who, what, style = told
        offset = (event.created_at - began).total_seconds()
        say((f"{offset:8.2f}s  step {event.step:<3} ", "dim"), (f"{who:<10}", style), what)


def sentence(event: "Event", everything: bool = False) -> tuple[str, str, str] | None:
    """Who acted, what happened, and a style. None for what only clutters the story."""
    given, got = event.input_payload, event.output_payload
    tool = one_line(event.tool_name or "")
    match event.event_type:
        case "transition" if given.get("input") and not everything:
            return "input", _short(given["input"]), "cyan"
        case "transition" if everything or got["to"] not in _QUIET:
            return "run", f"{given['from']} -> {got['to']} ({given['trigger']})", "bold"
        case "message" if got["status"] == "refused":
            return "user", f"message {_short(given['id'])} refused: {got['why']}", "red"
        case "message":
            return "user", _short(given.get("text", "closes the conversation")), "cyan"
        case "model_attempt" if everything or got["attempt"] > 1:
            return "model", f"attempt {got['attempt']}, {one_line(got['dependency'])}", "dim"
        case "model_reply":
            return "model", _reply(got), "magenta"
        case "model_error":
            return "model", _failure(got), "yellow"
        case "verdict" if got["verdict"] == "deny":
            fields = "".join(f" {each['field']}: {each['problem']}." for each in got["fields"])
            why = _short(got["message"] + fields)
            return "guardrail", f"denies {tool} ({got['rule'] or got['error']}): {why}", "red"
        case "verdict" if got["verdict"] == "repeat":
            first = f"step {got['of_step']} of {one_line(got['of_run'])}"
            return "guardrail", f"{tool} was done in {first}: not run again", "yellow"
        case "verdict" if got["verdict"] == "ask":
            why = _short(" ".join(each["message"] for each in got["reasons"]))
            return "guardrail", f"asks about {tool} (approval {got['approval']}): {why}", "yellow"
        case "verdict":
            would = "".join(
                f"; in shadow, {x['rule']}: {x['verdict']}" for x in got.get("shadow", ())
            )
            return "guardrail", f"allows {tool}{one_line(would)}", "green"
        case "approval":
            edits = f" as {_short(given)}" if got.get("edited") else ""
            why = f": {_short(got['why'])}" if got["why"] else ""
            by = one_line(got["by"])
            return "approval", f"{tool} {got['status']}{edits} by {by}{why}", "bold cyan"
        case "fork":
            return "run", f"forks {one_line(got['of_run'])} at step {got['at_step']}", "bold"
        case "compaction":
            return "model", f"no longer sees steps to {got['through_step']} ({got['why']})", "dim"
        case "tool_attempt" if "child" in got:
            return "tool", f"{tool} runs as {one_line(got['child'])}", "blue"
        case "tool_attempt":
            key = f", key {got['idempotency_key'][:8]}" if got["effect"] != "read" else ""
            return "tool", f"{tool} attempt {got['attempt']}{key}", "blue"
        case "tool_result":
            took = f"{event.execution_duration_ms} ms"
            return "tool", f"{tool} returns {_short(got['result'])} ({took})", "blue"
        case "tool_error":
            return "tool", f"{tool} {_failure(got)}", "yellow"
        case "late_outcome":
            return "late", f"{tool or 'model'} {_failure(got)}", "yellow"
        case "reconciliation":
            return "reconcile", f"{tool}: {got['outcome']} {_short(got.get('message', ''))}", "blue"
        case "verification" if event.verified:
            return "validate", f"{tool or 'the output'} is verified", "green"
        case "verification":
            return "validate", f"{tool or 'the output'} fails: {_short(got['message'])}", "red"
        case "dead_letter":
            return "parked", f"{got['reason']}: {one_line(got['detail'])}", "bold red"
        case "operator":
            why = f": {_short(got['why'])}" if got["why"] else ""
            return "operator", f"{got['action']} by {one_line(got['by'])}{why}", "bold cyan"
    return None


def _reply(got: dict[str, Any]) -> str:
    parts = [f"says {_short(got['text'])}"] if "text" in got else []
    parts += [f"calls {_short(c['tool'])} {_short(c['arguments'])}" for c in got.get("calls", ())]
    return "; ".join(parts + ([f"({got['flaw']})"] if "flaw" in got else []))


def _failure(got: dict[str, Any]) -> str:
    detail = ": ".join(_short(got[name]) for name in ("type", "message") if got.get(name))
    return f"attempt {got['attempt']} {got['outcome']}" + (f" ({detail})" if detail else "")


def _short(value: Any) -> str:
    text = one_line(value)
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}…"
