"""From what a model wrote to values and keys."""

import asyncio
import json
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import field, make_dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    Field,
    RootModel,
    Secret,
    SecretStr,
    TypeAdapter,
    ValidationError,
    create_model,
)
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_core import from_json
from typing_extensions import TypedDict

from interlock import Agent, Denial, Grounded
from interlock.activities.validate import _check_output
from interlock.agents.models.request import read, render
from interlock.agents.tools import json_schema
from interlock.contracts import keys
from interlock.contracts.calls import Call
from interlock.contracts.transcript import Entry, Role
from interlock.guardrails import schema
from interlock.guardrails.grounding import Evidence
from interlock.text import clean

any_text = st.text(st.characters(exclude_categories=()), max_size=12)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=8,
)


class Line(BaseModel):
    sku: str
    hidden: int = Field(0, exclude=True)


class Arguments(BaseModel):
    order: str = ""
    cents: int = 0
    rate: float = 0
    amount: Decimal = Decimal(0)
    when: datetime | None = None
    tags: set[str] = set()
    lines: list[Line] = []
    pin: SecretStr | None = None


def spelt(raw):
    return keys.encode(keys.canonical(schema.validate(TypeAdapter(Arguments), raw)))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('{"cents": 100, "order": "7"}', '{ "order": 7, "cents": "100" }'),
        ('{"cents": 100}', '{"cents": 1e2, "cents": 100.0}'),
        ("{}", '{"order": "", "rate": -0.0, "amount": "-0.00"}'),
        ('{"amount": "10.5"}', '{"amount": 10.500}'),
        ('{"amount": "100"}', '{"amount": "1E+2"}'),
        ('{"when": "2026-01-01T12:00:00Z"}', '{"when": "2026-01-01T13:00:00+01:00"}'),
        ('{"tags": ["a", "b", "c"]}', '{"tags": ["c", "a", "b", "a"]}'),
        ('{"lines": [{"sku": "1"}]}', '{"lines": "[{\\"sku\\": 1}]"}'),
    ],
)
def test_harmless_spellings_are_one_call(one, other):
    assert spelt(one) == spelt(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('{"order": "007"}', '{"order": "7"}'),
        ('{"pin": "1234"}', '{"pin": "4321"}'),
        ('{"lines": [{"sku": "a", "hidden": 1}]}', '{"lines": [{"sku": "a", "hidden": 2}]}'),
        (f'{{"amount": "{10**30}.1"}}', f'{{"amount": "{10**30}.2"}}'),
    ],
)
def test_different_values_are_different_calls(one, other):
    assert spelt(one) != spelt(other)


@pytest.mark.parametrize(
    "raw",
    [
        '{"cents": true}',
        '{"cents": 1.5}',
        '{"cents": ' + "9" * 5000 + "}",
        '{"rate": "nan"}',
        '{"rate": 1e999}',
        '{"amount": "1e999999999"}',
        '{"when": "0001-01-01T00:00:00+10:00"}',
        '{"lines": [{"sku": "a", "unknown": 1}]}',
        '{"order": "' + "x" * 1_000_000 + '"}',
    ],
    ids=lambda raw: raw[:30],
)
def test_harmful_spellings_are_refused(raw):
    with pytest.raises(schema.Malformed):
        spelt(raw)


LONG = "1.123456789012345678"


class Pair(NamedTuple):
    rate: float
    amount: Decimal


class Row(TypedDict):
    amount: Decimal


class Tree(BaseModel):
    amount: Decimal = Field(0, validation_alias=AliasChoices("sum", AliasPath("sums", 0)))
    rate: float = Field(0, strict=True)
    order: str = ""
    below: "list[Tree]" = []


