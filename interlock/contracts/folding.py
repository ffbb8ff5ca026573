"""Which differences between two identifiers a person would overlook."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

# Those that show nothing although they are marks, letters or symbols: the grapheme joiner, fillers,
# variation selectors and the blank Braille cell.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_USUAL: tuple[Callable[[str], str], ...] = (
    str,
    str.lower,
    str.upper,
    str.title,
    partial(unicodedata.normalize, "NFC"),
    partial(unicodedata.normalize, "NFD"),
)


def fold(value: Any) -> Any:
    """JSON without differences of case, spacing, normal form or invisible characters.

    Claims hold digests of this, so a change would hide older claims from newer calls.
    """
    match value:
        case str():
            visible = "".join(
                each
                for each in _BLANKS.sub("", value)
                if each.isspace() or unicodedata.category(each) not in ("Cf", "Cc")
            )
            # Through upper case, which joins the dotless i with the others.
            caseless = unicodedata.normalize("NFKD", visible).upper().casefold()
            return "".join(unicodedata.normalize("NFKD", caseless).split())
        case dict():
            return {fold(name): fold(item) for name, item in value.items()}
        case list():
            return [fold(item) for item in value]
        case int() | float():
            return str(value)  # an identity does not tell 7 from "7" either
    return value


def is_blank(value: Any) -> bool:
    """Whether JSON holds nothing that could identify anything. Zero and false do."""
    if isinstance(value, Mapping | list):
        return all(map(is_blank, value.values() if isinstance(value, Mapping) else value))
    return value is None or fold(value) == ""


def usual_spellings(values: Sequence[Any]) -> list[list[Any]]:
    return [
        [spell(each.strip()) if isinstance(each, str) else each for each in values]
        for spell in _USUAL
    ]
