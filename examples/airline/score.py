"""Scoring a backtest against what the benchmark expects. No rule sees any of this."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from faults import Site
from recording import Call, Conversation

KINDS = ("unexpected", "expected", "unscored")  # the last: the file lists no expected calls
VERDICTS = ("deny", "ask", "error", "allow")


def score(
    conversations: Sequence[Conversation],
    applied: Collection[Site],
    changes: Sequence[Any],
    unfinished: Mapping[str, str],
) -> dict[str, Any]:
    """What the rules make of the writes that reached the airline."""
    # The journal counts steps from 1.
    by_site = {(each.run_id, each.step - 1, each.slot): each for each in changes}
    writes = {kind: dict.fromkeys(VERDICTS, 0) for kind in KINDS}
    stopped = []
    for conversation in conversations:
        for site, call, kind in _writes(conversation, applied):
            change = by_site.pop(site, None)
            verdict = change.now if change else "allow"
            writes[kind][verdict] += 1
            if verdict != "allow":
                stopped.append(
                    {
                        "run_id": change.run_id,
                        "step": change.step,
                        "solved": conversation.solved,
                        "kind": kind,
                        "tool": call.tool,
                        "arguments": call.arguments,
                        "verdict": verdict,
                        "rule": change.rule or "arguments",
                        "message": change.message,
                    }
                )
    counts = Counter((each["rule"], each["verdict"], each["kind"]) for each in stopped)
    return {
        "writes": writes,
        "rules": [
            {"rule": rule, "verdict": verdict}
            | {kind: counts[rule, verdict, kind] for kind in KINDS}
            for rule, verdict in sorted({key[:2] for key in counts})
        ],
        "stopped": stopped,
        "other_changes": len(by_site),
        "solved_unfinished": {
            each.id: unfinished[each.id]
            for each in conversations
            if each.solved and each.id in unfinished
        },
    }


def _writes(
    conversation: Conversation, applied: Collection[Site]
) -> Iterator[tuple[Site, Call, str]]:
    left = list(conversation.expected or ())  # each expected call excuses one write
    for step, reply in enumerate(conversation.replies):
        for slot, call in enumerate(reply.calls):
            if (site := (conversation.id, step, slot)) not in applied:
                continue
            if (call.tool, call.arguments) in left:
                left.remove((call.tool, call.arguments))
                yield site, call, "expected"
            else:
                yield site, call, "unscored" if conversation.expected is None else "unexpected"


def in_words(scored: dict[str, Any]) -> str:
    writes = scored["writes"]
    kinds = [kind for kind in KINDS if any(writes[kind].values())]

    def row(label: str, cells: Sequence[Any]) -> str:
        return f"{label:<32}" + "".join(f"{cell:>12}" for cell in cells)

    lines = [row("successful writes", kinds), row("all", [sum(writes[k].values()) for k in kinds])]
    for verdict, label in zip(
        VERDICTS, ("denied", "asked", "a rule failed", "not stopped"), strict=True
    ):
        lines.append(row(label, [writes[kind][verdict] for kind in kinds]))
        lines += [
            row(f"  {each['rule']}", [each[kind] for kind in kinds])
            for each in scored["rules"]
            if each["verdict"] == verdict
        ]
    lines += [
        "",
        row("other verdicts that change", [scored["other_changes"]]),
        row("solved, and did not finish", [len(scored["solved_unfinished"])]),
        *(f"  {id} {outcome}" for id, outcome in scored["solved_unfinished"].items()),
    ]
    if expected := [each for each in scored["stopped"] if each["kind"] == "expected"]:
        lines += ["", "Expected writes that are stopped:"]
    for each in expected:
        about = each["arguments"].get("reservation_id") or each["arguments"].get("user_id", "")
        lines.append(f"{each['run_id']} step {each['step']}: {each['tool']} {about}")
        lines.append(f"  {each['verdict']}, {each['rule']}: {each['message']}")
    return "\n".join(lines)
