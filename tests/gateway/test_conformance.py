"""MCP's conformance suite, against /mcp/GATEWAY."""

import asyncio
import io
import json
import re
import shutil
import sys
import threading
import wave
from base64 import b64decode
from subprocess import PIPE, STDOUT
from urllib.parse import quote

import pytest
from mcp import Client

from interlock import Attachment, MCPServer, ToolError, tool
from tests.support.api import served
from tests.support.processes import ROOT

SUITE = ROOT / ".venv/node/node_modules/@modelcontextprotocol/conformance/dist/index.js"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (SUITE.exists() and shutil.which("node")),
        reason="needs the npm packages that .ci/run installs",
    ),
]

# Each scenario that is run, with the checks of it that only warn.
APPLY = {
    "server-initialize": [],
    "ping": [],
    "tools-list": [],
    "tools-call-simple-text": [],
    "tools-call-image": [],
    "tools-call-audio": [],
    "tools-call-embedded-resource": [],
    "tools-call-mixed-content": [],
    "tools-call-error": [],
    "tools-call-with-progress": [],
    "json-schema-2020-12": [],
    "dns-rebinding-protection": [],
    # The server keeps no state, so it gives no session id and no stream can be resumed. These two
    # therefore only warn, and the first stops before it has opened its streams.
    "server-sse-multiple-streams": ["server-sse-multiple-streams-session"],
    "server-sse-polling": [
        "server-sse-polling-session",
        "server-sse-priming-event",
        "server-sse-retry-field",
    ],
}
_NO_LOGGING = "The server does not declare logging."
_NO_RESOURCES = "The server does not declare resources."
_NO_PROMPTS = "The server does not declare prompts."
_NO_ELICITATION = "A gateway's tool runs on a worker, and cannot ask the client's user."
DO_NOT_APPLY = {
    "logging-set-level": _NO_LOGGING,
    "tools-call-with-logging": _NO_LOGGING,
    "completion-complete": "The server does not declare completions.",
    "tools-call-sampling": "A gateway's tool runs on a worker, and cannot ask the client's model.",
    "tools-call-elicitation": _NO_ELICITATION,
    "elicitation-sep1034-defaults": _NO_ELICITATION,
    "elicitation-sep1330-enums": _NO_ELICITATION,
    "resources-list": _NO_RESOURCES,
    "resources-read-text": _NO_RESOURCES,
    "resources-read-binary": _NO_RESOURCES,
    "resources-templates-read": _NO_RESOURCES,
    "resources-subscribe": _NO_RESOURCES,
    "resources-unsubscribe": _NO_RESOURCES,
    "prompts-list": _NO_PROMPTS,
    "prompts-get-simple": _NO_PROMPTS,
    "prompts-get-with-args": _NO_PROMPTS,
    "prompts-get-embedded-resource": _NO_PROMPTS,
    "prompts-get-with-image": _NO_PROMPTS,
}


def script(source):
    return f"data:text/javascript,{quote(source)}"


# The suite imports `globSync`, which Node 20 lacks. Only its command `tier-check` calls that.
_FS = script("export * from 'node:fs'; export const globSync = undefined")
_HOOK = script(
    "export const resolve = (name, from, next) =>"
    f"next(name === 'fs' && from.parentURL.endsWith('conformance/dist/index.js') ? '{_FS}' : name)"
)
_ON_NODE_20 = script(f"import {{ register }} from 'node:module'; register('{_HOOK}')")

