"""Putting hidden values back into what a person has edited. A mask keeps the stored value."""

import json
from contextlib import suppress
from typing import Any

from interlock.errors import Refused
from interlock.masking.mask import HIDDEN

ABSENT: Any = object()  # nothing is stored in this place


def unmask(given: Any, shown: Any, stored: Any) -> tuple[Any, list[Any]]:
    """`given` is an edit of `shown`, which masks `stored`. Also return the values that were kept.

    Raises Refused for a mask that does not plainly stand for one value: a guess could pay the
    wrong person.
    """
    kept: list[Any] = []

    def restore(given: Any, shown: Any, stored: Any, at: str) -> Any:
        if not has_mask(given) or given == stored:
            return given
        if stored is ABSENT and given == shown:
            return ABSENT
        if stored is not ABSENT and isinstance(given, str) and given in (shown, HIDDEN):
            kept.append(stored)
            return stored
        if isinstance(given, str):
            text, pieces = _fill(given, shown, stored, at)
            kept.extend(pieces)
            return text
        stored = _as(type(given), stored)
        shown = _as(type(given), shown)
        if isinstance(given, list):
            places = _places(given, shown, at)
            items = [
                restore(item, _item(shown, was), _item(stored, was), f"{at}.{n}")
                for n, (item, was) in enumerate(zip(given, places, strict=True))
            ]
            if any(item is ABSENT for item in items):
                raise _unclear(at)
            return items
        fields = {}
        for name, item in given.items():
            real = _name(name, shown, stored, at)
            fields[real] = restore(
                item, shown.get(name, ABSENT), stored.get(real, ABSENT), f"{at}.{name}"
            )
        # What the call left at its default stays there.
        return {name: item for name, item in fields.items() if item is not ABSENT}

    restored = restore(given, shown, stored, "")
    if restored is ABSENT:
        raise _unclear("")
    return restored, kept


def as_written(given: Any, validated: Any, written: Any) -> Any:
    """An edit of `validated`, in which each part that was left alone is as the model wrote it.

    The edit is validated anew, and a validator such as dollars to cents must not run twice.
    """
    if isinstance(given, dict) and isinstance(validated, dict) and isinstance(written, dict):
        return {
            name: as_written(item, validated.get(name, ABSENT), written.get(name, ABSENT))
            for name, item in given.items()
        }
    if given == validated and written is not ABSENT:
        return written
    lists = all(isinstance(each, list) for each in (given, validated, written))
    # A validator may reorder a list, so only records can be matched, and only by their fields.
    if not (lists and len(validated) == len(written) and _still_closest(validated, written)):
        return given
    items = []
    for n, item in enumerate(given):
        was = n if item not in validated or _item(validated, n) == item else validated.index(item)
        record = isinstance(item, dict)
        items.append(
            as_written(item, _item(validated, was), _item(written, was)) if record else item
        )
    return items


def has_mask(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(has_mask, [*value, *value.values()] if isinstance(value, dict) else value))
    return isinstance(value, str) and HIDDEN in value


def _as(kind: type, value: Any) -> Any:
    if isinstance(value, str):  # a model may send a list or an object inside a string
        with suppress(ValueError):
            value = json.loads(value)
    return value if isinstance(value, kind) else kind()


def _item(items: list[Any], place: int | None) -> Any:
    return items[place] if place is not None and place < len(items) else ABSENT


def _places(given: list[Any], shown: list[Any], at: str) -> list[int | None]:
    """Where each item was. Items that look alike are told apart only by staying where they are."""
    alike = [[n for n, old in enumerate(shown) if old == item] for item in given]
    unmoved = all(n in found for n, found in enumerate(alike[: len(shown)]) if found)
    edited = sum(not found and has_mask(item) for item, found in zip(given, alike, strict=True))
    in_place = given[: len(shown)] == shown or (
        unmoved and len(given) == len(shown) and (edited <= 1 or _still_closest(given, shown))
    )
    places: list[int | None] = []
    for n, (item, found) in enumerate(zip(given, alike, strict=True)):
        if in_place or not has_mask(item):
            places.append(n if n < len(shown) else None)
        elif len(found) == 1:
            places.append(found[0])
        else:
            raise _unclear(f"{at}.{n}")
    return places


def _still_closest(given: list[Any], shown: list[Any]) -> bool:
    """Whether no edited record is more like another than like the one that was in its place."""

    def likeness(new: Any, old: Any) -> int:
        records = isinstance(new, dict) and isinstance(old, dict)
        return sum(old.get(name, ABSENT) == item for name, item in new.items()) if records else 0

    return all(
        likeness(new, own) == max(likeness(new, old) for old in shown)
        for new, own in zip(given, shown, strict=True)
    )


def _name(name: str, shown: dict[str, Any], stored: dict[str, Any], at: str) -> str:
    if HIDDEN not in name or name in stored:
        return name
    hidden = [each for each in stored if each not in shown and _pieces(name, each) is not None]
    if name not in shown or len(hidden) != 1:
        raise _unclear(f"{at}.{name}")
    return hidden[0]


def _fill(given: str, shown: Any, stored: Any, at: str) -> tuple[str, list[str]]:
    texts = isinstance(shown, str) and isinstance(stored, str) and shown != HIDDEN
    pieces = _pieces(shown, stored) if texts else None
    first, *rest = given.split(HIDDEN)
    if pieces and len(set(pieces)) == 1:
        pieces = pieces[:1] * len(rest)
    if not pieces or len(pieces) != len(rest):
        raise _unclear(at)
    return first + "".join(a + b for a, b in zip(pieces, rest, strict=True)), pieces


def _pieces(shown: str, stored: str) -> list[str] | None:
    """What each mask in a text stands for, if there is only one way to read it."""
    parts = shown.split(HIDDEN)
    early = _between(parts, stored)
    late = _between([part[::-1] for part in reversed(parts)], stored[::-1])
    if early is None or late is None:
        return None
    return early if early == [piece[::-1] for piece in reversed(late)] else None


def _between(parts: list[str], text: str) -> list[str] | None:
    """The shortest stretches of the text that lie between these parts."""
    if len(parts) < 2 or not (text.startswith(parts[0]) and text.endswith(parts[-1])):
        return None
    rest, found = text[len(parts[0]) : len(text) - len(parts[-1])], []
    for part in parts[1:-1]:
        if (end := rest.find(part, 1)) < 0:
            return None
        found.append(rest[:end])
        rest = rest[end + len(part) :]
    return [*found, rest] if rest else None


def _unclear(at: str) -> Refused:
    where = f"In `{at.lstrip('.')}`, " if at else "Here, "
    return Refused(
        f"{where}{HIDDEN} stands for a hidden value, and it is not clear for which. "
        "Leave it as it was shown, or type the real one."
    )
