"""`interlock init`: a small project to begin from."""

import json
import os
import shlex
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import Json
from interlock.errors import InterlockError

_TEMPLATE = Path(__file__).with_name("new_project")
_PACKAGE = "interlock[embedded,console]"
_NEXT = ("pip install -r requirements.txt", "pytest", "interlock dev app.py")
_LOCAL = (
    "requirements.txt names Interlock by its path on this machine. Before the GitHub workflow can "
    "install it, change that line to Interlock's git URL."
)


def init(
    folder: Annotated[
        Path, typer.Argument(help="The project's folder, which is made if it does not exist.")
    ],
    as_json: Json = False,
) -> None:
    """Write a new project that works at once.

    It has an agent, its tests, a replay check and a CI workflow.
    """
    files = {
        each.relative_to(_TEMPLATE).as_posix(): each.read_bytes()
        for each in sorted(_TEMPLATE.rglob("*"))
        if each.is_file() and "__pycache__" not in each.parts
    }
    requirement = _requirement()
    files["requirements.txt"] = f"{requirement}\npytest\n".encode()
    try:
        if taken := [name for name in files if os.path.lexists(folder / name)]:
            raise InterlockError(
                f"{folder} already has {', '.join(taken)}, so nothing was written. "
                "Name a new folder, or move those files away."
            )
        for name in files:  # first, so that a folder which cannot be made leaves no file behind
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InterlockError(
            f"Cannot write {error.filename}: {error.strerror}. Name a folder that you can write to."
        ) from None
    if as_json:
        output.print_json({"folder": str(folder), "files": list(files)})
        return
    output.say(f"Wrote a refund agent and its tests to {folder}. Next:")
    for command in (f"cd {shlex.quote(str(folder))}", *_NEXT):
        output.say(f"  {command}")
    if "file://" in requirement:
        output.say(_LOCAL)


def _requirement() -> str:
    """The Interlock that is running. By name alone, pip might find someone else's package."""
    installed = metadata.distribution("interlock")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"{_PACKAGE} @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"{_PACKAGE} @ {origin['url']}" if origin else f"{_PACKAGE}=={installed.version}"
