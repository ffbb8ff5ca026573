"""Splitting text into words, in any script, and finding a value among them.

A word is what may not be cut: `ORD-12`, `1,500.00`, `bob@example.com`, a run of Hangul or of
katakana, or one letter with its marks in a script that puts no spaces between words. A value is
in a text if its words, and what is between them, follow each other there.
"""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise

_NUMERALS = "〇零一二三四五六七八九两兩壹贰貳叁參肆伍陆陸柒捌玖"
_MULTIPLIERS = "十百千万萬亿億兆拾佰仟"
# Words are found in a text's shape, which has one of these letters for each character, or:
# a letter, d digit, w full-width digit, m mark, f invisible, u letter of an unspaced script,
# t katakana, h Hangul, and a space for any other.
_KINDS = {
    "-": "-\u2010\u2011\u2212\uff0d",
    ".": ".\uff0e",
    "+": "+\uff0b",
    "@": "@\uff20",
    ",": ",:/\u066b\u066c",  # these join digits: 1,000 and 10:30
    "c": "\uff0c\uff1a\uff0f",  # their full-width forms, which also part Chinese clauses
    "n": _NUMERALS,
    "k": _MULTIPLIERS,
    "K": "십백천만억",
    "p": "เแโใไເແໂໃໄ",  # Thai and Lao vowels that stand before their consonant
    "m": "ะาำๅະາຳ",  # and after it
    "j": "\u1039\u17d2",  # Burmese and Khmer signs that stack the next consonant
}
_KIND_OF = {character: kind for kind, characters in _KINDS.items() for character in characters}
# By how Unicode's name for a letter begins.
_SCRIPTS = {
    "h": ("HANGUL",),
    "t": ("KATAKANA",),
    "u": (
        *("CJK", "IDEOGRAPHIC", "HIRAGANA", "BOPOMOFO", "YI ", "THAI", "LAO", "KHMER", "MYANMAR"),
        *("TIBETAN", "TAI ", "NEW TAI", "JAVANESE", "BALINESE", "BUGINESE"),
    ),
}

# Every repeat is possessive, so that no text makes the search go back.
_JOINT = r"f++[.+]?+f*+|[.+]f*+|(?<=[dw]),(?=[dw])|(?<=w)c(?=w)"
_SPACED = rf"[adw][adwmj]*+(?:(?:{_JOINT})[adw][adwmj]*+)*+"
_RUN = rf"(?:{_SPACED}|[pu](?:(?<=[pj])u|[mj])*+|[nk][nkm]*+|t[tm]*+|[hK][hKm]*+)"
_AMOUNT = r"[dw]++(?:[,.][dw]++)*+(?:[kK][dwn]*+(?:[,.][dw]++)*+)++"  # 3万5000
_SIGN = r"(?:-?\.?(?=[dw]))?+"  # -5 and .5 are not 5
_LINK = r"f*+(?:-f*+|@f*+(?=[adw]))"
# The first choice is only a short cut for the commonest words.
_WORD = re.compile(rf"([adw]++(?= )|{_SIGN}(?:{_AMOUNT}|{_RUN})(?:{_LINK}{_RUN})*+)")
_SIGNED = re.compile(r"(?:[punkthK][punkthKmj]*+(?=-))?(-?[dw][dw,.c]*+)")
_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})++|\d++)(?:\.\d++)?")
_PLAIN = str.maketrans("\u2010\u2011\u2212\uff0d\uff0e\uff0c\u066b\u066c", "----.,.,")

# Korean writes these onto the end of a name, with no space.
_PARTICLES = (
    "은|는|이|가|을|를|의|에|에서|에게|에게서|께|께서|한테|한테서|로|으로|로서|으로서|로써|으로써|"
    "와|과|랑|하고|도|만|부터|까지|보다|처럼|마다|밖에|조차|마저|뿐|나|든지|라도|라고|라는|란|며|고|"
    "님|씨|들|앞|측|입니다|입니까|예요|에요|요|야|다|인데|였습니다|었습니다"
)
_EDGE = "\0"  # on both sides of each word
_BETWEEN = "\1"  # texts


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        shape = _shape(chr(code))
        if code < 0x10000:  # which bounds the table
            self[code] = shape
        return shape


