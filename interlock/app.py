"""Loading an APP: a file or a module, optionally with `:name`."""

import importlib
import importlib.util
import sys
import traceback
from pathlib import Path
from types import ModuleType

from interlock.agents.agent import Agent
from interlock.core.errors import InterlockError
from interlock.guardrails.redaction import redact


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
    # As `python file.py` and `python -m module` do, so that the app finds its neighbours.
    sys.path.insert(0, str(path.resolve().parent if is_file else Path.cwd()))
    try:
        return _from_file(path) if is_file else importlib.import_module(where)
    except ModuleNotFoundError as error:
        if not is_file and f"{where}.".startswith(f"{error.name}."):
            raise InterlockError(
                f"There is no module {where}. APP is a .py file or a module."
            ) from None
        raise _broken(where, error) from None
    except (Exception, SystemExit) as error:
        raise _broken(where, error) from None


def _from_file(path: Path) -> ModuleType:
    name = f"interlock_app_{path.stem}" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path.resolve())
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} cannot be imported")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _broken(where: str, error: BaseException) -> InterlockError:
    ours = (str(Path(__file__).parent), str(Path(importlib.__file__).parent), "<frozen")
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    lines = traceback.format_list(frames[-5:]) + traceback.format_exception_only(error)
    return InterlockError(f"Cannot load {where}:\n{redact(''.join(lines)).rstrip()}")
