"""Random types with Pydantic's field features, each with a way to make data for it."""

import dataclasses
import itertools
import math
import random
import re
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum, Flag, IntEnum, StrEnum
from fractions import Fraction
from ipaddress import IPv4Address, IPv6Network
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, NotRequired, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

import pydantic as p
from pydantic.alias_generators import to_pascal
from typing_extensions import TypedDict

T = TypeVar("T")
HIDDEN = "h1dden"  # in every value that may not be shown
_numbers = itertools.count()


class Colour(Enum):
    RED = 1
    PAIR = (1, 2)


class Level(IntEnum):
    LOW = 1


class Word(StrEnum):
    YES = "yes"


class Rights(Flag):
    READ = 1
    WRITE = 2


class Point(NamedTuple):
    x: Decimal
    y: bytes


class Page(p.BaseModel, Generic[T]):
    items: list[T]


class Card(p.BaseModel):
    kind: Literal["card"] = "card"
    held: bool = p.Field(False, exclude=True)


class Bank(p.BaseModel):
    kind: Literal["bank"] = "bank"


class Twin(p.BaseModel):
    kind: Literal["bank"] = "bank"


class Tree(p.BaseModel, frozen=True):
    below: tuple["Tree", ...] = ()
    note: str = p.Field("", exclude=True)


class Kind(NamedTuple):
    hint: Any
    make: Callable[[], Any]  # a value of the type


MOMENTS = [
    datetime(2026, 4, 1, 0, 30),
    datetime(2026, 4, 1, 0, 30, 0, 7, UTC),
    datetime(2026, 4, 1, tzinfo=timezone(timedelta(hours=9, seconds=1))),
    datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Berlin")),
]
KEYS = [
    (str, ["", "a", "é\0", "list", "interlock.unstorable"]),
    (int, [0, -1, 2**80]),
    (bool, [True, False]),
    (Decimal, [Decimal("12.50"), Decimal("1.123456789012345678901234567890123")]),
    (bytes, [b"", b"text", b"\xff\x00"]),
    (datetime, MOMENTS),
    (date, [date(2026, 4, 1)]),
    (UUID, [UUID(int=7)]),
    (Level, [Level.LOW]),
    (Word, [Word.YES]),
    (tuple[int, str], [(1, "a,b")]),
]
LEAVES = [
    *KEYS,
    (None, [None]),
    (str, ["\ud800", Word.YES]),
    (float, [0.1, -0.0, 1e300, math.nan, -math.inf]),
    (Annotated[Decimal, p.AllowInfNan()], [Decimal("NaN")]),
    (complex, [1 + 2j]),
    (Fraction, [Fraction(1, 3)]),
    (time, [time(1, 2), time(1, 2, tzinfo=UTC)]),
    (timedelta, [timedelta(days=-400, microseconds=1)]),
    (Colour, list(Colour)),
    (Rights, [Rights.READ | Rights.WRITE]),
    (Literal["a", 1], ["a", 1]),
    (Path, [Path("/a/b")]),
    (IPv4Address | IPv6Network, [IPv4Address("10.0.0.1"), IPv6Network("::/64")]),
    (re.Pattern, [re.compile("a+", re.I)]),
    (p.HttpUrl, [p.HttpUrl("https://example.com/a")]),
    (p.SecretStr, [p.SecretStr(HIDDEN)]),
    (p.SecretBytes, [p.SecretBytes(HIDDEN.encode())]),
    (p.Secret[str], [p.Secret(HIDDEN)]),
    (p.StrictInt, [3]),
    (Annotated[int, p.Field(ge=0, multiple_of=2)], [4]),
    (Annotated[str, p.StringConstraints(pattern="^a", strip_whitespace=True)], ["ab"]),
    (p.AwareDatetime, MOMENTS[1:]),
    (p.JsonValue, [{"a": [1, None]}]),
    (Point, [Point(Decimal("1.0"), b"\xfe")]),
    (str | Decimal | datetime, ["1.5", Decimal("1.5"), MOMENTS[0]]),
    (Bank | Twin, [Bank(), Twin()]),
    (Annotated[Card | Bank, p.Field(discriminator="kind")], [Card(held=True), Bank()]),
    (Tree, [Tree(below=(Tree(note=HIDDEN),))]),
    (frozenset[int], [frozenset({3, 1, 2})]),
    (Annotated[Decimal, p.PlainSerializer(lambda v: f"${v:.2f}")], [Decimal("12.5")]),
    (Annotated[str, p.PlainSerializer(lambda v: "***", when_used="json")], [HIDDEN]),
    (Annotated[int, p.WrapSerializer(lambda v, inner: [inner(v)])], [1]),
    (Annotated[int, p.AfterValidator(lambda v: v * 100)], [5]),
    (Annotated[str, p.BeforeValidator(lambda v: f"{v}!")], ["a"]),
    (Annotated[int, p.WrapValidator(lambda v, inner: inner(v) + 1)], [1]),
    (Annotated[int, p.PlainValidator(lambda v: -v)], [1]),
    (p.SkipValidation[int], [1]),
    (p.SerializeAsAny[Card], [Card(held=True)]),
]
# Only an instance says that these have been validated already.
CONSTRUCTED = [
    (p.Json[list[int]], "[1]"),
    (p.Base64Bytes, b"/wA="),
    (p.Base64Str, "YQ=="),
    (p.ByteSize, "1KiB"),
    (Annotated[int, p.Field(le=9), p.AfterValidator(lambda v: v * 100)], 5),
]
CONFIGS = [
    {},
    {"extra": "allow"},
    {"extra": "forbid"},
    {"frozen": True},
    {"alias_generator": to_pascal},
    {"validate_assignment": True, "validate_default": True},
    {"revalidate_instances": "always"},
    {"use_enum_values": True},
    {"serialize_by_alias": True},
    {"ser_json_bytes": "base64", "ser_json_timedelta": "float", "ser_json_inf_nan": "strings"},
    {"from_attributes": True},
]


