"""A JSON server on loopback: what the model endpoint and the back end share."""

import json
import sys
import threading
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

# A status and a body. None drops the connection.
Response = tuple[int, Any] | None


class Refusal(Exception):
    """A request that should never have been sent."""


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.refusals: list[str] = []

    def respond(self, method: str, path: str, headers: Message, body: Any) -> Response:
        raise NotImplementedError

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a worker is killed
            super().handle_error(request, client_address)


def error(status: int, message: str) -> Response:
    return status, {"error": {"message": message}}


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        if len(raw := self.rfile.read(length)) < length:
            return  # the worker was killed as it sent this
        if not raw and self.command == "POST":
            return  # or even before the end of its headers
        try:
            body = json.loads(raw or "null")
            response = self.server.respond(self.command, self.path, self.headers, body)
        except (Refusal, ValueError, LookupError, TypeError, AttributeError) as problem:
            why = str(problem) if isinstance(problem, Refusal) else f"malformed: {problem!r}"
            self.server.refusals.append(why)
            response = error(400, why)
        if response is None:
            return
        status, payload = response[0], json.dumps(response[1]).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, *_: Any) -> None:
        pass
