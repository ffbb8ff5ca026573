"""An immutable sequence that grows without being copied, so that a step's cost does not."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, overload

T = TypeVar("T")


class AppendOnlyList(Sequence[T]):
    """The first so many items of a list that longer logs share."""

    def __init__(self, items: list[T] | None = None) -> None:
        self._items = items or []
        self._size = len(self._items)

    def plus(self, more: Iterable[T]) -> "AppendOnlyList[T]":
        items = self._items if len(self._items) == self._size > 0 else self._items[: self._size]
        items += more
        return AppendOnlyList(items)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._size)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self._items[each] for each in range(self._size)[index]]
        return self._items[range(self._size)[index]]
