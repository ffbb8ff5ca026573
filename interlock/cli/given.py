"""Values that are given on the command line or in a file."""

import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from interlock.errors import Invalid

Attach = Annotated[list[str] | None, typer.Option(metavar="FILE", help="A file to attach.")]
File = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Read that value from this UTF-8 file, or with - from standard input."
    ),
]


def read_text(text: str | None, file: Path | None, what: str) -> str:
    """`what` names the argument or option, whose twin for a file is --NAME-file."""
    from interlock.contracts.payloads import MAX_JSON_BYTES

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


def with_files(value: Any, paths: list[str]) -> Any:
    """A file goes where the JSON has "@FILE", and otherwise beside the value."""
    from interlock.contracts.attachments import UNKNOWN_TYPE, Attachment, excess

    files: dict[str, Attachment] = {}
    for path in paths:
        files[f"@{path}"] = file = Attachment.from_path(path)
        if file.media_type == UNKNOWN_TYPE:
            raise Invalid(
                f"The name {path!r} does not tell what kind of file it is. Give it the usual "
                "extension of its kind, such as .pdf, .png or .txt."
            )
        if refusal := excess(each.info for each in files.values()):
            raise Invalid(f"The files cannot be attached: {refusal}.")
    beside = dict(files)

    def filled(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: filled(item) for key, item in part.items()}
        if isinstance(part, str) and part in files:
            beside.pop(part, None)
            return files[part]
        return [*map(filled, part)] if isinstance(part, list) else part

    value = filled(value)
    return [value] * (value != "") + [*beside.values()] if beside else value


def read_period(text: str, what: str) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
    found = re.fullmatch(r"([0-9]{1,5})([smhd])", text.strip())
    if not found:
        raise Invalid(
            f"{what} must be a number of up to five digits followed by s, m, h or d, such as 90d."
        )
    return timedelta(**{units[found[2]]: int(found[1])})


def read_moment(text: str | None, what: str) -> datetime | None:
    """A period ago, or a date or time in ISO form, which is local unless it names its zone."""
    if text is None:
        return None
    try:
        if re.fullmatch(r"[0-9]+[a-z]", text.strip()):
            return datetime.now(UTC) - read_period(text, what)
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise Invalid(
            f"{what} must be a time such as 2030-01-31T09:00, or an age such as 2h."
        ) from None
