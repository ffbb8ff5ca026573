"""The official clients of both protocols, each in a process of Node."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.support.processes import ROOT
from tests.support.world import until

PACKAGES = ROOT / ".venv/node/node_modules"
needs_packages = pytest.mark.skipif(
    not all((PACKAGES / name).exists() for name in ("ai", "ai-6", "@ag-ui/client", "react")),
    reason="needs the npm packages that .ci/run installs",
)


class Page:
    def __init__(self, process):
        self._process, self.lines = process, None

    async def do(self, command, argument=None):
        self._process.stdin.write(json.dumps([command, argument]).encode() + b"\n")
        seen = json.loads(await self._process.stdout.readline())
        assert seen["errors"] == []
        self.lines = seen["lines"]
        return seen

    async def shows(self, *last, busy=False):
        """Wait until these are its last lines, and return all of them."""

        async def there():
            seen = await self.do("look")
            return seen["busy"] == busy and seen["lines"][len(seen["lines"]) - len(last) :] == [
                *last
            ]

        try:
            await until(there, 90)
        except AssertionError as error:
            raise AssertionError(f"{self.lines} does not end in {last}") from error
        return self.lines


@asynccontextmanager
async def loaded(kind, url, folder, id="one", cookie="customer=ann"):
    """A page that has just been loaded. `kind` is `ag-ui`, or the package `ai` or `ai-6`."""
    # Node looks for packages beside the script, and a test must not put them in the checkout.
    script = shutil.copy(Path(__file__).with_name("client.mjs"), folder)
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(PACKAGES)
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec("node", script, kind, url, id, cookie, **pipes)
    try:
        yield Page(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