class Types:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self._held = []  # or the collector could take a subclass

    def any(self, depth):
        if depth <= 0 or self.random.random() < 0.4:
            return self._one_of(LEAVES)
        return self.pick([self._container, self._container, self.record])(depth - 1)

    def record(self, depth):
        return self.pick([self._model, self._model, self._dataclass, self._typed_dict])(depth)

    def _one_of(self, table):
        hint, values = self.pick(table)
        return Kind(hint, lambda: self.pick(values))

    def _container(self, depth):
        (item, make), key = self.any(depth), self._one_of(KEYS)

        def some():
            return [make() for _ in range(self.random.randrange(3))]

        options = [
            lambda: Kind(list[item], some),
            lambda: Kind(Sequence[item], lambda: tuple(some())),
            lambda: Kind(tuple[item, ...], lambda: tuple(some())),
            lambda: Kind(tuple[key.hint, item], lambda: (key.make(), make())),
            lambda: Kind(deque[item], lambda: deque(some())),
            lambda: Kind(set[key.hint], lambda: {key.make(), key.make()}),
            lambda: Kind(dict[key.hint, item], lambda: {key.make(): make()}),
            lambda: Kind(Mapping[str, item], lambda: OrderedDict(b=make(), a=make())),
            lambda: Kind(dict[str, item], lambda: defaultdict(list, a=make())),
            lambda: Kind(item and item | None, lambda: self.pick([make, lambda: None])()),
            lambda: Kind(Page[item], lambda: Page[item](items=some())),
            lambda: Kind(p.RootModel[list[item]], lambda: p.RootModel[list[item]](some())),
            lambda: Kind(Any, self._untyped),
        ]
        return self.pick(options)()

    def _untyped(self):
        # With no annotation, nothing says that a serializer should hide it.
        values = [v for _, values in LEAVES for v in values if v is not HIDDEN]
        return self.pick([lambda v: v, lambda v: [v], lambda v: {"a": (v,)}])(self.pick(values))

    def _fields(self, depth, constructed):
        fields = {}
        for name in ("first", "second", "third")[: self.random.randint(1, 3)]:
            hint, make = self.any(depth)
            if constructed and self.random.random() < 0.1:
                hint, raw = self.pick(CONSTRUCTED)
                make = itertools.repeat(raw).__next__
            feature = self.pick(
                [
                    *[{}] * 4,
                    {"exclude": True},
                    {"exclude_if": lambda v: True},
                    {"alias": f"{name}-alias"},
                    {"serialization_alias": f"{name}-out"},
                    {"validation_alias": p.AliasChoices(f"{name}-in", p.AliasPath(name + "s", 0))},
                    {"repr": False},
                ]
            )
            fields[name] = (Annotated[hint, p.Field(**feature)], make)
        if self.random.random() < 0.3:
            fields["secret"] = (Annotated[str, p.Field(exclude=True)], lambda: HIDDEN)
        return fields

    def _name(self):
        return f"Type{next(_numbers)}"

    def _model(self, depth):
        config, chance = self.pick(CONFIGS), self.random.random
        fields = self._fields(depth, "revalidate_instances" not in config)
        body = {"__module__": __name__, "model_config": config | {"validate_by_name": True}}
        body["__annotations__"] = {name: hint for name, (hint, _) in fields.items()}
        body["__annotations__"] |= {"count": int}
        body["count"] = self.pick([0, p.Field(default_factory=_numbers.__next__)])
        if private := chance() < 0.3:
            body["_token"] = p.PrivateAttr("")
        if chance() < 0.2:
            body["computed"] = p.computed_field(property(lambda self: 1), return_type=int)
        if chance() < 0.2:
            body["bump"] = p.model_validator(mode="after")(lambda self: _bumped(self))
        if chance() < 0.1:
            body["model_post_init"] = lambda self, context: _bumped(self) and None
        if chance() < 0.1:
            body["printed"] = p.field_serializer("count")(lambda self, v: f"#{v}")
        if chance() < 0.1:
            body["whole"] = p.model_serializer(lambda self: "a model")
        kind = made = type(self._name(), (p.BaseModel,), body)
        if chance() < 0.25 and "revalidate_instances" not in config:
            made = p.create_model(self._name(), __base__=kind, more=(Decimal, Decimal("0.10")))
        self._held.append(made)

        def make():
            extras = {"other": Decimal(1)} if config.get("extra") == "allow" else {}
            value = made(**{name: make() for name, (_, make) in fields.items()}, **extras)
            if private:
                value._token = HIDDEN
            return value

        return Kind(kind, make)

    def _dataclass(self, depth):
        validated = self.random.random() < 0.5
        fields = self._fields(depth, validated)
        options = self.pick([{}, {"frozen": True}, {"slots": True}, {"kw_only": True}])
        body = {"__module__": __name__, "count": dataclasses.field(default=0, compare=False)}
        body["__annotations__"] = {name: hint for name, (hint, _) in fields.items()}
        body["__annotations__"] |= {"count": int}
        if self.random.random() < 0.3:
            body["__post_init__"] = _bumped
        plain = type(self._name(), (), body)
        if validated:
            kind = p.dataclasses.dataclass(plain, config={"validate_by_name": True}, **options)
        else:
            kind = dataclasses.dataclass(plain, **options)
        return Kind(kind, lambda: kind(**{name: make() for name, (_, make) in fields.items()}))

    def _typed_dict(self, depth):
        fields = self._fields(depth, False)
        hints = {name: hint for name, (hint, _) in fields.items()} | {"count": NotRequired[int]}
        kind = p.with_config(validate_by_name=True)(TypedDict(self._name(), hints))
        return Kind(kind, lambda: {name: make() for name, (_, make) in fields.items()})


def _bumped(record):
    object.__setattr__(record, "count", record.count + 1)
    return record


def described(value):
    """A value with the class of each part. It does not share the product's idea of equality."""
    match value:
        case p.BaseModel():
            parts = [vars(value), value.model_extra, value.__pydantic_private__]
        case p.Secret() | p.SecretStr() | p.SecretBytes():
            parts = [value.get_secret_value()]
        case Mapping():
            parts = sorted(value.items(), key=lambda pair: repr(pair[0]))
        case set() | frozenset():
            parts = sorted(value, key=repr)
        case list() | tuple() | deque():
            parts = value
        case datetime() | time():
            return type(value), value.isoformat(), getattr(value.tzinfo, "key", None)
        case _ if dataclasses.is_dataclass(value):
            parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
        case _:
            return type(value), repr(value)
    return type(value), [*map(described, parts)]
