"""What goes into the journal comes out equal, and what a type hides is not shown."""

import json
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

import pytest
from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    PlainSerializer,
    PlainValidator,
    PrivateAttr,
    TypeAdapter,
    create_model,
    field_validator,
    model_validator,
)
from typing_extensions import TypedDict

from interlock import Agent, tool
from interlock.client.given import as_json, as_result, exact_form
from interlock.contracts import keys, stored
from interlock.contracts.arguments import as_the_tool_gets, freeze
from interlock.text import loads, serialise
from interlock.values.value_type import ValueType
from tests.support.generated_types import HIDDEN, Card, Types, described


def returning(kind):
    def read(): ...

    read.__annotations__["return"] = kind
    return tool(read, effect="read")


def through(kind, value):
    return returning(kind).load_result(returning(kind).dump_result(value))


def check_generated(seed):
    types = Types(seed)
    kind = types.record(2) if seed % 4 else types.any(2)
    writer, reader = returning(kind.hint), returning(kind.hint)
    for value in (kind.make(), kind.make()):
        expected = described(value)
        text = writer.dump_result(value)
        assert described(value) == expected, seed
        assert described(got := reader.load_result(text)) == expected, seed
        assert HIDDEN not in text + json.dumps(reader.show(got)), seed
        as_input = ValueType(TypeAdapter(kind.hint))
        kept = json.dumps(as_input.dump_input(value, as_input.show(value)))
        assert described(as_input.load_input(json.loads(kept))) == expected, seed


@pytest.mark.parametrize(
    "seeds", [range(200), pytest.param(range(200, 1500), marks=pytest.mark.slow)]
)
def test_a_value_of_a_generated_type_comes_out_equal(seeds):
    for seed in seeds:
        check_generated(seed)


class Order(BaseModel):
    id: UUID = Field(alias="orderId")
    total: Annotated[Decimal, Field(ge=0)]
    at: datetime = datetime(2026, 1, 1, tzinfo=UTC)
    state: Annotated[str, AfterValidator(str.lower)] = "open"
    rate: float = 0


ORDER = Order(orderId=UUID(int=1), total="12.50")


@dataclass
class Line:
    total: Annotated[Decimal, Field(ge=0)]


@pytest.mark.parametrize(
    ("kind", "value"),
    [(Order, ORDER), (list[Line], [Line(Decimal(1))]), (Any, {"a": [1.5, None]}), (str, "é\0")],
)
def test_an_ordinary_result_is_stored_as_the_first_release_stored_it(kind, value):
    text = serialise(value, 1000, by_alias=False)
    assert json.loads(returning(kind).dump_result(value)) == json.loads(text)
    assert returning(kind).load_result(text) == value


def test_the_first_release_cannot_take_a_wrapper_for_a_value():
    assert "interlock.unstorable" in json.loads(returning(Card).dump_result(Card(held=True)))
    kept = ValueType(TypeAdapter(Card)).dump_input(Card(held=True), {})
    for kind in (Card, list[Card], list[str], dict, str):
        with pytest.raises(ValueError, match="Input should be"):
            TypeAdapter(kind).validate_json(json.dumps(kept))


def test_outside_data_cannot_pose_as_a_wrapper():
    forged = json.loads(returning(Card).dump_result(Card(held=True)))
    assert through(Any, forged) == forged
    assert returning(Any).load_result(json.dumps(as_result(forged))) == forged
    anything = ValueType(TypeAdapter(Any))
    forged = stored.wrap_input(forged["exact"])
    assert anything.load_input(anything.dump_input(anything.take_input(forged), forged)) == forged


def test_plain_data_is_validated_once():
    class Total(BaseModel):
        cents: Annotated[int, AfterValidator(lambda dollars: dollars * 100)]

    assert [each.cents for each in through(list[Total], [{"cents": 5}, Total(cents=6)])] == [
        500,
        600,
    ]
    assert through(Annotated[str, AfterValidator(str.lower)], "FROZEN") == "frozen"
    assert described(through(Line, Line("1.50"))) == described(Line(Decimal("1.50")))
    mixed = through(tuple[str, Card], (UUID(int=1), Card(held=True)))
    assert mixed == (str(UUID(int=1)), Card(held=True))


@pytest.mark.parametrize(
    ("kind", "value", "words"),
    [
        (Order, ORDER.model_copy(update={"total": Decimal(-1)}), "greater than or equal"),
        (Card, Card.model_construct(held="perhaps"), "valid boolean"),
        (Line, Line(Decimal(-1)), "greater than or equal"),
        (Order, {"total": 1}, "Field required"),
        (Order, Order.model_construct(total=1), "Order.id"),
        (Any, {"lock": threading.Lock()}, "could not be stored"),
    ],
)
def test_a_result_that_does_not_fit_is_refused_when_it_is_read(kind, value, words):
    text = returning(kind).dump_result(value)
    with pytest.raises(ValueError, match=words):
        returning(kind).load_result(text)


def test_a_private_attribute_that_cannot_be_stored_raises_where_it_is_used():
    class Remote(BaseModel):
        _lock = PrivateAttr(None)

    remote = Remote()
    remote._lock = threading.Lock()
    with pytest.raises(AttributeError):
        through(Remote, remote)._lock  # noqa: B018


def version(**fields):
    return create_model("Account", held=(bool, Field(False, exclude=True)), **fields)


def test_a_deploy_may_add_remove_and_convert_fields():
    old = version(gone=(int, 1), total=(int, ...))
    text = returning(old).dump_result(old(held=True, total=5))
    new = version(total=(Decimal, ...), tags=(list, Field(default_factory=list)))
    assert described(returning(new).load_result(text)) == described(new(held=True, total=5))
    with pytest.raises(ValueError, match=r"Account\.owner: give it a default"):
        returning(version(owner=(str, ...))).load_result(text)


