"""A worker's HTTP port: /metrics, /livez and /readyz."""

import asyncio
import re
import socket
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from opentelemetry import metrics
from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.sdk.metrics import MeterProvider
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest

from interlock.errors import InterlockError
from interlock.telemetry import providers

_PATIENCE = 4

# What keeps the worker from taking work, if anything.
Check = Callable[[], Coroutine[Any, Any, str | None]]


@contextmanager
def listening(address: str, stuck: Check, obstacle: Check) -> Iterator[None]:
    host, port = _parse(address)
    providers.set_up(scraped=True)
    registry = CollectorRegistry()
    if isinstance(provider := metrics.get_meter_provider(), MeterProvider):
        provider.add_metric_reader(
            PrometheusMetricReader(scope_info_enabled=False, registry=registry)
        )
    loop, scraping = asyncio.get_running_loop(), threading.Lock()

    def ask(check: Check) -> tuple[int, bytes]:
        """From a thread, so that there is an answer when the event loop is blocked."""
        asked = asyncio.run_coroutine_threadsafe(check(), loop)
        try:
            problem = asked.result(_PATIENCE)
        except TimeoutError:
            asked.cancel()
            problem = f"no answer within {_PATIENCE} s"
        return 503 if problem else 200, f"{problem or 'ok'}\n".encode()

    def page(path: str) -> tuple[int, bytes]:
        if path == "/metrics":
            with scraping:  # two at once would each get some of the other's samples
                return 200, generate_latest(registry)
        if path == "/livez":
            return ask(stuck)
        return ask(obstacle) if path == "/readyz" else (404, b"Try /metrics, /livez or /readyz.\n")

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, body = page(self.path.partition("?")[0])
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    class Server(ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        allow_reuse_address = daemon_threads = True

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise InterlockError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another address."
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _parse(address: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[?([0-9A-Za-z.:_-]+?)\]?:)?([0-9]{1,5})", address)
    if not found or not 0 < int(found[2]) < 65536:
        raise InterlockError(f"Cannot listen on {address!r}. Give a port, or HOST:PORT.")
    return found[1] or "127.0.0.1", int(found[2])
