"""A TCP proxy in front of Postgres that can lose the acknowledgement of a commit."""

import socket
import threading
from contextlib import suppress

from sqlalchemy import make_url


class CommitDropper:
    """`drop(sent)` gets what a transaction sent. If it returns true, the commit reaches Postgres
    and the connection is cut before the answer gets back."""

    def __init__(self, database_url, drop):
        self.dropped = 0
        self._drop = drop
        self._upstream = make_url(database_url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = (
            self._upstream.set(port=self._listener.getsockname()[1])
            .update_query_dict({"sslmode": "disable"})
            .render_as_string(hide_password=False)
        )

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _cut(self._listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        try:
            server = socket.create_connection((self._upstream.host, self._upstream.port))
        except OSError:
            return _cut(client)
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        doomed = threading.Event()
        threading.Thread(target=self._answers, args=(server, client, doomed), daemon=True).start()
        sent, begun = b"", False
        with suppress(OSError):
            while data := client.recv(65536):
                sent = sent + data if begun else data
                # Outside a transaction, a statement commits by itself.
                commits = (b"COMMIT\0" if begun else b"interlock.save(") in data
                begun = b"BEGIN " in data or (begun and not commits and b"ROLLBACK\0" not in data)
                if commits and self._drop(sent):
                    doomed.set()
                server.sendall(data)
        _cut(server)

    def _answers(self, server, client, doomed):
        with suppress(OSError):
            while data := server.recv(65536):
                if doomed.is_set():
                    self.dropped += 1
                    break
                client.sendall(data)
        _cut(client)


def _cut(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
