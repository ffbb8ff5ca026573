"""A run's events as sentences."""

from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

from interlock.cli.output import one_line, say, when
from interlock.cli.standing import WAITS, wait, would
from interlock.contracts.events import (
    ApprovalDecision,
    Arrival,
    AttemptEnd,
    AttemptStart,
    AuditEvent,
    DeliveryRecord,
    Move,
    OperatorAction,
    VerdictRecord,
)
from interlock.text import with_problems

if TYPE_CHECKING:
    from interlock.client import Event

Told = tuple[str, str, str]  # who acted, what happened, and a style

_WIDTH = 160
_QUIET = ("reasoning", "guardrail", "executing", "validating", "awaiting_approval", "dead_lettered")
_DELIVERED = {
    "settled": ("", "bold cyan"),
    "repeated": (" (already recorded)", "dim"),
    "conflict": (" (CONTRADICTS the recorded outcome)", "bold red"),
}
_RECONCILED = {"pending": "still pending", "rejected": "rejected by its target"}


def print_event(
    event: "Event", began: datetime, everything: bool = False, full: bool = False
) -> None:
    if told := sentence(event, everything):
        who, what, style = told
        if event.event_type == "verdict":
            what += _authority(event.output_payload)
        offset = (event.created_at - began).total_seconds()
        say((f"{offset:8.2f}s  step {event.step:<3} ", "dim"), (f"{who:<10}", style), what)
        for name, text in long_values(event) if full else ():
            say((f"{name:>28}  ", "dim"), text)


def long_values(event: "Event") -> list[tuple[str, str]]:
    """What a sentence has no room for."""
    given, got = event.input_payload, event.output_payload
    own = event.event_type in ("transition", "message", "operator")
    values = [*(given or {}).items()] if own else []
    if isinstance(got, dict) and not event.verified:
        values += [(x, got.get(x)) for x in ("text", "result", "message", "rejected", "why")]
        values += [("arguments", call["arguments"]) for call in got.get("calls", ())]
    texts = ((name, one_line(value)) for name, value in values if name != "principal")
    return [(name, text) for name, text in texts if len(text) > _WIDTH]


def sentence(event: "Event", everything: bool = False) -> Told | None:
    """None for what only clutters the story."""
    return _sentence(cast(AuditEvent, dict(event)), everything)


def _sentence(event: AuditEvent, everything: bool) -> Told | None:
    from interlock.contracts.machine import ALARMS

    tool = one_line(event["tool_name"] or "")
    match event["event_type"]:
        case "transition":
            return _transition(event["input_payload"], event["output_payload"], everything)
        case "message":
            message, status = event["input_payload"], event["output_payload"]
            if status["status"] == "refused":
                return "user", f"message {_short(message['id'])} refused: {status['why']}", "red"
            return "user", _short(message.get("text", "closes the conversation")), "cyan"
        case "model_attempt" | "tool_attempt":
            return _start(tool, event["output_payload"], everything)
        case "model_reply":
            return "model", _reply(event["output_payload"]), "magenta"
        case "model_error":
            return "model", _failure(event["output_payload"]), "yellow"
        case "tool_result" | "late_outcome" if event["output_payload"]["outcome"] == "pending":
            got = event["output_payload"]
            pending = f"as {_short(got['reference'])}, at most until {_when(got['until'])}"
            return "tool", f"{tool} is pending {pending}", "yellow"
        case "delivery":
            return _delivery(tool, event["output_payload"])
        case "tool_result":
            result, took = _short(event["output_payload"]["result"]), event["execution_duration_ms"]
            return "tool", f"{tool} returns {result} ({took} ms)", "blue"
        case "tool_error":
            return "tool", f"{tool} {_failure(event['output_payload'])}", "yellow"
        case "late_outcome":
            return "late", f"{tool or 'model'} {_failure(event['output_payload'])}", "yellow"
        case "verdict":
            return _verdict(tool, event["output_payload"])
        case "approval":
            return _approval(tool, event["input_payload"], event["output_payload"])
        case "fork":
            fork = event["output_payload"]
            return "run", f"forks {one_line(fork['of_run'])} at step {fork['at_step']}", "bold"
        case "compaction":
            cut = event["output_payload"]
            return (
                "model",
                (f"no longer sees the steps up to {cut['through_step']} ({cut['why']})"),
                "dim",
            )
        case "reconciliation":
            found = event["output_payload"]
            said = _short(found.get("message", ""))
            outcome = _RECONCILED.get(found["outcome"], found["outcome"])
            return "reconcile", f"{tool}: {outcome} {said}", "blue"
        case "verification" if event["verified"]:
            return "validate", f"{tool or 'the output'} is verified", "green"
        case "verification":
            problem = _short(event["output_payload"]["message"])
            return "validate", f"{tool or 'the output'} fails: {problem}", "red"
        case "dead_letter":
            parked = event["output_payload"]
            who = "alarm" if parked["reason"] in ALARMS else "parked"
            return who, f"{parked['reason']}: {one_line(parked['detail'])}", "bold red"
        case "operator":
            acted = event["output_payload"]
            what = _action(acted["action"], tool, event["input_payload"])
            return "operator", f"{what} {_by(acted)}", "bold cyan"
    return None


