"""Finding known values in text that has escaped, reformatted or cut them.

Text is compared by its letters and digits alone, in one case, after its escapes are undone.
"""

import base64
import html
import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

Span = tuple[int, int]

SHORTEST = 4  # a shorter value, looked for inside words, would blot out half of a text
_AT_AN_END = 6  # of a piece with which a message begins or ends
_TELLING = 8  # so many letters and digits in a row do not recur by chance
_LAYERS = 3  # of escapes, as in a URL inside JSON inside a repr

_BYTE = r"(?:%|\\x)"
_ESCAPE = re.compile(
    rf"(?i:{_BYTE}(?:[c-f][0-9a-f](?:{_BYTE}[89ab][0-9a-f]){{1,3}}|[0-9a-f]{{2}}))"
    r"|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r"|\\u[0-9a-fA-F]{4}|\\U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}"
    r"|\\[nrtbf\\'\"/]|&#?\w{1,10};"
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
# Where `clip`, `redact` or a library has left something out, perhaps half way through an escape.
_CUT = re.compile(r"(?:%\w?|\\\w{0,4}|&#?\w{0,6})?(?:…|\.\.\.)|\[redacted\]")
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        folded = "".join(filter(str.isalnum, plain)).replace("\u0131", "i")
        if code < 0x10000:  # which bounds the table
            self[code] = folded
        return folded


_FOLDS = _Folds()


def _unescape(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    if escape[0] == "%" or escape[1] == "x":
        data = bytes.fromhex(re.sub(_BYTE, "", escape, flags=re.IGNORECASE))
        with suppress(UnicodeDecodeError):
            return data.decode()
        return data.decode("latin-1")
    if escape[1] == "u":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "surrogatepass")
    if escape[1] == "U":
        return chr(int(escape[2:], 16))
    return _CONTROLS.get(escape[1], escape[1])


class _Reading:
    """A text with some layers of escapes undone. `origin` maps its positions to the first."""

    def __init__(self, text: str, origin: Callable[[int], int] = int) -> None:
        self.text, self.origin = text, origin
        self.folded = text.translate(_FOLDS)

    @cached_property
    def ends(self) -> list[int]:
        """Where each character ends in the folded text."""
        return list(accumulate(len(_FOLDS[ord(character)]) for character in self.text))

    def unfold(self, start: int, end: int) -> Span:
        return bisect_right(self.ends, start), bisect_left(self.ends, end) + 1

    def stands_alone(self, start: int, end: int) -> bool:
        return not (self.text[start - 1 : start].isalnum() or self.text[end : end + 1].isalnum())

    def unescaped(self) -> "_Reading":
        places, shifts = [0], [0]

        def undo(escape: re.Match[str]) -> str:
            plain = _unescape(escape[0])
            shifts.append(shifts[-1] + len(escape[0]) - len(plain))
            places.append(escape.end() - shifts[-1])
            return plain

        text = _ESCAPE.sub(undo, self.text)
        return _Reading(text, lambda at: self.origin(at + shifts[bisect_right(places, at) - 1]))


def _readings(text: str) -> Iterator[_Reading]:
    """Every layer, since a value may itself hold what looks like an escape."""
    yield (reading := _Reading(text))
    for _ in range(_LAYERS):
        if not _ESCAPE.search(reading.text):
            return
        yield (reading := reading.unescaped())


def _encodings(value: str) -> Iterator[str]:
    """Those that change the letters and digits themselves."""
    yield value.removesuffix(".0")
    if date := _DATE.match(value):
        yield " ".join(str(int(part)) for part in date.groups())  # datetime.date(1990, 1, 2)
    data = value.encode(errors="replace")
    if len(data) >= _AT_AN_END:
        yield data.hex()
        yield base64.b64encode(data).decode()
        for skip in range(3):  # inside longer data, as in a Basic header
            yield base64.b64encode(data[skip : len(data) - (len(data) - skip) % 3]).decode()


def _occurrences(part: str, text: str) -> Iterator[Span]:
    start = text.find(part)
    while start >= 0:
        yield start, start + len(part)
        start = text.find(part, start + len(part))


class Spellings:
    def __init__(self, values: Iterable[str]) -> None:
        given = set(values)
        self._short = {value for value in given if len(value) < SHORTEST}
        long = given - self._short
        self._literal = long | {
            quote(value)[1:-1] for value in long for quote in (json.dumps, repr)
        }
        forms = {each.folded for value in long for each in _readings(value)}
        self._forms = {form for form in forms if len(form) >= SHORTEST}
        encoded = (each.translate(_FOLDS) for value in long for each in _encodings(value))
        self._whole = self._forms | {form for form in encoded if len(form) >= SHORTEST}

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self._forms)} "

    @cached_property
    def _pieces(self) -> set[str]:
        """Only those with a digit: the words of a memo or an address are in other text too."""
        pieces = (form[at : at + _TELLING] for form in self._forms for at in range(len(form)))
        return {piece for piece in pieces if len(piece) == _TELLING and not piece.isalpha()}

    def has_number(self, number: float) -> bool:
        return str(number) in self._literal or str(number).removesuffix(".0") in self._whole

    def replace(self, text: str, by: str, prose: bool) -> str:
        """In prose, such as an error's message, short values and long pieces are found too."""
        spans = [
            (reading.origin(start), reading.origin(end))
            for reading in _readings(text)
            for start, end in self._find(reading, prose)
        ]
        if not spans:
            return text
        kept: list[str] = []
        done = 0
        for start, end in sorted([*spans, *_occurrences(by, text)]):
            if start > done or not kept:
                kept.append(text[done:start])
            done = max(done, end)
        return by.join([*kept, text[done:]])

    def _find(self, reading: _Reading, prose: bool) -> Iterator[Span]:
        text, folded = reading.text, reading.folded
        # For a value that is mostly punctuation, and for the punctuation at a value's ends.
        for spaced in {text, text.replace("+", " ")}:
            for value in filter(spaced.__contains__, self._literal):
                yield from _occurrences(value, spaced)
        for form in filter(folded.__contains__, self._whole):
            for found in _occurrences(form, folded):
                start, end = reading.unfold(*found)
                # "test" is not in "late start".
                unbroken = text[start:end].isalnum()
                if len(form) >= _TELLING or unbroken or reading.stands_alone(start, end):
                    yield start, end
        for cut in _CUT.finditer(text):
            before, after = (reading.ends[at - 1] if at else 0 for at in cut.span())
            yield from self._beside(reading, before, after, SHORTEST)
        if prose:
            yield from self._beside(reading, len(folded), 0, _AT_AN_END)
            for at in range(len(folded) if self._pieces else 0):
                if folded[at : at + _TELLING] in self._pieces:
                    yield reading.unfold(at, at + _TELLING)
            for value in self._short:
                yield from (s for s in _occurrences(value, text) if reading.stands_alone(*s))

    def _beside(self, reading: _Reading, before: int, after: int, least: int) -> Iterator[Span]:
        """A value's beginning that ends at `before`, and its ending that begins at `after`."""
        for start in range(before - least, -1, -1):
            if (piece := reading.folded[start:before]) not in self._joined:
                break
            if f" {piece}" in self._joined:
                yield reading.unfold(start, before)
        for end in range(after + least, len(reading.folded) + 1):
            if (piece := reading.folded[after:end]) not in self._joined:
                break
            if f"{piece} " in self._joined:
                yield reading.unfold(after, end)