def _shape(character: str) -> str:
    if character in _KIND_OF:
        return _KIND_OF[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return "w" if unicodedata.east_asian_width(character) == "F" else "d"
    if category[0] in "LN" or category == "Pc":
        name = unicodedata.name(character, "").removeprefix("HALFWIDTH ")
        return next((kind for kind, names in _SCRIPTS.items() if name.startswith(names)), "a")
    return "m" if category[0] == "M" else "f" if category == "Cf" else " "


_SHAPES = _Shapes()


def _split(text: str) -> list[str]:
    """Gaps and words by turns, with a gap at each end. A gap may be empty."""
    ends = accumulate(map(len, _WORD.split(text.translate(_SHAPES))), initial=0)
    return [text[start:end] for start, end in pairwise(ends)]


def _escaped(text: str) -> str:
    # To halves of surrogate pairs, which no value holds.
    return text.replace(_EDGE, "\ud800").replace(_BETWEEN, "\ud801")


class Phrase:
    """A value, prepared for being looked up in many texts."""

    def __init__(self, value: str) -> None:
        parts = _split(_escaped(value))
        self.marked = _EDGE.join(parts)
        self.words = parts[1::2]
        self.is_word = len(parts) == 3 and not parts[0] and not parts[2]
        self.has_words = bool(self.words)
        ending = value[-2:].translate(_SHAPES)
        self._after = ""
        if parts[-1]:
            self._after = f"(?!{_EDGE}[0-9A-Za-z])"
        elif ending.endswith(("h", "K")):
            self._go_on(f"(?:{_PARTICLES}){{0,4}}")
        elif ending in ("un", "uk"):  # the name 张三, which an amount may follow
            self._go_on(f"[{_NUMERALS}{_MULTIPLIERS}]*+")
        # $5 is not in HK$5.
        self._before = f"(?<![0-9A-Za-z]{_EDGE}.{{{len(self.marked)}}})" if parts[0] else ""

    def _go_on(self, ending: str) -> None:
        """Let the last word have this ending in the text."""
        self.marked, self._after = self.marked[:-1], ending + _EDGE
        self.words, self.is_word = self.words[:-1], False

    def occurs(self, marked: str) -> bool:
        start = marked.find(self.marked)
        if start < 0 or not (self._before or self._after):
            return start >= 0
        # The literal comes first, for which `re` searches in linear time.
        pattern = re.compile(re.escape(self.marked) + self._before + self._after, re.DOTALL)
        return bool(pattern.search(marked, start))


class Words:
    """An index of some texts. Only a phrase whose words are all there needs a search."""

    def __init__(self, texts: list[str]) -> None:
        parts = _split(_BETWEEN.join(map(_escaped, texts)))
        self._marked = _EDGE.join(parts)
        self._words = set(parts[1::2])
        self._gaps = _EDGE.join(set(parts[::2]))

    def has_phrase(self, phrase: Phrase) -> bool:
        if not phrase.has_words:
            return phrase.marked in self._gaps
        if not self._words.issuperset(phrase.words):
            return False
        return phrase.is_word or phrase.occurs(self._marked)

    @cached_property
    def numbers(self) -> set[Decimal]:
        found = set()
        for word in self._words:
            if word.isdecimal():
                found.add(Decimal(word))
            elif word[-1].isdecimal() and (signed := _SIGNED.fullmatch(word.translate(_SHAPES))):
                text = word[signed.start(1) :].translate(_PLAIN)
                if _NUMBER.fullmatch(text):
                    found.add(Decimal(text.replace(",", "")))
        return found
