"""What counts as a source for a value."""

# ruff: noqa: RUF001

import json
import random
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from interlock import Agent, Grounded, GroundedIn, InterlockError, Sensitive, tool
from interlock.contracts.transcript import VerifiedResult
from interlock.guardrails import grounding, schema
from interlock.guardrails.grounding import Evidence
from interlock.masking.mask import marked
from tests.support import plain_grounding


@pytest.fixture(autouse=True)
def no_earlier_indexes(monkeypatch):
    """The process keeps them, so a test would find those of whichever tests ran before it."""
    monkeypatch.setattr(grounding, "_SOURCES", grounding._Sources())


def grounded(hint, value, *said, facts=()):
    found = [VerifiedResult(t, json.dumps(a), json.dumps(r), "", None, "", 0) for t, a, r in facts]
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


@pytest.mark.parametrize(
    ("text", "whole", "parts"),
    [
        ("请给张三转账100元", ["张三", 100, "100元"], ["李四", 10, "00元"]),
        ("给张三三百五十元", ["张三"], ["三百", "五十元"]),
        ("转一千三百元", ["一千三百", "一千三百元"], ["一千", "三百元"]),
        ("付3万5000元给王伟", ["3万5000", "王伟"], [3, 5000]),
        ("订单ORD-12，100元，余额-5元", ["ORD-12", 100, -5], ["ORD-1", "ORD", 12, 5]),
        ("请付$5到bob@x.com.谢谢", ["$5", "bob@x.com"], ["bob", "x.com"]),
        ("电话+8613900，东京-001", ["+8613900", "东京-001"], ["+86139", "东京", "001"]),
        ("山田さんとアンナに１，５００円", ["山田", "アンナ", 1500], ["アン", 500, 1]),
        ("注文ＡＢ－１２をｱﾏｿﾞﾝへ", ["ＡＢ－１２", "ｱﾏｿﾞﾝ"], ["ＡＢ", "ＡＢ－１", 12, "ｱﾏｿ"]),
        ("โอนเงินให้สมชาย500บาท", ["สมชาย", 500], [50, "ให", "งิน", "สมช"]),
        ("โอน๕๐๐บาทรหัสA12ครับ", [500, "A12"], ["๕๐", "A1"]),
        ("ໂອນເງິນໃຫ້ສົມໃຈແດ່", ["ສົມໃຈ"], ["ສົມໃ"]),
        ("ផ្ទេរទៅ\u200bសុខា\u200bA1\u200bឥឡូវ", ["សុខា", "A1"], ["សុខ", "ទេរ"]),
        ("မောင်မောင်ကိုငွေလွှဲပါ", ["မောင်မောင်"], ["မောင"]),
        ("김철수님에게 A1만 5000원을", ["김철수", "A1", 5000], ["김철", "철수", 500]),
        ("삼성 전자로 3만원", ["삼성 전자", "3만원"], [3, "삼성 전"]),
        ("HK$5, ORD\u201112, \u22127", ["HK$5", -7], ["$5", "ORD", 12, 7]),
    ],
)
def test_in_any_script_a_name_is_found_and_no_part_of_an_id_or_a_number(text, whole, parts):
    assert [v for v in whole + parts if grounded(Grounded[type(v)], v, text)] == whole


def test_the_index_agrees_with_a_plain_scan():
    rng, answers = random.Random(12), []
    for _ in range(2000):
        said, facts, values, tools = plain_grounding.case(rng.randint)
        evidence = Evidence(said, facts)
        for value in values:
            answers.append(plain_grounding.shows(said, facts, value, tools))
            assert evidence.shows(value, tools) == answers[-1], (value, said, facts, tools)
    assert 0.2 < sum(answers) / len(answers) < 0.8


def test_evidence_is_indexed_once_for_all_values_and_calls(monkeypatch):
    indexed, index = [], grounding.Words
    monkeypatch.setattr(grounding, "Words", lambda texts: indexed.append(texts) or index(texts))
    said = [{"text": "Indexed once: A1"}, {"text": "Indexed once: A1"}]
    facts = [("find", {}, ["Indexed once: B2"])]
    for value in ("A1", "B2", "C3", "once: B2", 7):
        grounded(Grounded[type(value)], value, *said, facts=facts)
    assert len(indexed) == 3  # the input, the result and its arguments


def test_a_worker_keeps_a_bounded_number_of_indexes(monkeypatch):
    monkeypatch.setattr(grounding, "_KEPT", 1000)
    assert grounded(Grounded[list[str]], ["A0", "A99"], *(f"order A{n}" for n in range(100)))
    assert len(grounding._SOURCES._kept) < 5


@pytest.mark.parametrize("unit", ["1", "a", "a ", "1,", "-", "a\u200b", "\u200b", "张", "三", "이"])
def test_a_long_run_of_one_thing_is_no_trouble(unit):
    """Work that grew with the square of the length would take hours."""
    evidence = Evidence([f"a{unit * 200_000}x"], [])
    assert not any(map(evidence.shows, [f"{unit * 50_000}y", f"x {unit}", Decimal(2)]))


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


def test_the_marks_also_work_as_annotations():
    assert grounded(Annotated[str, Grounded], "A1", "Refund A1")
    assert not grounded(Annotated[str, Grounded], "B2", "Refund A1")
    assert marked(TypeAdapter(list[Annotated[str, Sensitive]])) == [["*"]]
