"""The worker process of `interlock dev`. It drains and exits when a file of its app changes.

A new process is the only sure way to load an app again, with all that it imports.
"""

import asyncio
import json
import os
import re
import socket
import sys
import sysconfig
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import interlock
from interlock.app import load_agents
from interlock.cli.dev import CHANGED
from interlock.cli.output import complain
from interlock.errors import InterlockError
from interlock.settings import embedded_servers, read_settings
from interlock.telemetry.logs import log_to_stderr
from interlock.worker.process import run_main, serve, stop_event

_PERIOD = 0.5
_NOT_THE_APPS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    f"{Path(interlock.__file__).parent}/",
)


def _changed(since: float, unloaded: list[str]) -> bool:
    """`unloaded` names files that failed to load, and so are no modules."""
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    for name in (*loaded, *unloaded):
        if isinstance(name, str) and not name.startswith(_NOT_THE_APPS):
            with suppress(OSError):  # an editor is replacing it
                if Path(name).stat().st_ctime > since:
                    return True
    return False


def main(descriptor: str, app: str, listen: str, *flags: str) -> int:
    began, line, status = time.time(), socket.socket(fileno=int(descriptor)), 0
    unloaded: list[str] = []
    line.setblocking(False)
    try:
        agents = load_agents(app)
    except InterlockError as error:
        complain(str(error))
        if "first" in flags:
            return 1
        agents = []
        unloaded = [app.partition(":")[0], *re.findall(r'File "(.+?)", line', str(error))]

    async def watch(stop: asyncio.Event) -> None:
        nonlocal status
        while not _changed(began, unloaded):
            await asyncio.sleep(_PERIOD)
        status = CHANGED
        stop.set()

    async def run() -> None:
        stop, loop = stop_event(), asyncio.get_running_loop()
        settings = read_settings(worker_listen=listen or None)
        log_to_stderr(settings.log_format, settings.log_level)
        # The app may have set some as it loaded, and the console needs them too.
        ours = {k: v for k, v in os.environ.items() if k.startswith(("INTERLOCK_", "TEMPORAL_"))}
        await loop.sock_sendall(line, json.dumps(ours).encode())
        if not await loop.sock_recv(line, 1):  # the servers could not be started
            return
        closed = asyncio.create_task(loop.sock_recv(line, 1))
        closed.add_done_callback(lambda _: stop.set())
        async with AsyncExitStack() as exits:
            if "reload" in flags:
                exits.callback(asyncio.create_task(watch(stop)).cancel)
            try:
                if agents:
                    await serve(agents, await embedded_servers(exits), settings, stop)
            except InterlockError as error:
                if "first" in flags:
                    raise
                complain(str(error))
            if not stop.is_set():
                complain("No worker runs until the app is saved again.")
                await stop.wait()

    try:
        run_main(run())
    except InterlockError as error:
        complain(str(error))
        return 1
    return status


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # while the app was loading
        sys.exit(main(*sys.argv[1:]))
