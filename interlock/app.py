"""Loading an APP: a file or a module, optionally with `:name`."""

import ast
import importlib
import importlib.util
import sys
import traceback
from itertools import takewhile
from pathlib import Path
from types import ModuleType

from interlock.agents.agent import Agent
from interlock.errors import InterlockError
from interlock.masking.redaction import redact


def load_agents(app: str) -> list[Agent]:
    where, _, name = app.partition(":")
    module = _import(where)
    if name and not hasattr(module, name):
        raise InterlockError(
            f"{where} has no `{name}`. Leave out `:{name}` to serve all its agents."
        )
    values = [getattr(module, name)] if name else list(vars(module).values())
    found = [
        each
        for value in values
        for each in (value if isinstance(value, list | tuple) else [value])
        if isinstance(each, Agent)
    ]
    if not found:
        raise InterlockError(
            f"{app} has no agent. Define one at the top level: agent = interlock.Agent(...)."
        )
    return list(dict.fromkeys(found))


def _import(where: str) -> ModuleType:
    path = Path(where)
    is_file = path.suffix == ".py" or path.is_file() or "/" in where
    if is_file and not (path.is_file() and path.suffix == ".py"):
        raise InterlockError(f"There is no Python file {where}. APP is a .py file or a module.")
    try:
        if is_file:
            return _from_file(path.resolve())
        sys.path.insert(0, str(Path.cwd()))  # as `python -m module` does
        return importlib.import_module(where)
    except (Exception, SystemExit) as error:
        missing = isinstance(error, ModuleNotFoundError) and error.name
        if not is_file and missing and f"{where}.".startswith(f"{missing}."):
            raise InterlockError(
                f"There is no module {where}. APP is a .py file or a module. Give the file's path, "
                "or run in the folder that holds the package."
            ) from None
        raise _broken(where, error, _advice(path.resolve(), error) if is_file else "") from None


def _from_file(path: Path) -> ModuleType:
    """Under its true name, or a module that imports it back would run it a second time."""
    root = _root(path)
    sys.path.insert(0, str(root))
    name = _name(path, root)
    if root != path.parent and not _holds(path.parent, name.split(".")[:1]):
        # For `import neighbour`. It is last, or the package's stripe.py would hide the SDK.
        sys.path.append(str(path.parent))
    if all(part.isidentifier() for part in name.split(".")) and _leads_to(name, path):
        return importlib.import_module(name)
    name = f"interlock_app_{path.stem}" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} cannot be imported")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _root(path: Path) -> Path:
    """The folder that holds the file's outermost package, or else the file itself.

    A package needs no `__init__.py`, so the file's own imports say how far up its package goes.
    """
    folders = list(takewhile(lambda folder: folder.name.isidentifier(), path.parents))
    nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
    imports = [name for node in nodes for name in _imported(node)]
    levels = [node.level for node in nodes if isinstance(node, ast.ImportFrom)]
    for first, *rest in imports:
        levels += [
            level
            for level, folder in enumerate(folders, 1)
            if folder.name == first and rest and _holds(folder, [rest[0], "__init__"])
            if not _holds(folder / first, rest[:1])  # a project that is named after its package
        ][:1]
    depth = max(levels, default=0)
    if not depth and _holds(path.parent, [first for first, *_ in imports]):
        return path.parent  # it is written as a script, which imports its neighbours
    depth = min(depth, len(folders))
    while depth < len(folders) and (folders[depth] / "__init__.py").is_file():
        depth += 1
    return path.parents[depth]


def _imported(node: ast.AST) -> list[list[str]]:
    if isinstance(node, ast.Import):
        return [alias.name.split(".") for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [[*node.module.split("."), alias.name] for alias in node.names]
    return []


def _holds(folder: Path, names: list[str]) -> bool:
    return any((folder / name).is_dir() or (folder / f"{name}.py").is_file() for name in names)


def _name(path: Path, root: Path) -> str:
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _leads_to(name: str, path: Path) -> bool:
    """False if another module has the name, or that of its outermost package."""
    try:
        spec = importlib.util.find_spec(name.partition(".")[0])
    except ValueError:  # `__main__` may have no spec
        return False
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(place and path.is_relative_to(Path(place).resolve()) for place in places)


def _advice(path: Path, error: BaseException) -> str:
    if not isinstance(error, ImportError):
        return ""
    missing = (error.name or "").partition(".")[0]
    for root in path.parents if isinstance(error, ModuleNotFoundError) and missing else ():
        if _holds(root, [missing]) and str(root) not in sys.path:
            name = _name(path, root)
            return f"`{missing}` is in {root}. Set PYTHONPATH={root}, or run there with APP {name}."
    root = _root(path)
    name = _name(path, root)
    if root != path.parent and not _leads_to(name, path):
        taken = name.partition(".")[0]
        return f"The file is {name}, but another module is called `{taken}`. Rename its folder."
    if "relative import" in str(error):
        return "A package's folder needs a name like shop_app. Rename it, or use absolute imports."
    return ""


def _broken(where: str, error: BaseException, advice: str) -> InterlockError:
    ours = (
        *(str(Path(__file__).parent), str(Path(importlib.__file__).parent)),
        *(ast.__file__, "<frozen"),
    )
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    lines = traceback.format_list(frames[-5:]) + traceback.format_exception_only(error)
    return InterlockError(f"Cannot load {where}:\n{redact(''.join(lines))}{advice}".rstrip())
