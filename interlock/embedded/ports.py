"""Choosing the ports to listen on."""

import random
import socket
from collections.abc import Mapping

from interlock.embedded.folder import HOST
from interlock.errors import InterlockError

NAMES = ("temporal", "ui", "postgres")
_DEFAULTS = {"temporal": 7233, "ui": 8233}
# Below the range that the kernel hands to outgoing connections, one of which could otherwise
# take a server's port while it is down.
_RANGE = range(20000, 32768)


def choose(kept: Mapping[str, int], *, defaults: bool, **given: int) -> dict[str, int]:
    for name, port in given.items():
        if name not in NAMES or not 0 < port < 65536 or [*given.values()].count(port) > 1:
            raise InterlockError(f"Give each of {', '.join(NAMES)} its own port, from 1 to 65535.")
        if not _free(port):
            raise InterlockError(f"Port {port} is in use or not allowed. Give {name} another.")
    ports = dict(given)
    for name in (each for each in NAMES if each not in given):
        # Not the global generator: parallel test workers are often seeded alike.
        others = random.SystemRandom().sample(_RANGE, 100)
        wanted = [_DEFAULTS.get(name) if defaults else None, kept.get(name), *others]
        ports[name] = next(p for p in wanted if p and p not in ports.values() and _free(p))
    return ports


def listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((HOST, port)) == 0


def _free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    # macOS lets a loopback bind shadow another program's listener on all addresses.
    return not listening(port)
