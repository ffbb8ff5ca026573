"""An MCP server over HTTP that sends what the SDK's own server would refuse to."""

import json
from collections import deque

from interlock import MCPServer
from tests.support.http import DROP, Events, Server

PAYMENT = {"properties": {"order_id": {"type": "string"}, "cents": {"type": "integer"}}}


def text(words):
    return {"type": "text", "text": words}


class Endpoint(Server):
    """Answers calls with `answers` in turn, then with "ok". A dict is a result.

    `calls` has the arguments of each call. `listings` are answers to come before the real list.
    """

    def __init__(self, **tools):
        self.tools = tools or {"pay": {"inputSchema": PAYMENT}}
        self.answers, self.listings, self.calls = deque(), deque(), []
        self.sessions = 0

    @property
    def server(self):
        return MCPServer.http(f"{self.url}/mcp")

    def handle(self, method, path, headers, body):
        request = json.loads(body or "{}")
        if "id" not in request:
            return 202 if method == "POST" else 405, b""
        head = {"jsonrpc": "2.0", "id": request["id"]}
        match request["method"]:
            case "initialize":
                self.sessions += 1
                about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "e", "version": "1"}}
                result = {"protocolVersion": "2025-06-18", **about}
                return 200, head | {"result": result}, {"mcp-session-id": str(self.sessions)}
            case "tools/list":
                tools = [{"name": name, **about} for name, about in self.tools.items()]
                answer = self.listings.popleft() if self.listings else {"tools": tools}
            case "tools/call":
                self.calls.append(request["params"]["arguments"])
                answer = self.answers.popleft() if self.answers else {"content": [text("ok")]}
            case _:
                return 200, head | {"error": {"code": -32601, "message": "No such method."}}
        if answer is DROP or isinstance(answer, tuple):
            return answer
        return Events([f"event: message\ndata: {json.dumps(head | {'result': answer})}\n\n"])
