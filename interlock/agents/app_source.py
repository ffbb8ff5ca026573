"""Finding an app's own modules, as apart from its libraries. Nothing is imported for that."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec, resolve_name
from pathlib import Path
from types import FrameType

_LIBRARIES = {"site-packages", "dist-packages"}
_STANDARD = Path(sysconfig.get_path("stdlib"))


def callers() -> list[str]:
    """The module that makes an agent or adds a guard, and those that called it, as a factory."""
    frame: FrameType | None = sys._getframe(2)
    found = []
    while frame:
        found.append(frame.f_globals.get("__name__", ""))
        frame = None if frame.f_code.co_name == "<module>" else frame.f_back
    return found


def is_interlock(module: str) -> bool:
    return module.partition(".")[0] == "interlock"


def digests(roots: Sequence[str]) -> dict[str, str]:
    """Of those that are the app's, and of all its modules that they import, at any depth.

    The first root's package is the app's even if it is installed among the libraries.
    """
    package, waiting, found = roots[0].partition(".")[0], list(dict.fromkeys(roots)), {}
    seen = set(waiting)
    for name in waiting:
        spec = None if is_interlock(name) else _spec(name)
        file = Path(spec.origin or "") if spec else Path()
        # Under `python -m`, only the spec has the module's own name.
        real = spec.name if spec and name == "__main__" else name
        if file.suffix == ".py" and (name.partition(".")[0] == package or not _is_library(file)):
            with suppress(OSError, SyntaxError):  # it was changed or removed after it was loaded
                found[real], imported = _read(real, file, file.stat().st_mtime_ns)
                waiting += imported - seen
                seen |= imported
    return dict(sorted(found.items()))


def _is_library(file: Path) -> bool:
    return file.is_relative_to(_STANDARD) or not _LIBRARIES.isdisjoint(file.parts)


def _spec(name: str) -> ModuleSpec | None:
    """Also of a module that is not loaded, since a function may import it later."""
    parent, _, last = name.rpartition(".")
    if module := sys.modules.get(name):
        script = ModuleSpec(name, None, origin=getattr(module, "__file__", None))
        return getattr(module, "__spec__", None) or script
    if not parent:
        return find_spec(name) if name else None
    above = _spec(parent)
    locations = above and above.submodule_search_locations
    return PathFinder.find_spec(last, [*locations]) if locations else None


@lru_cache(maxsize=2000)
def _read(name: str, file: Path, modified: int) -> tuple[str, set[str]]:
    source = decode_source(file.read_bytes())
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    imported = [each.split(".") for each in _imports(ast.parse(source), package)]
    with_parents = {".".join(each[:n]) for each in imported for n in range(1, len(each) + 1)}
    return hashlib.sha256(source.encode()).hexdigest()[:12], with_parents


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{each.name}" for each in node.names)
