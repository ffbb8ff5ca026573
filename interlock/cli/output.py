"""Printing. Whatever a user, a model or a tool wrote reaches the terminal as plain text."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from rich.console import Console
from rich.text import Text

# Control characters but for the line feed and the tab, bidirectional overrides, lone surrogates,
# and spaces of no width, which make two ids look alike.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match.group())[1:-1], text)


def one_line(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return safe(text).replace("\n", "\\n").replace("\t", " ")


def say(*parts: str | tuple[str, str]) -> None:
    """Print one line. A pair is text and its style."""
    pairs = [(safe(p), "") if isinstance(p, str) else (safe(p[0]), p[1]) for p in parts]
    Console(soft_wrap=True).print(Text.assemble(*pairs))


def write(text: str) -> None:
    """Print a piece of a line."""
    print(safe(text), end="", flush=True)


def complain(text: str) -> None:
    print(safe(text), file=sys.stderr)


def print_json(value: Any, indent: int | None = 2) -> None:
    text = json.dumps(value, indent=indent, default=lambda model: model.model_dump(mode="json"))
    print(text, flush=True)


def print_done(run_id: str, action: str, consequence: str, as_json: bool) -> None:
    if as_json:
        print_json({"run_id": run_id, "action": action})
    else:
        say(f"Run {one_line(run_id)}: {action} accepted. {consequence}".strip())


def print_undoing(run_id: str, action: str, undo: str | None, as_json: bool) -> None:
    """`undo` is the run that undoes this one's writes."""
    if as_json:
        print_json({"run_id": run_id, "action": action, "undo": undo})
    else:
        follow = f"Run {one_line(undo)} will undo its writes. See: {command('runs show', run_id)}"
        print_done(run_id, action, follow, as_json)


def command(name: str, *arguments: str) -> str:
    """One that can be pasted into a shell."""
    return one_line(f"interlock {name} {shlex.join(arguments)}")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Never wrapped or cut, so that an id can be copied."""
    cells = [["" if cell is None else one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headers, *cells, strict=True)]
    head, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (headers, *cells))
    say((head, "bold"))
    write("".join(f"{line}\n" for line in lines))  # not through Rich, which is slow for many


def print_fields(fields: dict[str, Any]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        if value not in (None, "", {}):
            say((name.ljust(width + 2), "dim"), one_line(value))


def when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"
