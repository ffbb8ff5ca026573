"""The parser refuses with `Malformed`, or gives exactly what the text says. It takes plain JSON."""

import json
from decimal import Decimal

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json

from interlock.contracts import keys
from interlock.guardrails import schema
from interlock.guardrails.feedback import Denial
from tests.fuzz.choices import pick, several


class Line(BaseModel):
    order: str = ""
    cents: int = 0
    amount: Decimal = Decimal(0)
    rate: float = 0


class Arguments(Line):
    urgent: bool = False
    line: Line | None = None
    lines: list[Line] = []
    counts: list[int] = []
    seats: set[int] = set()
    prices: dict[str, Decimal] = {}


ADAPTER = TypeAdapter(Arguments)
SCALARS = ["true", "false", "null", "0", "1", "1.0", "-0", "NaN", "1e999", '""', '"\\ud800"']


def number(data):
    def digits():
        return str(data.ConsumeUInt(pick(data, [1, 1, 4, 8, 12])))

    parts = ("-" * data.ConsumeBool(), digits(), pick(data, ["", "", ".0", f".{digits()}"]))
    return "".join(parts) + pick(data, ["", "", f"e{data.ConsumeIntInRange(-30, 30)}"])


def spelling(data, name, depth):
    """Mostly of the field's type, so that validation goes far."""
    how = pick(data, range(10))
    if how == 0:
        return pick(data, SCALARS)
    if how == 1:
        return json.dumps(data.ConsumeUnicode(4), ensure_ascii=data.ConsumeBool())
    if depth > 3 or name in Line.model_fields:
        made = number(data)
    elif name in ("line", "prices"):
        made = members(data, Line if name == "line" else None, depth + 1)
    else:
        item = "line" if name == "lines" else "cents"
        made = f"[{','.join(several(data, lambda: spelling(data, item, depth + 1)))}]"
    return json.dumps(made) if how < 4 else made


def members(data, model, depth=0):
    names = several(data, lambda: pick(data, [*(model or Line).model_fields, "other"]))
    return "{" + ",".join(f'"{name}":{spelling(data, name, depth)}' for name in names) + "}"


class Pairs(list):
    """An object with all its members, also those that repeat a name."""


def exactly(raw):
    return json.loads(raw, parse_float=Decimal, object_pairs_hook=Pairs)


def says(written, value):
    """Whether the value is what was written, to the last digit."""
    if isinstance(written, str) and isinstance(value, BaseModel | list | set | dict):
        written = exactly(written)
    match value:
        case BaseModel() | dict():
            fields = dict(value)
            given = value.model_fields_set if isinstance(value, BaseModel) else set(value)
            names = {name for name, _ in written}
            return names == given and all(says(item, fields[name]) for name, item in written)
        case list():
            return len(written) == len(value) and all(map(says, written, value))
        case set():
            found = [[says(item, member) for member in value] for item in written]
            return all(map(any, found)) and all(map(any, zip(*found, strict=True)))
        case None:
            return written is None
        case bool():
            return TypeAdapter(bool).validate_python(written) is value
        case str():
            return type(written) in (str, int) and str(written) == value
    if isinstance(written, bool):
        return False
    exact = Decimal(written)
    return float(exact) == value if isinstance(value, float) else exact == value


def check(data):
    raw = members(data, Arguments)
    if pick(data, range(4)) == 3:  # damage it
        at = data.ConsumeIntInRange(0, len(raw))
        raw = (
            raw[:at] + data.ConsumeUnicode(pick(data, range(9))) + raw[at + pick(data, range(3)) :]
        )
    try:
        # Pydantic's reader shares no code with Python's.
        assert schema.parse(raw) == from_json(raw), raw
        value = schema.validate(ADAPTER, raw)
    except schema.Malformed as refusal:
        json.dumps(
            Denial("invalid", str(refusal), refusal.fields).words(), ensure_ascii=False
        ).encode()
        return
    assert says(exactly(raw), value), (raw, value)
    plain = keys.encode(keys.canonical(value))
    assert keys.encode(keys.canonical(schema.validate(ADAPTER, plain))) == plain, raw
