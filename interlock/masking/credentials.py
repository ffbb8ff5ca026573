"""A user's credentials are hidden in whatever their attempt returns, raises or logs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from interlock.contracts import stored
from interlock.masking.spellings import Spellings
from interlock.text import dumps_digits, loads

MASK = "[redacted]"
_SHORTEST = 8  # or "Bearer" and a user's id would be hidden in every result
_DEPTH = 4

_in_use = ContextVar[Spellings | None]("interlock.credentials", default=None)


@contextmanager
def hidden(credentials: Any) -> Iterator[None]:
    """Tasks and threads that are started inside go on hiding them."""
    secrets = [text for text in _texts(credentials, _DEPTH) if len(text) >= _SHORTEST]
    token = _in_use.set(Spellings(secrets) if secrets else None)
    try:
        yield
    finally:
        _in_use.reset(token)


def hide_in_text(text: str, prose: bool = True) -> str:
    known = _in_use.get()
    return known.replace(text, MASK, prose) if known else text


def hide_in_result(result: str) -> str:
    """`result` is as the journal would store it."""
    if _in_use.get() is None:
        return result
    plain = loads(result)
    if stored.is_wrapped(plain):
        exact = stored.pack(_in_data(stored.unpack(plain["exact"])), 2 * len(result) + 1000)
        safe = plain | {"shown": _in_data(plain["shown"]), "exact": exact}
    else:
        safe = _in_data(plain)
    return result if safe == plain else dumps_digits(safe)


def _in_data(value: Any) -> Any:
    match value:
        case str():
            return hide_in_text(value, prose=False)
        case dict():
            return {_in_data(name): _in_data(item) for name, item in value.items()}
        case list():
            return [*map(_in_data, value)]
    return value


def _texts(value: Any, depth: int) -> Iterator[str]:
    if hasattr(value, "get_secret_value"):
        value = value.get_secret_value()
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        yield from (value, *value.split()[-1:])  # of `Bearer TOKEN`, also the token alone
    elif depth:
        for part in _parts(value):
            yield from _texts(part, depth - 1)


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, Mapping):
        return value.values()
    if isinstance(value, list | tuple | set | frozenset):
        return value
    slots = (getattr(value, name, None) for name in getattr(value, "__slots__", ()))
    return [*getattr(value, "__dict__", {}).values(), *slots]
