"""Checking what a caller gives."""

import getpass
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from pydantic import BaseModel, RootModel, TypeAdapter, ValidationError

from interlock.contracts import stored
from interlock.contracts.attachments import Attachment, excess, gathering
from interlock.contracts.payloads import MAX_JSON_BYTES, Principal
from interlock.core.policy import Duration, is_amount
from interlock.errors import Invalid, Refused
from interlock.text import bounded, clean, clip, dumps, in_words, is_json, problems, serialise
from interlock.values.classes import Classes
from interlock.values.display import printed
from interlock.values.exact import flatten

Who = Principal | Mapping[str, Any] | None

_MAX_BYTES = 4 * MAX_JSON_BYTES
# In Base64 and beside the JSON, it stays within the 2 MB of a Temporal payload.
_MAX_EXACT_BYTES = 750_000
_LONGEST = timedelta(days=365_000)
_MAX_WHY = 2000


def who(by: str | None, otherwise: str | None = None) -> str:
    try:
        return by or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        if otherwise:
            return otherwise
        raise Refused("Say who you are, with --by.") from None


def reason(why: str) -> str:
    """An operator's reason, as it is stored."""
    return clip(clean(why), _MAX_WHY)


def as_principal(given: Who) -> Principal:
    try:
        return Principal.model_validate(given or {})
    except ValidationError as error:
        raise Invalid(f"The principal is invalid. {in_words(problems(error))}.") from None


def as_json(value: Any, what: str) -> Any:
    """Plain JSON is given back as it is, so that a long number keeps its digits."""
    with _taking(what):
        as_text = partial(serialise, max_bytes=MAX_JSON_BYTES)
        text = printed(as_text, bounded(value, MAX_JSON_BYTES), MAX_JSON_BYTES, Classes())
        return value if is_json(value) else json.loads(text)


def exact_form(value: Any, plain: Any, what: str) -> str | None:
    """None if a worker gets the same value from its JSON, whichever type it expects."""
    with _taking(what):
        form = flatten(value, _MAX_BYTES)
        if form == flatten(json.loads(dumps(plain))):
            return None
        ordinary = _is_ordinary(value, plain, form)
        if ordinary and not _extends(type(value)):  # else the worker may expect its base class
            return None
        try:
            return stored.pack(form, _MAX_EXACT_BYTES)
        except ValueError:
            if ordinary:
                return None
            raise


def _is_ordinary(value: Any, plain: Any, form: Any) -> bool:
    """Whether it is a model or a dataclass that its own JSON gives back."""
    with suppress(Exception):
        if isinstance(value, BaseModel) or is_dataclass(value):
            return bool(flatten(TypeAdapter(type(value)).validate_json(dumps(plain))) == form)
    return False


def _extends(kind: type) -> bool:
    return any(
        is_dataclass(base) or (issubclass(base, BaseModel) and base not in (BaseModel, RootModel))
        for base in kind.__mro__[1:]
    )


def as_result(value: Any) -> Any:
    """An operator's result, as the journal holds it until a worker has validated it."""
    with gathering() as files:
        plain = as_json(value, "result")
        packed = exact_form(value, plain, "result")
    if packed is None and not (files or stored.is_reserved(plain)):
        return plain
    packed = packed or stored.pack(flatten(value), _MAX_BYTES)
    return stored.wrap(plain, packed, checked=False, files=files)


def as_message(given: Any) -> tuple[Any, list[Attachment]]:
    """A message as it is stored, which is text or a list of texts and references, and its files."""
    if not isinstance(given, Attachment | list | tuple):
        return given, []
    items = [given] if isinstance(given, Attachment) else given
    files = [item for item in items if isinstance(item, Attachment)]
    if not all(isinstance(item, str | Attachment) for item in items):
        raise Invalid("A message must be text, an Attachment, or a list of those.")
    if not files:
        return "\n\n".join(map(str, items)), []
    check_files(files)
    said = [item for item in items if isinstance(item, Attachment) or item.strip()]
    return [item if isinstance(item, str) else item.info.wire() for item in said], files


def check_files(files: Sequence[Attachment]) -> None:
    if refusal := excess(file.info for file in files):
        raise Invalid(f"The files cannot be attached: {refusal}.")
    for file in files:
        if not file.data:
            raise Invalid(f"The attachment {file.info} is empty.")
        if file.info.is_text and not _is_utf8(file.data):
            raise Invalid(f"The attachment {file.info} is not UTF-8 text. Save it as UTF-8.")


def _is_utf8(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False


@contextmanager
def _taking(what: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Invalid(f"The {what} cannot be used: {error}.") from None


def as_period(duration: Duration, name: str) -> timedelta:
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not is_amount(seconds) or seconds > _LONGEST.total_seconds():
        raise Invalid(f"`{name}` must be seconds or a timedelta, from zero to a thousand years.")
    return timedelta(seconds=float(seconds))
