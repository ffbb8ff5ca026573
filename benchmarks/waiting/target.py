"""The HTTP server that the tools call. It keeps its own list of the requests."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Target(ThreadingHTTPServer):
    """It answers `POST /KIND/NAME` with the name, after `delay` seconds and once `open` is set."""

    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[tuple[str, str]] = []  # kinds and names, as they arrive
        self.delay = 0.0
        self.open = threading.Event()
        self.open.set()

    @property
    def writes(self) -> list[str]:
        return [name for kind, name in self.requests if kind == "write"]


class _Handler(BaseHTTPRequestHandler):
    server: Target

    def do_POST(self) -> None:
        _, kind, name = self.path.split("/")
        self.server.requests.append((kind, name))
        time.sleep(self.server.delay)
        self.server.open.wait()
        with suppress(ConnectionError):  # a cancel interrupts a read
            self.send_response(200)
            self.send_header("Content-Length", str(len(name)))
            self.end_headers()
            self.wfile.write(name.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[Target]:
    with Target() as target:
        threading.Thread(target=target.serve_forever, daemon=True).start()
        try:
            yield target
        finally:
            target.open.set()
            target.shutdown()