@pytest.mark.parametrize("number", [LONG, "-" + "9" * 30, "12345678901234567.89", "1e-400"])
@pytest.mark.parametrize(
    ("kind", "raw", "find"),
    [
        (Decimal, "N", lambda v: v),
        (
            Annotated[Decimal | None, Field(lt=10**40), AfterValidator(lambda v: v)],
            "N",
            lambda v: v,
        ),
        (Grounded[Decimal] | list[int], "N", lambda v: v),
        (Secret[Decimal], "N", lambda v: v.get_secret_value()),
        (RootModel[dict[str, set[Decimal]]], '{"a": [N]}', lambda v: min(v.root["a"])),
        (tuple[float, Decimal], "[N, N]", lambda v: v[1]),
        (tuple[Decimal, ...], "[1, 2, N]", lambda v: v[2]),
        (Sequence[Row], '[{"amount": N}]', lambda v: v[0]["amount"]),
        (deque[Decimal], "[N]", lambda v: v[0]),
        (Pair, "[N, N]", lambda v: v.amount),
        (make_dataclass("D", [("amount", Decimal)]), '{"amount": N}', lambda v: v.amount),
        (Tree, '{"below": [{"sums": [N], "rate": N}]}', lambda v: v.below[0].amount),
        (Tree, '{"sum": N, "order": 7}', lambda v: v.amount),  # mended, and so read twice
        (Tree, '{"below": "[{\\"sum\\": N}]"}', lambda v: v.below[0].amount),
    ],
)
def test_a_decimal_gets_every_digit(kind, raw, find, number):
    value = schema.validate(TypeAdapter(kind), raw.replace("N", number))
    assert find(value) == Decimal(number)


def test_a_long_number_is_still_a_number_and_its_last_digit_counts():
    assert schema.validate(TypeAdapter(list[Any]), f"[{LONG}]") == [float(LONG)]
    cents = TypeAdapter(Annotated[Decimal, Field(decimal_places=2)])
    for adapter, raw in [
        (TypeAdapter(str), LONG),
        (cents, "1.000000000000000000001"),
        (TypeAdapter(Row), f'{{"amount": {LONG}, "amount": {LONG}9}}'),
    ]:
        with pytest.raises(schema.Malformed):
            schema.validate(adapter, raw)


@given(
    any_text
    | st.dictionaries(st.sampled_from(list(Arguments.model_fields)), any_json).map(json.dumps)
)
def test_any_arguments_give_values_or_feedback_that_can_be_sent(raw):
    try:
        said = spelt(raw)
    except schema.Malformed as invalid:
        said = json.dumps(
            Denial("invalid", str(invalid), invalid.fields).feedback(1), ensure_ascii=False
        )
    assert said.encode() and "\0" not in said


@given(any_text, any_text, any_text | st.dictionaries(any_text, any_json), any_text)
def test_any_reply_is_stored_as_something_that_can_be_sent_back(text, name, arguments, id):
    reply = read(ModelResponse([TextPart(text), ToolCallPart(name, arguments, id)]))
    [message] = render([Entry(Role.MODEL, None, reply.stored)], "")
    [call] = message.tool_calls
    assert call.tool_call_id == reply.calls[0].provider_id
    assert call.tool_name.isascii() and call.tool_name
    assert clean(sent := call.args_as_dict(raise_if_invalid=True)) == sent


any_part = st.one_of(
    st.builds(TextPart, any_text),
    st.builds(ThinkingPart, any_text),
    st.builds(
        ToolCallPart,
        any_text,
        st.none() | any_text | any_json.map(json.dumps) | st.dictionaries(any_text, any_json),
        any_text,
    ),
)


@given(st.lists(any_part, max_size=4), st.sampled_from([None, "stop", "length", "tool_call"]))
def test_any_mix_of_parts_is_calls_or_text_or_a_flaw(parts, finish_reason):
    reply = read(ModelResponse(parts, finish_reason=finish_reason))
    [message] = render([Entry(Role.MODEL, None, reply.stored)], "")
    assert [c.tool_call_id for c in message.tool_calls] == [c.provider_id for c in reply.calls]
    assert message.tool_calls or message.text.strip()  # providers refuse an empty message
    assert (reply.flaw == "truncated") == (finish_reason == "length")
    assert reply.flaw or reply.calls or reply.text.strip()


@given(any_text | any_json.map(json.dumps) | st.text('[]{}":,\\u0d8e-.1', max_size=30))
def test_any_text_is_the_json_that_it_says_or_is_refused(raw):
    with suppress(schema.Malformed):
        value = schema.parse(raw)
        assert json.loads(raw) == value == from_json(json.dumps(value, allow_nan=False))


