"""Values that are given on the command line or in a file."""

import re
import sys
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from interlock.core.errors import Invalid

File = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Or from this UTF-8 file. - is standard input.")
]


def read_text(text: str | None, file: Path | None, what: str) -> str:
    """`what` names the argument or option, whose twin for a file is --NAME-file."""
    from interlock.core.payloads import MAX_JSON_BYTES

    if (text is None) == (file is None):
        raise Invalid(f"Give either {what} or --{what.lstrip('-').lower()}-file.")
    if file is None:
        return (text or "").removeprefix("\ufeff")  # as "$(cat FILE)" may have it
    try:
        source = sys.stdin.fileno() if str(file) == "-" else file
        with open(source, encoding="utf-8-sig") as opened:  # noqa: PTH123
            text = opened.read(MAX_JSON_BYTES + 1)
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Invalid(f"{file} is not UTF-8 text. Save it as UTF-8.")
    if len(text) > MAX_JSON_BYTES:
        raise Invalid(f"{file} is over the limit of {MAX_JSON_BYTES} bytes.")
    return text.strip()


def read_json(text: str, what: str, hint: str = "") -> Any:
    from interlock.guardrails import schema

    try:
        return schema.parse(text)
    except schema.Malformed as error:
        raise Invalid(f"{what} cannot be read. {error} {hint}".strip()) from None


def read_input(text: str) -> Any:
    """A JSON object, array or string is that value, and anything else is text."""
    from interlock.guardrails import schema

    start = text.lstrip()
    try:
        return schema.parse(text) if start.startswith(("{", "[", '"')) else text
    except schema.Malformed as error:
        # "[urgent] Refund A1" is text, and an object with a comma missing is not.
        if isinstance(error, schema.NotJson) and not re.match(r'\{|\[\s*[\[{"]', start):
            return text
        hint = "To send it as text, write it as a JSON string."
        raise Invalid(f"INPUT cannot be read. {error} {hint}") from None


def read_period(text: str, what: str) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
    found = re.fullmatch(r"([0-9]{1,5})([smhd])", text.strip())
    if not found:
        raise Invalid(f"{what} is a number of up to five digits and s, m, h or d, such as 90d.")
    return timedelta(**{units[found[2]]: int(found[1])})
