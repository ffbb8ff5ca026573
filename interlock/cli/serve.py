"""`interlock serve`."""


def serve() -> None:
    raise NotImplementedError
