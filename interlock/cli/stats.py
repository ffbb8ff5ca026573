"""`interlock stats`."""


def stats() -> None:
    raise NotImplementedError
