"""The demo's layout, over printers that the command line hands in."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from interlock.client import Event

Told = tuple[str, str, str]  # who acted, what happened, and a style

_WIDTH = 100


@dataclass(frozen=True)
class Screen:
    say: Callable[..., None]
    table: Callable[[Sequence[str], Iterable[Sequence[Any]]], None]
    sentence: Callable[[Event], Told | None]

    def paragraph(self, text: str, style: str = "") -> None:
        for line in _wrap(text, 0):
            self.say((line, style))

    def heading(self, text: str) -> None:
        self.say()
        self.say((text, "bold underline"))

    def entry(self, seconds: float, told: Told) -> None:
        who, what, style = told
        clock, who = f"{seconds:6.2f}s  ", f"{who:<10}"
        margin = len(clock + who)
        first, *rest = _wrap(what, margin)
        # Only the turning points are coloured throughout, so that they stand out of the routine.
        stress = style if {"bold", "red", "yellow"} & set(style.split()) else ""
        self.say((clock, "dim"), (who, style), (first, stress))
        for line in rest:
            self.say(" " * margin, (line, stress))


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def dollars(cents: int) -> str:
    return f"${cents / 100:.2f}"


def _wrap(text: str, margin: int) -> list[str]:
    width = min(shutil.get_terminal_size((_WIDTH, 0)).columns, _WIDTH)
    return textwrap.wrap(text, max(width - margin, 20), break_on_hyphens=False) or [""]
