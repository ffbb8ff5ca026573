"""Draws the state diagram of docs/internals/state-machine.md from the transition table."""

import re

from interlock.contracts.machine import NEXT, TRANSITIONS, Phase, Trigger
from tests.support.processes import ROOT

_FROM_ANYWHERE = (Trigger.PARKED, Trigger.CANCELLED, Trigger.STOPPED)


def diagram():
    moves = [
        f"{phase} --> {target}: {trigger}"
        for (phase, trigger), target in TRANSITIONS.items()
        if trigger not in _FROM_ANYWHERE
    ]
    onward = [f"{NEXT} --> {phase}" for phase in (Phase.GUARDRAIL, Phase.REASONING)]
    lines = [f"state {NEXT} <<choice>>", f"[*] --> {Phase.PENDING}", *moves, *onward]
    return "stateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines)


if __name__ == "__main__":
    page = ROOT / "docs/internals/state-machine.md"
    page.write_text(re.sub(r"(?<=```mermaid\n)[^`]*", diagram(), page.read_text()))
