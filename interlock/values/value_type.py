"""`ValueType`: storing the values of one declared type, getting them back, and showing them."""

import json
import re
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from interlock.contracts import stored
from interlock.contracts.attachments import gathering
from interlock.contracts.keys import canonical
from interlock.text import bounded, bounded_text, clean, dumps, is_json, serialise
from interlock.values import decimals
from interlock.values.classes import Classes, UnknownClass
from interlock.values.core_schemas import has_a_factory, nodes
from interlock.values.display import printed
from interlock.values.exact import flatten
from interlock.values.fitting import Fitter
from interlock.values.rebuild import Builder, DataBuilder

MAX_BYTES = 32_000_000
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # which pydantic refuses


class ValueType:
    """All of its methods may run users' validators and serializers."""

    def __init__(self, adapter: TypeAdapter[Any]) -> None:
        self._adapter = adapter

    @cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self._adapter)

    @cached_property
    def _fitter_of_given(self) -> Fitter:
        return Fitter(self._adapter, unvalidated=True)

    @cached_property
    def _factories(self) -> list[dict[str, Any]]:
        """The fields whose default may be another at each reading, such as today's date."""
        return [field for field in nodes(self._adapter.core_schema) if has_a_factory(field)]

    def show(self, value: Any, *, by_alias: bool = True) -> Any:
        """A value as JSON, by its type's serializers and without the fields that it excludes."""
        show = partial(self._adapter.dump_python, mode="json", by_alias=by_alias, warnings=False)
        return printed(show, value, MAX_BYTES, self._classes())

    def dump(self, value: Any) -> str:
        """What a tool has returned, as text. If it does not fit the type, `load` will raise."""
        bounded(value, MAX_BYTES)
        with gathering():  # a value may be fitted by way of its JSON
            try:
                fitted = self._fitter.fit(value, self._from_json)
            except Exception:
                return self._dump_unfit(value)
            return self.dump_valid(fitted)

    def dump_valid(self, value: Any) -> str:
        """Raises ValueError if the value cannot be given back."""
        with gathering() as files:
            form = flatten(value, MAX_BYTES)
            shown = self.show(value, by_alias=False)
            text = bounded_text(shown, MAX_BYTES)
            with suppress(Exception):
                excluded = any(field.get("serialization_exclude") for field in self._factories)
                same = not (files or excluded) and flatten(self._read(text), MAX_BYTES) == form
                if same and not stored.is_reserved(shown):
                    return text
            return dumps(stored.wrap(shown, self._pack(form), checked=True, files=files))

    def _dump_unfit(self, value: Any) -> str:
        """Whole, for a deploy that corrects the type."""
        as_it_is = partial(serialise, max_bytes=MAX_BYTES, by_alias=False)
        text: str = printed(as_it_is, value, MAX_BYTES, self._classes())
        if is_json(value) and not stored.is_reserved(value):
            return text
        with gathering() as files:
            packed = stored.pack(flatten(value, MAX_BYTES), MAX_BYTES)
        return dumps(stored.wrap(json.loads(text), packed, checked=False, files=files))

    def load(self, text: str) -> Any:
        """Raises if what is stored is not of the type."""
        plain = json.loads(text)
        if stored.is_wrapped(plain):
            if plain["checked"]:
                return self._unpack(plain["exact"])
            return self._take(plain["shown"], plain["exact"])
        if stored.is_reserved(plain):
            raise ValueError(f"it could not be stored as JSON: {plain[stored.UNSTORABLE]}")
        return self._read(text)

    def restate(self, text: str, value: Any) -> str:
        """What to keep of a result that `load` has read, so that it is never validated again."""
        plain: Any = json.loads(text) if text.startswith(stored.OPENING) else None
        return text if stored.is_wrapped(plain) and plain["checked"] else self.dump_valid(value)

    def converts_twice(self, value: Any) -> bool:
        """True for a validator such as dollars to cents, if it were given this value's JSON."""
        try:
            return dumps(canonical(self._from_json(value))) != dumps(canonical(value))
        except ValueError:
            return False

    def take_input(self, given: Any, packed: str | None = None) -> Any:
        """Validate a caller's input: its JSON, and its exact form if the client sent one."""
        return self._read_input(given) if packed is None else self._take(given, packed)

    def dump_input(self, value: Any, given: Any) -> Any:
        """A valid input for the journal: as it was given, if reading that again gives the same."""
        form = flatten(value, MAX_BYTES)
        with suppress(Exception):
            again = flatten(self._read_input(kept := json.loads(dumps(given))), MAX_BYTES)
            if again == form and not self._factories and stored.packed_input(kept) is None:
                return kept
        return stored.wrap_input(self._pack(form))

    def load_input(self, plain: Any) -> Any:
        packed = stored.packed_input(plain)
        return self._read_input(plain) if packed is None else self._unpack(packed)

    def _classes(self) -> Classes:
        return Classes(self._fitter.classes)  # anew, since more may have been defined

    def _pack(self, form: Any) -> str:
        packed = stored.pack(form, MAX_BYTES)
        try:
            self._unpack(packed)
        except ValidationError:  # whose message quotes the value
            raise stored.Unstorable("a part of it is not of its declared type") from None
        except ValueError as error:
            raise stored.Unstorable(str(error)) from None
        return packed

    def _unpack(self, packed: str) -> Any:
        return self._fitter.check(Builder(self._classes()).build(stored.unpack(packed)))

    def _take(self, shown: Any, packed: str) -> Any:
        """A value from a process that does not know this type, and may have classes of its own."""
        form, classes = stored.unpack(packed), Classes(self._fitter.classes, may_move=False)
        with suppress(UnknownClass):
            return self._fitter_of_given.fit(Builder(classes).build(form), self._from_json)
        data = DataBuilder(classes).build(form)
        # Whichever of its fields' names and their aliases leaves nothing over.
        with suppress(Exception):
            return self._adapter.validate_python(data, by_name=True, extra="forbid")
        with suppress(Exception):
            return self._adapter.validate_json(dumps(clean(shown)), extra="forbid")
        return self._fitter_of_given.fit(data, lambda _: self._read(dumps(shown)))

    def _from_json(self, value: Any) -> Any:
        return self._read(serialise(value, MAX_BYTES, by_alias=False))

    def _read(self, text: str) -> Any:
        if "\\ud" in text:
            text = _LONE_SURROGATE.sub("\ufffd", json.dumps(json.loads(text), ensure_ascii=False))
        return self._adapter.validate_json(text, by_name=True)

    def _read_input(self, given: Any) -> Any:
        return self._adapter.validate_json(decimals.spelt(self._adapter, clean(given)))


@lru_cache(maxsize=10_000)
def values_of(adapter: TypeAdapter[Any]) -> ValueType:
    return ValueType(adapter)
