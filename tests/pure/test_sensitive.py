"""Finding and hiding what is marked sensitive."""

import json

from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, TypeAdapter

from interlock import Sensitive, tool
from interlock.core.sensitive import HIDDEN, Mask, marked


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
