"""Ports for a program that cannot be told to pick its own."""

from interlock.embedded import ports

_given = set()


def free_port():
    """Not one that the kernel picks, which another test's connection could take meanwhile."""
    while (port := ports.choose({}, defaults=False)["ui"]) in _given:
        pass
    _given.add(port)
    return port
