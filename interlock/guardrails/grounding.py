"""`Grounded[T]`: a value that the model did not make up."""

import json
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property
from threading import Lock
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, GetCoreSchemaHandler, Secret, SecretStr
from pydantic_core import PydanticCustomError, core_schema, to_jsonable_python

from interlock.contracts.attachments import MARK, Attachment, info_of
from interlock.contracts.payloads import GROUNDED_IN
from interlock.contracts.transcript import VerifiedResult
from interlock.errors import DefinitionError
from interlock.guardrails.words import Phrase, Words

T = TypeVar("T")

UNGROUNDED = "ungrounded"

_KEPT = 8_000_000  # characters of sources whose indexes a worker keeps
_OVERHEAD = 200  # of an index, in the same measure

_Leaf = str | Decimal


class _Source:
    """One input, message, result or set of arguments, indexed."""

    def __init__(self, value: Any) -> None:
        leaves = _leaves(value)
        self.is_record = isinstance(value, dict | list)
        self.fields = frozenset(leaves)
        self.numerals = frozenset(str(each) for each in leaves if isinstance(each, Decimal))
        self._texts = [each for each in self.fields if isinstance(each, str)]
        self.size = _OVERHEAD + sum(map(len, self._texts)) + 8 * len(self.fields)

    @cached_property
    def _words(self) -> Words:
        return Words(self._texts)

    def shows(self, value: _Leaf, phrase: Phrase | None) -> bool:
        if value in self.fields:
            return True
        if phrase is None:
            return value in self._words.numbers
        return value in self.numerals or self._words.has_phrase(phrase)


class _Sources:
    """Those used last. The calls of a reply, and the steps of a run, have most in common."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[Any, _Source]] = OrderedDict()
        self._size = 0
        self._lock = Lock()  # validators run in threads

    def of(self, given: Any, is_json: bool = False) -> _Source:
        # An id stays unique because its object is kept. Nothing changes what was said.
        key = (given, is_json) if isinstance(given, str) else id(given)
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key][1]
        made = _Source(json.loads(given, parse_float=Decimal) if is_json else given)
        with self._lock:
            if self._kept.setdefault(key, (given, made))[1] is made:
                self._size += made.size
            while self._size > _KEPT and len(self._kept) > 1:
                self._size -= self._kept.popitem(last=False)[1][1].size
        return made


_SOURCES = _Sources()


class Evidence:
    """All that a run has been told by its user and by its tools. It is indexed on first use."""

    def __init__(self, said: Sequence[Any], facts: Sequence[VerifiedResult]) -> None:
        self._said = said
        self._facts = facts
        self._read: dict[str, _Source] = {}  # held here too, as they may not all be kept

    @cached_property
    def _heard(self) -> list[_Source]:
        # An input is there twice: as it was given, and as it was validated.
        sources = map(_SOURCES.of, self._said)
        return list({(each.fields, each.numerals): each for each in sources}.values())

    def _json(self, text: str) -> _Source:
        if text not in self._read:
            self._read[text] = _SOURCES.of(text, is_json=True)
        return self._read[text]

    def shows(self, value: _Leaf, tools: Sequence[str] = ()) -> bool:
        if not (value.strip() if isinstance(value, str) else value.is_finite()):
            return False
        phrase = Phrase(value) if isinstance(value, str) else None
        if not tools and any(source.shows(value, phrase) for source in self._heard):
            return True
        for fact in reversed(self._facts):
            if fact.tool not in tools if tools else fact.hearsay:
                continue
            result = self._json(fact.result)
            # "No match for X" is the model's own word. A record whose id is X shows that X exists.
            if result.is_record and value in result.fields:
                return True
            if result.shows(value, phrase) and not self._json(fact.arguments).shows(value, phrase):
                return True
        return False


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
    """Marks a value that must have appeared in a result of one of these tools.

    Give tools or their names, as in `Annotated[str, GroundedIn(get_payee)]`.
    """

    def __init__(self, *tools: Any) -> None:
        self.tools = tuple(getattr(each, "name", each) for each in tools)
        if not all(isinstance(name, str) for name in self.tools):
            raise DefinitionError("GroundedIn takes tools or their names: GroundedIn(get_payee).")
        self._reads = [t.name for t in tools if hasattr(t, "policy") and t.policy.effect == "read"]

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_after_validator_function(
            self._check, handler(source), metadata={GROUNDED_IN: self.tools}
        )

    def _check(self, value: T) -> T:
        evidence = _EVIDENCE.get()
        if evidence and not all(evidence.shows(each, self.tools) for each in _leaves(value)):
            source = " or ".join(self.tools) or "a tool, or in what the user said"
            raise PydanticCustomError(
                UNGROUNDED,
                "This value must appear in a result of {source}",
                {"source": source, "reads": self._reads},
            )
        return value


Grounded: TypeAlias = Annotated[T, GroundedIn()]
"""`Grounded[T]` marks a value that the model must not make up.

The value must have appeared in the run's input, in a user's message or in a verified result.
"""
# So that `Annotated[str, Grounded]` protects too. Pydantic would ignore it without a word.
vars(Grounded)["__get_pydantic_core_schema__"] = GroundedIn().__get_pydantic_core_schema__


def _leaves(whole: Any) -> list[_Leaf]:
    found: list[_Leaf] = []
    pending = [whole]
    while pending:
        value = pending.pop()
        if type(value) is str:  # most are, and the cases below are slow to rule out
            found.append(value)
            continue
        match value:
            case Enum():
                pending.append(value.value)
            case None | bool() | Attachment():
                pass
            case dict() if MARK in value and info_of(value):  # its sender chose its name
                pass
            case str():
                found.append(value)
            case int() | float() | Decimal():
                found.append(Decimal(str(value)))
            case dict() | Mapping():
                pending += [*value, *value.values()]
            case list() | tuple() | set() | frozenset():
                pending += value
            case Secret() | SecretStr():
                pending.append(value.get_secret_value())
            case BaseModel():
                pending += [item for name, item in value if name in value.model_fields_set]
            case _ if is_dataclass(value):
                pending += [getattr(value, field.name) for field in fields(value)]
            case _:
                pending.append(to_jsonable_python(value))
    return found
