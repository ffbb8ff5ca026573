"""`interlock` commands as child processes, on a rig's servers."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import httpx2

from benchmarks.rig import ENVIRON, Broken, Rig


def settings(rig: Rig, database_url: str) -> dict[str, str]:
    return {"TEMPORAL_ADDRESS": rig.stack.temporal_address, "INTERLOCK_DATABASE_URL": database_url}


@asynccontextmanager
async def command(
    rig: Rig, database_url: str, *arguments: str, **environ: str
) -> AsyncIterator[asyncio.subprocess.Process]:
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "interlock", *arguments),
        env=ENVIRON | settings(rig, database_url) | environ,
        cwd=rig.folder,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.communicate()


@asynccontextmanager
async def server(rig: Rig, database_url: str, **environ: str) -> AsyncIterator[str]:
    """The URL of `interlock serve`."""
    async with command(rig, database_url, "serve", "--port", "0", "--json", **environ) as child:
        if not (line := await child.stdout.readline()):
            raise Broken(f"`interlock serve` stopped: {(await child.stderr.read()).decode()}")
        yield json.loads(line)["url"].rstrip("/")


@asynccontextmanager
async def api(rig: Rig, database_url: str) -> AsyncIterator[httpx2.AsyncClient]:
    """A client of `interlock serve`."""
    async with (
        server(rig, database_url) as url,
        httpx2.AsyncClient(base_url=f"{url}/api", timeout=120, trust_env=False) as http,
    ):
        yield http
