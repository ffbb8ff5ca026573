"""Two values of a type have one canonical text exactly if they are equal, as in the release."""

import json
from dataclasses import make_dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from uuid import UUID

from pydantic import Field, RootModel, SecretStr, create_model

from interlock.contracts import keys
from tests.fuzz.choices import pick, released, several

OLD = released("interlock/core/keys.py")
Colour = Enum("Colour", {"RED": "red", "ONE": 1, "NONE": None})
Box = make_dataclass("Box", ["item", ("count", int, 0)])
Root = RootModel[object]
Model = create_model(
    "Model",
    item=(object, Field(alias="theItem")),
    hidden=(int, Field(0, exclude=True)),
    tags=(list[int], Field(default_factory=list)),
)


def integer(data):
    return data.ConsumeInt(pick(data, [1, 1, 4, 12]))


def text(data):
    return data.ConsumeUnicode(pick(data, range(5)))


def decimals(data):
    digits, exponent, zeros = integer(data), data.ConsumeIntInRange(-40, 40), pick(data, range(4))
    sign = "-" * (not digits and data.ConsumeBool())
    return Decimal(f"{digits}e{exponent}"), Decimal(
        f"{sign}{digits * 10**zeros}e{exponent - zeros}"
    )


def floats(data):
    number = pick(data, [data.ConsumeRegularFloat, lambda: integer(data) / 4])()
    return number, int(number) if number.is_integer() else number


def moments(data):
    moment = datetime(2026, 4, 1, tzinfo=UTC) + timedelta(microseconds=data.ConsumeInt(6))
    return moment, moment.astimezone(timezone(timedelta(minutes=data.ConsumeIntInRange(-900, 900))))


def twice(make):
    return lambda data: (value := make(data), value)


# Each makes one value in two spellings.
KEYS = [
    *(decimals, floats, moments, twice(integer), twice(text)),
    twice(lambda data: data.ConsumeBool()),
    twice(lambda data: pick(data, list(Colour))),
    twice(lambda data: date.fromordinal(data.ConsumeIntInRange(1, 3_000_000))),
    twice(lambda data: timedelta(microseconds=data.ConsumeInt(7))),
    twice(lambda data: UUID(int=data.ConsumeUInt(16))),
    twice(lambda data: SecretStr(text(data))),
    twice(lambda data: text(data).encode(errors="replace")),
]


def kind(data, depth=0):
    """A type, as the function that makes its values."""
    key = pick(data, KEYS)
    if depth == 3 or not data.ConsumeBool():
        return key
    inner = kind(data, depth + 1)

    def sequence(data):
        pairs = several(data, lambda: inner(data))
        return [one for one, _ in pairs], [other for _, other in pairs]

    def members(data):
        pairs = several(data, lambda: key(data))
        return {one for one, _ in pairs}, frozenset(other for _, other in reversed(pairs))

    def mapping(data):
        rows = {k: (again, *v) for (k, again), v in several(data, lambda: (key(data), inner(data)))}
        return {k: v[1] for k, v in rows.items()}, {v[0]: v[2] for v in reversed(rows.values())}

    def model(data):
        (one, other), hidden = inner(data), pick(data, [0, 1])
        return Model(theItem=one, hidden=hidden), Model(tags=[], hidden=hidden, theItem=other)

    def box(data):
        count = pick(data, [0, 1])
        return tuple(Box(each, count) for each in inner(data))

    def root(data):
        return tuple(map(Root, inner(data)))

    return pick(data, [sequence, members, mapping, model, box, root])


def encodings(code, value):
    arguments = Model(theItem=value)
    return (
        code.encode(code.canonical(value)),
        code.digest_of(arguments),
        code.identity_in_run("run", "tool", arguments),
        code.identity_across_runs("tenant", "tool", [value]),
        code.call_key("installation", "run", 1, 0, "tool", code.canonical(arguments)),
    )


def check(data):
    make = kind(data)
    (value, respelt), (other, _) = make(data), make(data)
    found = encodings(keys, value)
    assert found == encodings(OLD, value), value
    assert found == encodings(keys, respelt), (value, respelt)
    alike = [one == two for one, two in zip(found, encodings(keys, other), strict=True)]
    assert alike == [value == other] * len(found), (value, other)
    assert keys.encode(json.loads(found[0])) == found[0], value
