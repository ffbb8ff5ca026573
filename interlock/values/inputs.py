"""A caller's input. If its type has no place for files, they may stand beside it in a list."""

from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import ValidationError

from interlock.contracts import stored
from interlock.contracts.attachments import in_reach, info_of
from interlock.values.exact import flatten
from interlock.values.value_type import MAX_BYTES, ValueType


class Input(NamedTuple):
    value: Any  # valid
    given: Any  # its JSON
    beside: tuple[Any, ...] = ()  # references


def take(values: ValueType, given: Any, packed: str | None) -> Input:
    """Raises ValidationError."""
    try:
        return Input(values.take_input(given, packed), given)
    except ValidationError as error:
        unfit = error
    items, held = given if isinstance(given, list) else [given], {f.info for f in in_reach()}
    files = tuple(item for item in items if info_of(item) in held)
    rest = [item for item in items if item not in files]
    if files and rest and all(isinstance(item, str) for item in rest):
        text = "\n\n".join(rest)
        return Input(values.take_input(text), text, files)
    if files and len(rest) == 1:
        form = stored.unpack(packed)[1][items.index(rest[0])] if packed else flatten(rest[0])
        own = None if form == flatten(rest[0]) else stored.pack(form, MAX_BYTES)
        return Input(values.take_input(rest[0], own), rest[0], files)
    if files and not rest:
        with suppress(ValidationError):
            return Input(values.take_input(""), "", files)
        if len(files) == 1:
            with suppress(ValidationError):
                return Input(values.take_input(files[0]), files[0])
    raise unfit
