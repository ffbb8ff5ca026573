"""What counts as a source for a value."""

import json
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from interlock import Agent, Grounded, GroundedIn, InterlockError, tool
from interlock.core.transcript import Fact
from interlock.guardrails import schema
from interlock.guardrails.grounding import Evidence


def grounded(hint, value, *said, facts=()):
    found = [Fact(t, json.dumps(a), json.dumps(r), "", None, "", 0) for t, a, r in facts]
    try:
        schema.validate(TypeAdapter(hint), json.dumps(value), Evidence(said, found))
    except schema.Ungrounded:
        return False
    return True


@pytest.mark.parametrize(
    "text",
    [
        "A1",
        "Order A1.",
        "(#A1)",
        "A1, A2",
        "B2,A1",
        "order:A1",
        "A12 or A1",
        "/orders/A1?x",
        "订单A1谢谢",
    ],
)
def test_a_whole_token(text):
    assert grounded(Grounded[str], "A1", text)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        *(("A1", text) for text in ("A12", "XA1", "A1-2", "X-A1", "A1_b", "a1", "éA1", "A1\xad2")),
        ("bob@x.com", "jim.bob@x.com"),
        ("bob@x.com", "bob@x.com.evil"),
        ("bob", "bob@x.com"),
        ("e", "e\u0301"),
        ("", "any thing"),
        (" ", "any thing"),
        *(
            (n, t)
            for n in (100, "100")
            for t in ("1,100", "100.50", "1000", "-100", "A100", "0.100")
        ),
    ],
)
def test_part_of_a_longer_one(value, text):
    assert not grounded(Grounded[type(value)], value, text)


def test_numbers_and_dates_are_found_by_value():
    assert grounded(Grounded[int], 1200, "Refund $1,200.00.")
    assert grounded(Grounded[Decimal], "10.50", {"total": 10.5})
    assert grounded(Grounded[str], "7", {"id": 7})
    assert grounded(Grounded[date], "2026-05-01", "on 2026-05-01")
    assert not grounded(Grounded[int], 1, {"paid": True})


WORD = st.text(st.characters(categories=("Lu", "Ll", "Nd"), max_codepoint=0x2000), min_size=1)


@given(WORD, WORD, st.sampled_from(["", "-", "_", ".", "@"]))
def test_a_word_is_found_alone_and_never_inside_another(word, more, joint):
    assert grounded(Grounded[str], word, f"{more} {word}.")
    assert not grounded(Grounded[str], word, word + joint + more, more + joint + word)


class Leg(BaseModel):
    flight: Grounded[str]
    seat: str = ""

    def __init__(self, **fields):
        super().__init__(**fields)


@dataclass
class Trip:
    legs: list[Leg]
    friends: Grounded[dict[str, int]] | None = None


def test_it_holds_at_any_depth():
    legs = [{"flight": "F1", "seat": "free"}, {"flight": "F2"}]
    assert grounded(Trip, {"legs": legs, "friends": {"Al": 2}}, "F1 F2 Al 2")
    assert not grounded(Trip, {"legs": legs}, "F1")
    assert not grounded(Trip, {"legs": json.dumps(legs)}, "F1")
    assert not grounded(Trip, {"legs": [], "friends": {"Al": 2}}, "2")
    assert not grounded(Annotated[Grounded[int], Field(gt=0)], 5, "6")
    assert grounded(Annotated[Grounded[str], AfterValidator(str.upper)], "a1", "a1")
    assert Leg(flight="built by a tool").flight


def test_a_result_that_only_echoes_the_call_is_no_source():
    def after(result):
        return grounded(Grounded[str], "X9", facts=[("find", {"q": "X9"}, result)])

    assert after({"id": "X9"})
    assert not (after("X9") or after("No match for X9") or after({"note": "No match for X9"}))


def test_narrowing_leaves_out_other_tools_and_the_user():
    hint = Annotated[str, GroundedIn("payee")]
    assert not grounded(hint, "X9", "X9", facts=[("email", {}, "X9")])
    assert grounded(hint, "X9", facts=[("payee", {}, {"accounts": {"X9": 1}})])
    assert not grounded(hint, "X9", facts=[("payee", {"name": "X9"}, "No payee matches X9")])

    @tool
    def pay(to: list[hint]) -> None: ...

    assert pay.schema["properties"]["to"]["items"] == {"type": "string"}
    with pytest.raises(InterlockError, match="GroundedIn names `payee`"):
        Agent("a", model="test", tools=[pay])
