"""One HTTP server that is both the ledger and the scripted model, and counts what reaches it."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Self
from urllib.parse import urlsplit

from benchmarks.script import DONE, USAGE, result

# Past these the fault is lifted and the counting stops, so that a run with no limit ends.
MAX_LEDGER_REQUESTS = 7
MAX_MODEL_FAILURES = 21
MAX_MODEL_CALLS = 100

Answer = tuple[int, Any] | None  # a status and a body, or hang up


@dataclass
class Scene:
    """One run under one fault. Its order is also the run's id and its prompt."""

    order: str
    fault: str
    charges: int = 0
    ledger_requests: int = 0
    model_requests: int = 0
    lifted: bool = False
    shown: list[str] = field(default_factory=list)  # the results in the last model request
    keys: set[str] = field(default_factory=set)
    committed: threading.Event = field(default_factory=threading.Event)
    killed: threading.Event = field(default_factory=threading.Event)

    def pay(self, key: str | None) -> Answer:
        """The ledger recognises an Idempotency-Key, and nothing else."""
        fault, first = self.fault, not self.ledger_requests
        self.lifted |= fault != "rejection" and self.ledger_requests == MAX_LEDGER_REQUESTS
        if self.lifted:
            return 200, {"text": "Charged."}
        self.ledger_requests += 1
        if fault == "rejection":
            return 200, {"text": "Rejected: the card has expired."}
        if fault == "tool-504" or (fault == "secret" and first):
            return 504, {}
        if key not in self.keys:
            self.charges += 1
        if key:
            self.keys.add(key)
        if first and fault in ("lost-ack", "kill"):
            return None
        if fault == "huge":
            return 200, {"text": result(f"{self.order}/3000000")}
        return 200, {"text": "Charged \ud83d" if fault == "surrogate" else "Charged."}

    def complete(self, messages: list[dict[str, Any]]) -> Answer:
        self.shown = [message["content"] for message in messages if message["role"] == "tool"]
        most = MAX_MODEL_FAILURES if self.fault == "model-504" else MAX_MODEL_CALLS
        self.lifted |= self.model_requests == most
        self.model_requests += not self.lifted
        if self.fault == "model-504" and not self.lifted:
            return 504, {"error": {"message": "Gateway timeout"}}
        step = len(self.shown)
        calls = {"again": 2, "reworded": 2, "rejection": MAX_MODEL_CALLS}.get(self.fault, 1)
        message: dict[str, Any] = {"role": "assistant", "content": DONE}
        if step < calls:
            note = "Second try" if step and self.fault == "reworded" else "As agreed"
            call = {"name": "charge", "arguments": json.dumps({"order": self.order, "note": note})}
            proposed = [{"id": f"call_{step}", "type": "function", "function": call}]
            message |= {"content": None, "tool_calls": proposed}
        finish = "tool_calls" if step < calls else "stop"
        return 200, {
            "id": f"{self.order}-{self.model_requests}",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": USAGE["input_tokens"],
                "completion_tokens": USAGE["output_tokens"],
                "total_tokens": sum(USAGE.values()),
            },
        }


class Target(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.scenes: dict[str, Scene] = {}
        self.lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Target

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            if urlsplit(self.path).path == "/pay":
                scene = self.server.scenes[body["order"]]
                answer = scene.pay(self.headers["Idempotency-Key"])
            else:
                scene = self.server.scenes[body["messages"][0]["content"]]
                answer = scene.complete(body["messages"])
        if answer is None:
            scene.committed.set()
            if scene.fault == "kill":
                scene.killed.wait()
            return
        status, payload = answer[0], json.dumps(answer[1]).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_: object) -> None:
        pass
