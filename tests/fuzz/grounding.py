"""Grounding agrees with a plain scan, and on ASCII words and numbers with the released code."""

import re
from decimal import Decimal

from interlock.guardrails.grounding import Evidence
from tests.fuzz.choices import pick, released, several
from tests.support import plain_grounding

OLD = released("interlock/guardrails/grounding.py")
ASCII = [*"abA_0125 -.+@,:/$#", ",000", ".50"]


def check(data):
    pick(data, [against_a_plain_scan, against_the_release, in_any_text])(data)


def against_a_plain_scan(data):
    said, facts, values, tools = plain_grounding.case(data.ConsumeIntInRange)
    evidence = Evidence(said, facts)
    for value in values:
        expected = plain_grounding.shows(said, facts, value, tools)
        assert evidence.shows(value, tools) == expected, (value, said, facts, tools)


def against_the_release(data):
    text = "".join(several(data, lambda: pick(data, ASCII), 12))
    pieces = {text[start:end] for end in range(len(text) + 1) for start in range(end)}
    values = [piece for piece in pieces if piece[0].isalnum() and piece[-1].isalnum()]
    values += [Decimal(p.replace(",", "")) for p in pieces if re.fullmatch(r"\d[\d,]*(\.\d+)?", p)]
    new, old = Evidence([text], []), OLD.Evidence([text], [])
    for value in filter(None, values):  # 0 equals -0, and the two differ on a sign after a joint
        assert new.shows(value) == old.shows(value), (value, text)


def in_any_text(data):
    """What stands between spaces is found; what is found is there; no run of digits is cut."""
    before, value, after = (data.ConsumeUnicodeNoSurrogates(pick(data, range(12))) for _ in "123")
    assert Evidence([f"{before} {value} {after}"], []).shows(value) == bool(value.strip()), value
    assert value in before + after or not Evidence([before + after], []).shows(value), value
    for cut, text in ((f"{value}7", f"{value}77"), (f"7{value}", f"77{value}")):
        assert not Evidence([text], []).shows(cut), (cut, text)