@given(
    st.sampled_from([Arguments, Line, int, list[Line], Decimal]),
    any_text | any_json.map(json.dumps),
    st.sampled_from([None, "call_1"]),
)
def test_any_answer_is_an_output_of_its_type_or_feedback(output_type, raw, provider_id):
    agent = Agent("a", model="scripted", output_type=output_type)
    answer = Call(1, 0, "final_result", raw, provider_id)
    with ThreadPoolExecutor(1) as thread:  # the session's event loop stays as it is
        output = thread.submit(asyncio.run, _check_output(agent, answer, Evidence([], ()))).result()
    if isinstance(output, Denial):
        assert json.dumps(output.feedback(1), ensure_ascii=False).encode()
    else:
        agent.output.validate_json(json.dumps(output.json, allow_nan=False))


@given(st.dictionaries(st.sampled_from(["n", "tags", "x"]), any_json))
def test_any_arguments_fit_a_listed_tools_schema_or_are_refused(arguments):
    fields = {"n": {"type": "integer"}, "tags": {"type": "array", "items": {"type": "string"}}}
    parse = json_schema.Arguments({"type": "object", "properties": fields, "required": ["n"]}).parse
    with suppress(ValidationError):
        parsed = parse(arguments)
        assert type(parsed["n"]) is int and parsed.keys() <= fields.keys()
        assert all(isinstance(tag, str) for tag in parsed.get("tags", ()))


def test_keys_never_change():
    """Targets and the ledger hold these."""
    made = [
        keys.call_key("installation", "run", 1, 0, "pay", {"cents": 1, "order": "é"}),
        keys.identity_in_run("run", "pay", Arguments(cents=1)),
        keys.identity_across_runs("", "pay", ["A1", 7]),
    ]
    assert made == [
        "e66b91a11a94cdf04afd0d8db761eb63d9360bfed931141c0996211c0cca4c3d",
        "5bb809cd4bc3abdfd16c6feb2fac44af278555af2ec73c3c486d64773233ce33",
        "c7ef36a485a0af15216825ffabd195d7416b97c814e652787c7683eef80b474f",
    ]


def test_a_dataclass_may_gain_a_field_with_a_default():
    old = make_dataclass("Line", ["cents"])
    new = make_dataclass(
        "Line", ["cents", ("tags", list, field(default_factory=list)), ("n", int, 1)]
    )
    lines = (old(5), new(5), new(5, n=2), new(5, ["x"]))
    chosen = [keys.canonical(line, defaults=False) for line in lines]
    assert chosen == [{"cents": 5}, {"cents": 5}, {"cents": 5, "n": 2}, {"cents": 5, "tags": ["x"]}]


@pytest.mark.parametrize("declare", [field, Field])
def test_null_is_not_an_empty_default(declare):
    line = make_dataclass("Line", [("tags", list | None, declare(default_factory=list))])
    model = create_model("Line", tags=(list | None, Field(default_factory=list)))
    for kind in (line, model):
        chosen = [keys.canonical(kind(tags=tags), defaults=False) for tags in ([], None)]
        assert chosen == [{}, {"tags": None}]


@given(st.data())
def test_a_request_is_the_same_however_it_was_rendered_before(data):
    def said(messages):
        return [(m.instructions, [part.content for part in m.parts]) for m in messages]

    entries = [Entry(Role.USER, None, json.dumps(f"text {n}")) for n in range(3)]
    for _ in range(4):
        shown = data.draw(st.lists(st.sampled_from(entries), min_size=1))
        instructions = data.draw(st.sampled_from(["", "a", "b"]))
        fresh = [Entry(entry.role, entry.slot, entry.body) for entry in shown]
        assert said(render(shown, instructions)) == said(render(fresh, instructions))


parts = st.tuples(*[st.sampled_from(["", "a", "1", ":", '","'])] * 3, *[st.integers(0, 11)] * 2)


@given(parts, parts)
def test_different_calls_never_share_a_key(one, other):
    def key(installation, run, tool, step, slot):
        return keys.call_key(installation, run, step, slot, tool, {})

    assert (key(*one) == key(*other)) == (one == other)