# A function's schema has no `$schema`, so the tool that must keep one is another server's.
UPSTREAM = """
import asyncio

import mcp_types as types
from mcp.server import Server
from mcp.server.stdio import stdio_server

TEXT = {"type": "string"}
TOOL = types.Tool(
    name="json_schema_2020_12_tool",
    description="Tool with JSON Schema 2020-12 features",
    input_schema={
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "$defs": {"address": {"type": "object", "properties": {"street": TEXT, "city": TEXT}}},
        "properties": {"name": TEXT, "address": {"$ref": "#/$defs/address"}},
        "additionalProperties": False,
    },
)

async def list_tools(*_):
    return types.ListToolsResult(tools=[TOOL])

async def main():
    server = Server("upstream", on_list_tools=list_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""
PIXEL = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


def tools():
    read = tool(effect="read")

    @read
    def test_simple_text() -> str:
        """Return text."""
        return "This is a simple text response for testing."

    @read
    def test_image_content() -> Attachment:
        """Return an image."""
        return Attachment(PIXEL, "image/png", "pixel.png")

    @read
    def test_audio_content() -> Attachment:
        """Return a sound."""
        with wave.open(file := io.BytesIO(), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(16))
        return Attachment(file.getvalue(), "audio/wav", "silence.wav")

    @read
    def test_embedded_resource() -> Attachment:
        """Return a file."""
        return Attachment(b"This is an embedded resource content.", "text/plain", "note.txt")

    @read
    def test_multiple_content_types() -> tuple[str, Attachment, Attachment]:
        """Return text, an image and a file."""
        data = Attachment(b'{"test":"data","value":123}', "application/json", "data.json")
        return "Multiple content types test:", test_image_content(), data

    @read
    def test_error_handling() -> str:
        """Fail."""
        raise ToolError("This tool intentionally returns an error for testing")

    @read
    async def test_tool_with_progress() -> str:
        """Take some time."""
        await asyncio.sleep(5)  # the gateway reports once a second, and the suite wants three
        return "Done."

    @read
    def test_reconnection() -> str:
        """Return text. A gateway's tool cannot close its caller's stream."""
        return "Done."

    return [
        test_simple_text,
        test_image_content,
        test_audio_content,
        test_embedded_resource,
        test_multiple_content_types,
        test_error_handling,
        test_tool_with_progress,
        test_reconnection,
        MCPServer.stdio(sys.executable, "-c", UPSTREAM).tool("json_schema_2020_12_tool"),
    ]


async def conformance(*arguments):
    command = ["node", "--import", _ON_NODE_20, SUITE, *arguments]
    process = await asyncio.create_subprocess_exec(*command, stdout=PIPE, stderr=STDOUT)
    output, _ = await process.communicate()
    return process.returncode, output.decode()


async def test_every_scenario_of_the_suite_is_in_one_list():
    _, listing = await conformance("list", "--server")
    assert sorted(re.findall(r"^  - (\S+)", listing, re.MULTILINE)) == sorted(
        [*APPLY, *DO_NOT_APPLY]
    )


async def test_the_scenarios_pass_for_what_the_server_declares(world, desk, tmp_path):
    found = {}
    # The suite sends no token, so this server has none, as `interlock serve` on loopback.
    async with desk(*tools()), served(world.client) as api:
        url = f"{api.url}/mcp/desk"
        async with Client(url, mode="legacy") as client:
            declared = client.server_capabilities.model_dump(exclude_none=True)
        assert [name for name, options in declared.items() if options] == ["tools"]
        for scenario in APPLY:
            folder = tmp_path / scenario
            code, output = await conformance(
                "server", "--url", url, "--scenario", scenario, "--output-dir", folder
            )
            print(output)
            [file] = folder.rglob("checks.json")
            checks = json.loads(file.read_text())
            assert checks, scenario
            flawed = [x for x in checks if x["status"] not in ("SUCCESS", "INFO")]
            found[scenario] = code, [(each["id"], each["status"]) for each in flawed]
    assert found == {name: (0, [(id, "WARNING") for id in ids]) for name, ids in APPLY.items()}


async def test_one_client_can_have_several_streams_open(world, desk):
    """The suite checks this only of a server that gives session ids."""
    together = threading.Barrier(3)

    @tool(effect="read")
    def echo(number: int) -> int:
        together.wait(20)
        return number

    async with (
        desk(echo),
        served(world.client) as api,
        Client(f"{api.url}/mcp/desk", mode="legacy") as client,
    ):
        answers = await asyncio.gather(*(client.call_tool("echo", {"number": n}) for n in range(3)))
    assert [each.content[0].text for each in answers] == ["0", "1", "2"]
