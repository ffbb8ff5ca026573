"""A JSON server on loopback, which the bank and the scripted model are built on."""

import json
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, Self


class Server(ThreadingHTTPServer):
    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def answer(self, path: str, headers: Message, body: Any) -> dict | None:
        """Return the reply, or `None` to close the connection without one."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        if (reply := self.server.answer(self.path, self.headers, body)) is None:
            return
        data = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        with suppress(ConnectionError):  # the story kills callers
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_: object) -> None:
        pass
