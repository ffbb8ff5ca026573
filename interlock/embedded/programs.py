"""Finding Temporal and Postgres: on PATH if they suit, else from conda-forge, in a cache.

Call these in a thread that runs no event loop.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from interlock.embedded.locks import locked
from interlock.errors import InterlockError, MissingExtra

_TEMPORAL_SPEC = "temporalio-cli>=1.7"
_OLDEST_TEMPORAL_SERVER = (1, 31)
_OLDEST_POSTGRES = 15
_DEFAULT_POSTGRES = 18


def temporal_cli() -> Path:
    found = shutil.which("temporal")
    # The server's version, because conda-forge's build gives its own as 0.0.0.
    if found and _version(found, r"Server (\d+)\.(\d+)") >= _OLDEST_TEMPORAL_SERVER:
        return Path(found).absolute()
    return _cached("temporal", _TEMPORAL_SPEC) / "temporal"


def postgres_bin(major: int | None) -> Path:
    """The folder of `postgres` and `initdb`, in the given major version if there is one."""
    if found := shutil.which("postgres"):
        folder = Path(found).resolve().parent
        version = _version(found, r"\(PostgreSQL\) (\d+)")
        suits = version == (major,) if major else version >= (_OLDEST_POSTGRES,)
        if suits and (folder / "initdb").exists():
            return folder
    major = major or _DEFAULT_POSTGRES
    return _cached(f"postgres-{major}", f"postgresql={major}")


def _version(program: str, pattern: str) -> tuple[int, ...]:
    output = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    match = re.search(pattern, output)
    return tuple(map(int, match.groups())) if match else ()


def _cached(name: str, spec: str) -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "interlock"
    cache = Path(os.environ.get("INTERLOCK_CACHE_DIR") or default).expanduser().absolute()
    # Conda packages have their prefix written into them, so an install cannot be made aside and
    # renamed. A marker tells a finished one from an interrupted one.
    prefix = cache / name
    complete = prefix / ".complete"
    if not complete.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with locked(cache / f"{name}.lock"):
            if not complete.exists():
                _install(spec, prefix)
                complete.touch()
    return prefix / "bin"


def _install(spec: str, prefix: Path) -> None:
    if find_spec("rattler") is None:
        raise MissingExtra(f"{spec} is not on PATH, and fetching it", "embedded")
    print(f"Installing {spec} into {prefix} (first use only)", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(_download(spec, prefix))
    except Exception as error:
        raise InterlockError(
            f"Could not install {spec} from conda-forge: {str(error).strip()}\n"
            "Check the network, or install that version yourself and put it on PATH."
        ) from error


async def _download(spec: str, prefix: Path) -> None:
    import rattler
    from rattler.exceptions import SolverError

    downloads = prefix / ".downloads"
    try:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    except SolverError:
        if spec != _TEMPORAL_SPEC:
            raise
        await _download_with_sdk(prefix / "bin")
    else:
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
    shutil.rmtree(downloads, ignore_errors=True)


async def _download_with_sdk(folder: Path) -> None:
    """For platforms that conda-forge has no Temporal build for."""
    from temporalio.testing import WorkflowEnvironment

    folder.mkdir(parents=True, exist_ok=True)
    # The SDK downloads only as a step of starting a server.
    server = await WorkflowEnvironment.start_local(download_dest_dir=str(folder))
    await server.shutdown()
    (program,) = folder.iterdir()
    program.rename(folder / "temporal")