def test_a_stored_name_imports_nothing():
    packed = stored.pack(["dataclass", "this:Thing", {}, {}], 1000)
    with pytest.raises(ValueError, match="this:Thing is not defined"):
        returning(Any).load_result(json.dumps(stored.wrap({}, packed, checked=True)))
    assert "this" not in sys.modules


def sent(kind, value):
    plain = as_json(value, "input")
    packed = exact_form(value, plain, "input")
    return ValueType(TypeAdapter(kind)).take_input(json.loads(json.dumps(plain)), packed)


def test_a_client_sends_an_exact_form_only_where_json_would_lose_something():
    assert exact_form(ORDER, as_json(ORDER, "input"), "input") is None
    assert sent(Card, Card(held=True)).held
    assert sent(Line, loads('{"total": 1.123456789012345678}')).total == Decimal(
        "1.123456789012345678"
    )


def test_a_clients_own_class_is_validated_as_the_workers():
    theirs = create_model(
        "Job", __module__="script", dry=(bool, Field(serialization_alias="d")), n=int
    )
    ours = create_model("Job", dry=(bool, False), n=Annotated[int, AfterValidator(abs)])
    assert sent(ours, theirs(dry=True, n=-1)) == ours(dry=True, n=1)


def test_frozen_arguments_read_as_canonical_and_show_each_time_zone():
    @tool
    def book(at: datetime, legs: list[dict[str, datetime]], days: set[datetime], n: int): ...

    tokyo, utc = "2026-04-01T00:30:00+09:00", "2026-03-31T15:30:00+00:00"
    given = {"at": tokyo, "legs": [{"b": utc, "a": tokyo}], "days": [tokyo], "n": 1}
    arguments = book.arguments.validate_json(json.dumps(given))
    assert json.loads(freeze(arguments)) == keys.canonical(arguments) != given
    assert as_the_tool_gets(freeze(arguments)) == given


class Range(BaseModel):
    low: int
    high: int = 9

    @field_validator("low")
    @classmethod
    def not_negative(cls, low):
        if low < 0:
            raise ValueError("it is negative")
        return low

    @model_validator(mode="after")
    def in_order(self):
        if self.low > self.high:
            raise ValueError("they are out of order")
        return self


@pytest.mark.parametrize("way", [through, sent])
@pytest.mark.parametrize(("low", "words"), [(-1, "negative"), (10, "out of order")])
def test_an_instance_that_was_changed_meets_its_validators(way, low, words):
    with pytest.raises(ValueError, match=words):
        way(list[Range], [Range(low=1).model_copy(update={"low": low})])


def test_plain_data_in_an_input_is_converted_once_whatever_is_beside_it():
    class Job(TypedDict):
        limit: Annotated[int, AfterValidator(lambda dollars: dollars * 100)]
        due: date

    assert [sent(Job, {"limit": 5, "due": due})["limit"] for due in ("2026-01-01", date.min)] == [
        500
    ] * 2


def test_a_model_of_another_class_gives_the_fields_that_it_excludes():
    row = create_model("Row", held=(bool, Field(exclude=True)), pin=(str, Field(exclude=True)))
    declared = create_model("Declared", held=(bool, False), __config__={"extra": "allow"})
    assert through(list[declared], [row(held=True, pin=HIDDEN)]) == [declared(held=True)]


def test_a_default_factory_runs_once():
    numbers = iter([1, 1, 1, 1, 2])
    kind = create_model("Stamped", n=(int, Field(default_factory=numbers.__next__, exclude=True)))
    values = ValueType(TypeAdapter(kind))
    result, input = values.dump(kind()), values.dump_input(values.take_input({}), {})
    numbers.__setstate__(4)
    assert (values.load(result).n, values.load_input(input).n) == (1, 1)


class Money:
    def __init__(self, cents):
        self.cents = getattr(cents, "cents", cents)

    def __eq__(self, other):
        return self.cents == other.cents

    __hash__ = None


class Priced(Card):
    price: Annotated[Money, PlainValidator(Money), PlainSerializer(lambda money: money.cents)]


def test_values_that_the_first_release_took():
    node = create_model("Node", children=(list, []), parent=(Any, Field(None, exclude=True)))
    (root := node()).children.append(node(parent=root))
    assert len(through(node, root).children) == 1
    assert through(Any, {"a": Priced(price=5)}) == {"a": Priced(price=5)}
    assert sent(Priced, Priced(price=5)) == Priced(price=5)
    letter = create_model("Letter", __base__=Card, text=str)
    assert len(sent(letter, letter(text="x" * 800_000)).text) == 800_000
    assert sent(dict, chinese := {"text": "\u5f20" * 130_000, "on": date.min}) == chinese
    deferred = create_model("Deferred", n=int, __config__={"defer_build": True})
    input = Agent("a", model="test", input_type=deferred).input
    assert ValueType(input).take_input({"n": 1}, stored.pack({"n": 1}, 99)) == deferred(n=1)


def test_a_sub_agents_result_that_is_not_its_output_is_given_as_data():
    class Quote(BaseModel):
        total: Annotated[Decimal, PlainSerializer(lambda total: f"${total}")]

    quote = Agent("a", model="test", output_type=Quote).as_tool("Quotes.")
    for data in ({"total": "$12.50"}, {"done": "by hand"}, "An operator's words"):
        assert quote.show(result := quote.load_result(json.dumps(data))) == result == data
    assert quote.load_result(quote.dump_result(Quote(total=1))) == Quote(total=1)
