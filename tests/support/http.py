"""A small real HTTP server for the tests' targets."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()  # close the connection with no response


class Events(list):
    """Server-sent events, as text. A `DROP` among them cuts the connection."""


class Server:
    """Subclasses define `handle(method, path, headers, body)` -> (status, json[, headers])."""

    keep_alive = False
    tls = None  # a server's SSLContext

    def __enter__(self):
        outer = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1" if outer.keep_alive else "HTTP/1.0"

            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                answer = outer.handle(self.command, self.path, self.headers, body)
                if answer is DROP:
                    self.close_connection = True
                    return
                if isinstance(answer, Events):
                    with suppress(ConnectionError):
                        self.stream(answer)
                    return
                status, value, *headers = answer
                data = value if isinstance(value, bytes) else json.dumps(value).encode()
                with suppress(ConnectionError):  # the client may have been killed
                    self.send_response(status)
                    self.send_header("content-length", str(len(data)))
                    for name, text in (
                        {"content-type": "application/json"} | dict(*headers)
                    ).items():
                        self.send_header(name, text)
                    self.end_headers()
                    self.wfile.write(data)

            do_GET = do_DELETE = do_POST

            def stream(self, events):
                self.protocol_version = "HTTP/1.1"  # chunks, so that a cut differs from an end
                self.send_response(200)
                self.send_header("content-type", "text/event-stream")
                self.send_header("transfer-encoding", "chunked")
                self.send_header("connection", "close")
                self.end_headers()
                for event in [*events, ""]:
                    if event is DROP:
                        return
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(event.encode()), event.encode()))

            def log_message(self, *_):
                pass

        class Listener(ThreadingHTTPServer):
            request_queue_size = 1024

        self._listener = Listener(("127.0.0.1", 0), Handler)
        if self.tls:
            self._listener.socket = self.tls.wrap_socket(self._listener.socket, server_side=True)
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self._listener.server_port}"
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown()
        self._listener.server_close()
