"""An MCP server that pays through the tests' ledger: `python FILE LEDGER FOLDER [PORT]`."""

import json
import os
import sys
import urllib.request
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations

ledger, folder = sys.argv[1], Path(sys.argv[2])
server = MCPServer("payments", log_level="CRITICAL")


def send(body, key=None):
    sent = urllib.request.Request(
        f"{ledger}/pay", json.dumps(body).encode(), {"idempotency-key": key} if key else {}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sent) as response:
        return json.load(response)["number"]


if (folder / "v2").exists():

    @server.tool()
    def pay(order_id: str, cents: int, currency: str) -> int:
        return send({"order_id": order_id, "cents": cents, "currency": currency})

else:

    @server.tool()
    def pay(order_id: str, cents: int, note: str = "") -> int:
        if order_id in ("closed", "broken"):
            raise ToolError(f"The order is {order_id}.")
        return send({"order_id": order_id, "cents": cents})


@server.tool(name="pay.keyed")
def pay_keyed(order_id: str, ctx: Context) -> int:
    return send({"order_id": order_id}, ctx.request_context.meta["interlock/idempotency-key"])


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def total(order_id: str) -> int:
    return 100


(folder / "pid").write_text(str(os.getpid()))
if len(sys.argv) > 3:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[3]))
else:
    server.run()
