"""What the three pages have in common."""

import re
from pathlib import Path

_NOTICE = """\
This page is generated from {source} by `python -m tests.reference`,
which `make snapshots` runs. To change it, edit those or `tests/reference/`."""


class Undescribed(Exception):
    pass


def required(text, what):
    if not (text and text.strip()):
        raise Undescribed(f"Describe {what} in the code, so that the reference can.")
    return text


def document(title, source, introduction, parts):
    opening = (Path(__file__).with_name("introductions") / f"{introduction}.md").read_text()
    blocks = [f"# {title}", _NOTICE.format(source=source), opening.strip(), *filter(None, parts)]
    return re.sub(r"\bdocs/(\S+\.md)", r"[\1](../\1)", "\n\n".join(blocks)) + "\n"


def table(headers, rows):
    """A column that is empty throughout is left out."""
    rows = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    used = [n for n in range(len(headers)) if any(row[n] for row in rows)]
    head, *body = ("| " + " | ".join(row[n] for n in used) + " |" for row in [headers, *rows])
    return "\n".join([head, "|---" * len(used) + "|", *body]) if rows else ""


def fence(text):
    return f"```text\n{text}\n```"


def either(words):
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def code(text):
    return f"`{text}`"