def _transition(move: Move, arrival: Arrival, everything: bool) -> Told | None:
    from interlock.contracts.machine import Waiting

    to, waiting = arrival["to"], arrival["delta"].get("waiting")
    if waiting:
        return "run", f"is {_short(wait(Waiting.model_validate(waiting)))}", "yellow"
    if move["trigger"] == "released" and "waited" in move:
        return "run", f"is no longer {WAITS[move['waited']]}", "bold"
    if move.get("input") and not everything:
        return "input", _short(move["input"]), "cyan"
    if "why" in move:
        return "guardrail", f"checks again: {move['why']}", "yellow"
    if everything or to not in _QUIET:
        return "run", f"{move['from']} -> {to} ({move['trigger']})", "bold"
    return None


def _start(tool: str, got: AttemptStart, everything: bool) -> Told | None:
    if "child" in got:
        return "tool", f"{tool} runs as {one_line(got['child'])}", "blue"
    if got.get("simulated"):
        how = "answered from the record" if got["effect"] == "read" else "simulated, and not sent"
        return "tool", f"{tool} is {how}", "blue"
    if tool:
        key = f", key {got['idempotency_key'][:8]}" if got["effect"] != "read" else ""
        return "tool", f"{tool} attempt {got['attempt']}{key}", "blue"
    if everything or got["attempt"] > 1:
        return "model", f"attempt {got['attempt']}, {one_line(got['dependency'])}", "dim"
    return None


def _approval(tool: str, arguments: Any, got: ApprovalDecision) -> Told:
    status = {"voted": "voted for", "superseded": "edited"}.get(got["status"], got["status"])
    edits = f" as {_short(arguments)}" if got.get("edited") else ""
    named = {
        "roles": got.get("roles"),
        "votes so far": got.get("votes"),
        "voids the votes of": got.get("voided"),
    }
    notes = "".join(f" [{what}: {', '.join(names)}]" for what, names in named.items() if names)
    return "approval", f"{tool} {status}{edits} {_by(got)}{one_line(notes)}", "bold cyan"


def _delivery(tool: str, got: DeliveryRecord) -> Told:
    note, style = _DELIVERED[got["status"]]
    verb, said = ("rejects", got["rejected"]) if "rejected" in got else ("completes", got["result"])
    call = f"{tool} {_short(got['reference'])}"
    return "delivery", f"{one_line(got['by'])} {verb} {call}{note}: {_short(said)}", style


def _action(action: str, tool: str, about: Any) -> str:
    if action == "undo":
        return f"undo, as run {one_line(about['undo'])},"
    if action == "reverse":
        return f"{tool}, key {about['key'][:8]}, recorded as reversed elsewhere"
    return action


def _verdict(tool: str, got: VerdictRecord) -> Told:
    match got["verdict"]:
        case "deny":
            why = _short(with_problems(got["message"], got["fields"]))
            why += f" See run {one_line(got['of_run'])}." if "of_run" in got else ""
            return "guardrail", f"denies {tool} ({got['rule'] or got['error']}): {why}", "red"
        case "repeat":
            first = f"step {got['of_step']} of {one_line(got['of_run'])}"
            return "guardrail", f"{tool} was done in {first}: not run again", "yellow"
        case "hold":
            until = f"until {_when(got['until'])} ({got['rule']})"
            return "guardrail", f"holds {tool} {until}: {_short(got['message'])}", "yellow"
        case "ask":
            why = _short(" ".join(each["message"] for each in got["reasons"]))
            return (
                "guardrail",
                (f"asks for approval of {tool} (approval {got['approval']}): {why}"),
                "yellow",
            )
    notes = "".join(f"; in shadow, {x['rule']}: {x['verdict']}" for x in got.get("shadow", ()))
    notes += f"; {would(got)}" * ("would" in got)
    return "guardrail", f"allows {tool}{one_line(notes)}", "green"


def _by(decision: ApprovalDecision | OperatorAction) -> str:
    why = f": {_short(decision['why'])}" if decision["why"] else ""
    return f"by {one_line(decision['by'])}{why}"


def _authority(verdict: VerdictRecord) -> str:
    if "version" not in verdict:  # 0.1.0 did not record it
        return ""
    release = f", release {verdict['release']}" if verdict["release"] else ""
    rules = ", ".join(verdict["rules"]) or "none"
    return one_line(f" [version {verdict['version']}{release}; rules: {rules}]")


def _reply(got: AttemptEnd) -> str:
    parts = [f"says {_short(got['text'])}"] if "text" in got else []
    parts += [f"calls {_short(c['tool'])} {_short(c['arguments'])}" for c in got.get("calls", ())]
    return "; ".join(parts + ([f"({got['flaw']})"] if "flaw" in got else []))


def _failure(got: AttemptEnd) -> str:
    detail = ": ".join(_short(each) for each in (got.get("type"), got.get("message")) if each)
    return f"attempt {got['attempt']} {got['outcome']}" + (f" ({detail})" if detail else "")


def _when(moment: str) -> str:
    return when(datetime.fromisoformat(moment))


def _short(value: Any) -> str:
    text = one_line(value)
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}…"
