"""`Grounded[T]`: a value that the model did not make up."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, GetCoreSchemaHandler, Secret, SecretStr
from pydantic_core import PydanticCustomError, core_schema, to_jsonable_python

from interlock.core.errors import DefinitionError
from interlock.core.payloads import GROUNDED_IN
from interlock.core.transcript import Fact

T = TypeVar("T")

UNGROUNDED = "ungrounded"

_JOINS = "-.@+"  # between word characters: ORD-12, jim.bob@example.com
_JOINS_DIGITS = ",:/"  # 1,000, 10:30, 2026/12
_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", re.ASCII)

_Leaf = str | Decimal


class Evidence:
    """All that a run has been told by its user and by its tools."""

    def __init__(self, said: Sequence[Any], facts: Sequence[Fact]) -> None:
        self._said = said
        self._facts = facts

    def shows(self, value: _Leaf, tools: Sequence[str] = ()) -> bool:
        if not tools and any(_within(value, each) for each in _leaves(self._said)):
            return True
        for fact in reversed(self._facts):
            if fact.tool not in tools if tools else fact.hearsay:
                continue
            result = json.loads(fact.result, parse_float=Decimal)
            found = [each for each in _leaves(result) if _within(value, each)]
            if found and not _echoes(value, fact, result, found):
                return True
        return False


def _echoes(value: _Leaf, fact: Fact, result: Any, found: list[_Leaf]) -> bool:
    """ "No match for X" is the model's own word. A record whose id is X shows that X exists."""
    asked = any(_within(value, each) for each in _leaves(json.loads(fact.arguments)))
    return asked and not (isinstance(result, dict | list) and value in found)


# Not Pydantic's validation context, which a model with its own __init__ would drop.
_EVIDENCE: ContextVar[Evidence | None] = ContextVar("evidence", default=None)


@contextmanager
def against(evidence: Evidence | None) -> Iterator[None]:
    """Outside this block, as when a tool builds such a model itself, nothing is checked."""
    token = _EVIDENCE.set(evidence)
    try:
        yield
    finally:
        _EVIDENCE.reset(token)


class GroundedIn:
    """`Annotated[str, GroundedIn(get_payee)]`: only results of these tools, or names, count."""

    def __init__(self, *tools: Any) -> None:
        self.tools = tuple(getattr(each, "name", each) for each in tools)
        if not all(isinstance(name, str) for name in self.tools):
            raise DefinitionError("GroundedIn takes tools or their names: GroundedIn(get_payee).")

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_after_validator_function(
            self._check, handler(source), metadata={GROUNDED_IN: self.tools}
        )

    def _check(self, value: T) -> T:
        evidence = _EVIDENCE.get()
        if evidence and not all(evidence.shows(each, self.tools) for each in _leaves(value)):
            source = " or ".join(self.tools) or "a tool, or in what the user said"
            raise PydanticCustomError(
                UNGROUNDED, "This value must appear in a result of {source}", {"source": source}
            )
        return value


Grounded: TypeAlias = Annotated[T, GroundedIn()]


def _leaves(value: Any) -> Iterator[_Leaf]:
    match value:
        case Enum():
            yield from _leaves(value.value)
        case None | bool():
            return
        case str():
            yield value
        case int() | float() | Decimal():
            yield Decimal(str(value))
        case Secret() | SecretStr():
            yield from _leaves(value.get_secret_value())
        case BaseModel():
            yield from _leaves([item for name, item in value if name in value.model_fields_set])
        case Mapping():
            yield from _leaves([*value, *value.values()])
        case list() | tuple() | set() | frozenset():
            for item in value:
                yield from _leaves(item)
        case _ if is_dataclass(value):
            yield from _leaves([getattr(value, field.name) for field in fields(value)])
        case _:
            yield from _leaves(to_jsonable_python(value))


def _within(value: _Leaf, source: _Leaf) -> bool:
    if isinstance(source, Decimal):
        return value in (source, str(source))
    if isinstance(value, Decimal):
        return any(
            Decimal(each[0].replace(",", "")) == value and _whole(source, *each.span())
            for each in _NUMBER.finditer(source)
        )
    start = source.find(value) if value.strip() else -1
    while start >= 0 and not _whole(source, start, start + len(value)):
        start = source.find(value, start + 1)
    return start >= 0


def _whole(text: str, start: int, end: int) -> bool:
    before = text[max(start - 2, 0) : start][::-1]
    if text[start].isdigit() and before[:1] in ("-", "."):  # -5 and .5 are not 5
        return False
    return not (_goes_on(text[start], before) or _goes_on(text[end - 1], text[end : end + 2]))


def _goes_on(edge: str, beyond: str) -> bool:
    """Whether a token that ends in `edge` continues into the two characters `beyond` it."""
    near, far = beyond[:1], beyond[1:]
    if _in_word(near):
        # Chinese and Japanese put no spaces around an id.
        return _wide(near) == _wide(edge)
    if near and near in _JOINS_DIGITS:
        return edge.isdigit() and far.isdigit()
    return bool(near) and near in _JOINS and _in_word(far)


def _in_word(character: str) -> bool:
    # Letters, digits, combining marks, and invisible ones such as the soft hyphen.
    kind = unicodedata.category(character) if character else " "
    return kind[0] in "LNM" or kind in ("Pc", "Cf")


def _wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) == "W"
