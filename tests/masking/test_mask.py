"""Finding and hiding what is marked sensitive."""

import html
import json
import re
import unicodedata
from base64 import b64encode
from functools import partial
from itertools import product
from urllib.parse import quote, quote_plus, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, TypeAdapter

from interlock import Sensitive, tool
from interlock.masking.mask import HIDDEN, Mask, marked, places
from interlock.masking.redaction import redact
from interlock.text import clip


class Person(BaseModel):
    name: str
    ssn: Sensitive[str] | None = Field(None, alias="socialNumber")
    pair: tuple[int, Sensitive[int]] = (0, 0)
    keys: dict[str, Sensitive[list[str]]] = {}
    heir: "Person | None" = None


def mask():
    made = Mask(None)
    made.mark({"result of t": marked(TypeAdapter(Person))})
    return made


def test_marks_are_found_under_aliases_and_in_nests():
    given = {"name": "Al", "socialNumber": "1", "pair": [1, 2], "keys": {"a": ["b"]}, "heir": {}}
    assert mask().hide("result of t", given) == {
        "name": "Al",
        "socialNumber": HIDDEN,
        "pair": [1, HIDDEN],
        "keys": {"a": HIDDEN},
        "heir": HIDDEN,
    }


@given(st.text(max_size=30))
def test_a_value_once_seen_is_hidden_in_any_spelling(tail):
    secret, first = f"Zq7Zq{tail}", mask()
    first.hide("result of t", {"ssn": secret})
    later = Mask(json.loads(json.dumps(first.stored)))
    assert "Zq7Zq" not in str(later.scrub({"a": [f"{secret} {secret!r} {json.dumps(secret)}"]}))


def test_the_model_is_shown_a_plain_schema():
    @tool
    def pay(pin: Sensitive[str]) -> None: ...

    assert pay.schema["properties"]["pin"] == {"title": "Pin", "type": "string"}


def knowing(*values):
    return Mask({"paths": {"arguments of pay": [["iban"]]}, "values": list(values)})


SPELLINGS = [
    *(quote, quote_plus, html.escape, json.dumps, repr, ascii, str.upper, str.lower, str.title),
    lambda text: text.replace(" ", ""),
    lambda text: text.replace(" ", "-"),
    lambda text: text.replace(" ", "\n"),
    lambda text: repr(text.encode()),
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
]
IBAN = "DE89 3704 0044 0532 0130 00"


@pytest.mark.parametrize("secret", [IBAN, "Zoë O'Neil & Søn", "张三丰的账户", "p4ss/w+rd 100%41z"])
def test_any_spelling_of_any_spelling_is_hidden(secret):
    for first, then in product(SPELLINGS[:6], [*SPELLINGS[:6], str]):
        for spelt in (then(first(secret)), *(first(each(secret)) for each in SPELLINGS[6:])):
            for hide in (knowing(secret).scrub, partial(knowing(secret).hide, "result of t")):
                before, after = hide(f"at /{spelt}/ it failed").split(HIDDEN)
                rest = unquote(html.unescape(unquote(html.unescape(before + after))))
                assert re.sub(r"\W|b", "", rest) == "atitfailed", spelt  # b of bytes


@pytest.mark.parametrize(
    ("secret", "text", "shown"),
    [
        (IBAN, clip(f"to {IBAN}", 9), "to [sensitive]… [21 more characters]"),
        (IBAN, "to DE89%2… [9 more]", "to [sensitive]%2… [9 more]"),
        (IBAN, "'DE89 37...130 00'", "'[sensitive]...[sensitive]'"),
        (IBAN, redact(f"GET /?to={IBAN} failed"), "GET /?to=[redacted] [sensitive] failed"),
        (IBAN, "account 0532013000 is closed", "account [sensitive] is closed"),
        ("open-sesame", "bad word open-ses", "bad word [sensitive]"),
        ("open-sesame", f"Basic {b64encode(b'me:open-sesame').decode()}", "Basic bWU6[sensitive]="),
        ("open-sesame", b"open-sesame".hex(), HIDDEN),
        ("p@$$w!", "is p%40%24%24w%21", "is [sensitive]"),
        ("987654321", "987,654,321.00", "[sensitive].00"),
        ("1990-01-02", "datetime.date(1990, 1, 2)", "datetime.date([sensitive])"),
        ("737", "cvc 737 of 17370", "cvc [sensitive] of 17370"),
        ("test", "a late start", "a late start"),
        ("al@example.com", "see example.com now", "see example.com now"),
        ("site", f"a site, {HIDDEN}", f"a {HIDDEN}, {HIDDEN}"),
    ],
)
def test_pieces_and_encodings(secret, text, shown):
    assert knowing(secret).scrub(text) == shown


def test_data_that_only_resembles_a_value_is_left():
    other = {"to": "DE89 3704 0044 9999 9999 99", "n": 737, "code": "737"}
    assert knowing(IBAN, "737").hide("arguments of other", other) == other


def test_unchecked_arguments_are_withheld_only_if_the_value_may_be_astray():
    new = Mask(None)
    new.mark(places({"arguments of pay": [["iban"]]}, {"pay": ["iban", "n"], "note": []}, {}))
    new.mark({"arguments of pay": []})
    assert new.unchecked("pay", '{"iban": "abcd", "n": 1}') == '{"iban":"[sensitive]","n":1}'
    assert new.unchecked("note", '{"cut": "abcd, ') == '{"cut": "[sensitive], '
    assert new.unchecked("pay", '{"ibn": "wxyz", "n": 1}') == '{"ibn":"[sensitive]","n":1}'
    for name, raw in [("pay", '"wxyz"'), ("pay", '{"iban": "wx'), ("pya", '{"n": 1}')]:
        assert new.unchecked(name, raw) == HIDDEN


def test_a_mask_of_the_first_release_hides_as_much_and_is_stored_unchanged():
    stored = {"paths": {"arguments of pay": [["iban"]]}, "values": ["abcd"]}
    old = Mask(stored)
    assert (old.stored, old.words("any"), old.unchecked("note", "{}")) == (stored, HIDDEN, HIDDEN)
    assert old.hide("arguments of pay", {"iban": "x", "m": "abcd"}) == {"iban": HIDDEN, "m": HIDDEN}
    assert old.stored["values"] == ["abcd"]
