"""Values as plain JSON, where Pydantic alone cannot give that."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from pydantic_core import to_jsonable_python

from interlock.contracts.attachments import gathering
from interlock.contracts.stored import unpack
from interlock.text import clean
from interlock.values.classes import Classes
from interlock.values.exact import flatten
from interlock.values.rebuild import Builder, DataBuilder


class _Printable(Builder):
    def build(self, form: Any) -> Any:
        if isinstance(form, dict):
            form = {clean(key): item for key, item in form.items()}
        return clean(form) if isinstance(form, str) else super().build(form)

    def bytes(self, value: bytes) -> Any:
        try:
            value.decode()
        except UnicodeDecodeError:
            return b64encode(value)
        return value


def printed(show: Callable[[Any], Any], value: Any, max_bytes: int, classes: Classes) -> Any:
    """`show(value)`. If Pydantic cannot print it, binary data is given in Base64."""
    try:
        return show(value)
    except ValueError:
        with gathering():
            return show(_Printable(classes).build(flatten(value, max_bytes)))


class _Revealing(DataBuilder):
    def instance(self, tag: str, name: str, state: list[Any]) -> Any:
        data = self.unknown(tag, name, state)
        if tag in ("model", "dataclass") and isinstance(data, dict):
            return self.present(state[2 if tag == "model" else 1]) | data
        return data

    def pairs(self, pairs: list[list[Any]]) -> Any:
        return ((str(self.build(key)), self.build(item)) for key, item in pairs)

    def build(self, form: Any) -> Any:
        match form:
            case ["set" | "frozenset", items]:  # whose items may become dicts
                form = ["list", items]
            case ["subclass", _, _, inner, _]:
                form = inner
            case ["attachment", reference]:
                form = reference
        return super().build(form)


def revealed(packed: str) -> Any:
    """Every attribute in an exact form, secrets too, for a mask to learn what it must hide."""
    data = _Revealing(Classes()).build(unpack(packed))
    return to_jsonable_python(data, bytes_mode="base64", fallback=str)
