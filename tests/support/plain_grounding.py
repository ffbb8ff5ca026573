"""Grounding written plainly, to judge the indexed one: it scans all the text for each value.

It knows only the characters of PIECES.
"""

import json
import re
import string
from decimal import Decimal

from interlock.contracts.transcript import VerifiedResult

NARROW, WIDE = string.digits + "๑", "１２０"  # noqa: RUF001
DIGITS = NARROW + WIDE
SPACED = string.ascii_letters + "_éя" + DIGITS
MARKS, STACKS, INVISIBLE = "\u0301ัา", "\u17d2", "\u200b\xad"
LETTERS, LEADING = "张给元のกขក", "เ"
NUMERALS, HAN_TIMES, HANGUL_TIMES = "三五", "万", "만"
KATAKANA, HANGUL = "アンー", "김수에게을" + HANGUL_TIMES
PARTICLES = "(에게|에|을|만){0,4}"
PIECES = [
    *"abA_éя0125๑ -.+@,:/$#\n\0\1，。",  # noqa: RUF001
    *(WIDE + MARKS + STACKS + INVISIBLE + LETTERS + LEADING + NUMERALS + HAN_TIMES),
    *(KATAKANA + HANGUL),
    *("에게", ",000", ".50", "ORD-1", " ", " ", "1"),
]


def _at(text, place, characters):
    return 0 <= place < len(text) and text[place] in characters


def _past(text, place, characters):
    while _at(text, place, characters):
        place += 1
    return place


def _end_of_run(text, start):
    """Of characters that belong together, or `start` if none begins there."""
    for characters in (NUMERALS + HAN_TIMES, KATAKANA, HANGUL):
        if _at(text, start, characters):
            return _past(text, start, characters + MARKS)
    end = start
    if _at(text, start, LETTERS + LEADING):
        end += 1
        while _at(text, end, MARKS + STACKS) or (
            _at(text, end, LETTERS) and text[end - 1] in LEADING + STACKS
        ):
            end += 1
        return end
    onward = start
    while _at(text, onward, SPACED):
        end = _past(text, onward, SPACED + MARKS + STACKS)
        onward = _past(text, end, INVISIBLE)
        if _at(text, onward, ".+"):
            onward = _past(text, onward + 1, INVISIBLE)
        for digits, joints in ((DIGITS, ",:/"), (WIDE, "，")):  # noqa: RUF001
            if text[end - 1] in digits and _at(text, end, joints) and _at(text, end + 1, digits):
                onward = end + 1
    return end


def _past_groups(text, place):
    while _at(text, place, ",:/.") and _at(text, place + 1, DIGITS):
        place = _past(text, place + 1, DIGITS)
    return place


def _end_of_word(text, start):
    first = start + _at(text, start, "-")
    first += _at(text, first, ".")
    if not _at(text, first, DIGITS):
        end = _end_of_run(text, start)
    elif _at(text, end := _past_groups(text, _past(text, first, DIGITS)), HAN_TIMES + HANGUL_TIMES):
        while _at(text, end, HAN_TIMES + HANGUL_TIMES):
            end = _past_groups(text, _past(text, end + 1, DIGITS + NUMERALS))
    else:
        end = _end_of_run(text, first)
    while end > start and _at(text, link := _past(text, end, INVISIBLE), "-@"):
        onward = _past(text, link + 1, INVISIBLE)
        further = _end_of_run(text, onward)
        if further == onward or (text[link] == "@" and text[onward] not in SPACED):
            break
        end = further
    return end


def _words(text):
    start = 0
    while start < len(text):
        if (end := _end_of_word(text, start)) > start:
            yield start, end
        start = max(end, start + 1)


def _may_end(value, rest):
    """Whether a value may end where its word still has `rest` to go."""
    if value[-1] in HANGUL:
        return re.fullmatch(PARTICLES, rest)
    named = _at(value, len(value) - 2, LETTERS) and value[-1] in NUMERALS + HAN_TIMES
    return named and not rest.strip(NUMERALS + HAN_TIMES)


def within(value, source):
    if isinstance(source, Decimal):
        return value in (source, str(source))
    words = list(_words(source))
    if isinstance(value, Decimal):
        unspaced = LETTERS + LEADING + NUMERALS + HAN_TIMES + KATAKANA + HANGUL + MARKS + STACKS
        number = rf"(?:[{unspaced}]+(?=-))?(-?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?)"
        found = (re.fullmatch(number, source[a:b].replace("，", ",")) for a, b in words)  # noqa: RUF001
        return any(each and Decimal(each[1].replace(",", "")) == value for each in found)
    for start in range(len(source) if value.strip() else 0):
        end = start + len(value)
        if source[start:end] != value or any(a < start < b for a, b in words):
            continue
        if any(a < end < b and not _may_end(value, source[end:b]) for a, b in words):
            continue
        inside = [(a, b) for a, b in words if start <= a < end]
        ascii_word = string.ascii_letters + string.digits
        if inside and inside[0][0] > start and _at(source, start - 1, ascii_word):
            continue
        if inside and inside[-1][1] < end and _at(source, end, ascii_word):
            continue
        return True
    return False


def _leaves(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [leaf for item in value for leaf in _leaves(item)]
    if value is None or isinstance(value, bool):
        return []
    return [value if isinstance(value, str) else Decimal(str(value))]


def shows(said, facts, value, tools=()):
    if not tools and any(within(value, each) for each in _leaves(list(said))):
        return True
    for fact in facts:
        result = json.loads(fact.result)
        found = [each for each in _leaves(result) if within(value, each)]
        asked = any(within(value, each) for each in _leaves(json.loads(fact.arguments)))
        counts = fact.tool in tools if tools else not fact.hearsay
        if counts and found and (not asked or (isinstance(result, dict | list) and value in found)):
            return True
    return False


def case(number):
    """Evidence, and values that nearly occur in it. `number(low, high)` makes each choice."""
    texts = [
        "".join(PIECES[number(0, len(PIECES) - 1)] for _ in range(number(1, 12))) for _ in range(3)
    ]

    def piece():
        text = texts[number(0, 2)]
        start = number(0, len(text) - 1)
        return text[start : number(start + 1, len(text))]

    def data():
        text = texts[number(0, 2)]
        return [text, [text, piece()], {piece(): number(-2, 12)}, piece(), 1.5, True][number(0, 5)]

    facts = [
        VerifiedResult(
            "ab"[number(0, 1)], json.dumps({"q": data()}), json.dumps(data()), "", None, "", 0
        )
        for _ in range(number(0, 2))
    ]
    facts = [fact._replace(hearsay=number(0, 4) == 4) for fact in facts]
    numbers = re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", " ".join([*texts, piece(), "1.50"]))
    values = [piece() for _ in range(8)] + [Decimal(each.replace(",", "")) for each in numbers]
    return [data(), texts[0]], facts, [*values, "1.5"], ("a",) * (number(0, 4) == 4)
