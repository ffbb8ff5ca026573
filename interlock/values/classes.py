"""Finding the class that a stored value names, among those that this process has defined."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path


class UnknownClass(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"its class {name} is not defined on this worker. Define or import the class when the "
            "app loads, and keep its name while results of it are stored"
        )


def name_of(kind: type) -> str:
    module = kind.__module__
    if module == "__main__":  # which a worker knows by the name of its file
        module = Path(getattr(sys.modules[module], "__file__", module)).stem
    return f"{module}:{kind.__qualname__}"


class Classes:
    """Those that a type mentions, their subclasses, and then any other. Nothing is imported."""

    def __init__(self, declared: Iterable[type] = (), *, may_move: bool = True) -> None:
        self._declared = [origin_of(kind) for kind in declared]
        self._may_move = may_move  # to another module, in a deploy
        self._found: dict[tuple[str, type], type | None] = {}

    def find(self, name: str, base: type) -> type | None:
        if (name, base) not in self._found:
            self._found[name, base] = self._search(name, base)
        return self._found[name, base]

    def _search(self, name: str, base: type) -> type | None:
        near = list(_descendants(kind for kind in self._declared if issubclass(kind, base)))
        generic = name.partition("[")[0]  # Page[int] exists only once something has spelt it
        for wanted in (name, generic):
            for kind in near:
                if name_of(kind) == wanted:
                    return kind
        moved = {kind for kind in near if self._short(name_of(kind)) == self._short(generic)}
        if len(moved) == 1:
            return moved.pop()
        last = generic.rpartition(":")[2].rpartition(".")[2]
        others = [kind for kind in _descendants([base]) if kind.__name__.startswith(last)]
        return next((k for each in (name, generic) for k in others if name_of(k) == each), None)

    def _short(self, name: str) -> str:
        module, _, qualified = name.partition(":")
        return qualified if self._may_move else f"{module.rpartition('.')[2]}:{qualified}"


def origin_of(kind: type) -> type:
    """`Page` for the Pydantic model `Page[int]`, and any other class itself."""
    return getattr(kind, "__pydantic_generic_metadata__", {}).get("origin") or kind


def _descendants(roots: Iterable[type]) -> Iterator[type]:
    """Roots first, and of two subclasses the later defined."""
    waiting = list(roots)
    seen = set(map(id, waiting))
    for kind in waiting:
        yield kind
        children: list[type] = type.__subclasses__(kind)
        for child in reversed(children):
            if id(child) not in seen:
                seen.add(id(child))
                waiting.append(child)
