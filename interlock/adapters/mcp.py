"""A gateway as an MCP server, for one principal. It keeps no state, so it can be killed."""

import asyncio
import logging
from base64 import b64encode
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from typing import Any

from interlock.client import Client
from interlock.contracts.attachments import Attachment, references
from interlock.contracts.gateway import MAX_HTTP_WAIT, Answer, GatewayTool, unanswered
from interlock.contracts.payloads import Principal
from interlock.errors import InterlockError, MissingExtra, Refused

try:
    import mcp_types as types
    from mcp import MCPError
    from mcp.server import Server, ServerRequestContext
except ModuleNotFoundError:
    raise MissingExtra("Serving MCP", "mcp") from None

# In a request's _meta, which a host writes and a model cannot.
SESSION = "interlock/session"
REQUEST_ID = "interlock/idempotency-key"
_PROGRESS_EVERY = 1  # second
_INSTRUCTIONS = (
    "A result with the status `waiting` or `unknown` is not a failure. Do not work around it. To "
    "learn the outcome, make exactly the same call later."
)
# The tool's own result is only a part, because `waiting` and `unknown` must conform too.
_OUTPUT = Answer.model_json_schema()

log = logging.getLogger("interlock")


def server_for(
    client: Client,
    gateway: str,
    principal: Principal,
    session: str | None = None,
    wait: float = MAX_HTTP_WAIT,
) -> Server[Any]:
    async def list_tools(_: ServerRequestContext[Any], __: Any) -> types.ListToolsResult:
        try:
            offered = await client.tools(gateway, principal=principal)
        except Refused as refusal:
            raise MCPError(types.INVALID_REQUEST, refusal.without_hint) from None
        except InterlockError as error:
            log.warning("%s", error)  # its words name hosts, which are not a caller's business
            unready = "Interlock's database is down or not set up. The server's log says which."
            raise MCPError(types.INTERNAL_ERROR, unready) from None
        return types.ListToolsResult(tools=[*map(_listed, offered)])

    async def call_tool(
        ctx: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        meta: dict[str, Any] = dict(ctx.meta or {})
        progress = asyncio.create_task(_report_progress(ctx))
        try:
            answer = await client.call(
                gateway,
                asked.name,
                asked.arguments,
                session=meta.get(SESSION, session),
                request_id=meta.get(REQUEST_ID),
                principal=principal,
                wait=wait,
            )
        except Refused as refusal:
            raise MCPError(types.INVALID_PARAMS, refusal.without_hint) from None
        except InterlockError as error:
            log.warning("%s", error)
            answer = unanswered()
        finally:
            progress.cancel()
        if answer.feedback and answer.feedback.error == "unknown_tool":
            raise MCPError(types.INVALID_PARAMS, answer.feedback.message)
        return types.CallToolResult(
            content=[types.TextContent(text=answer.text), *await _files(client, answer)],
            structured_content=answer.model_dump(mode="json"),
            is_error=answer.status == "refused",
        )

    return Server(
        gateway,
        version=version("interlock"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda _: None,  # or each call would list the tools first
    )


def _listed(tool: GatewayTool) -> types.Tool:
    reads = tool.effect == "read"
    once = not tool.repeatable and (tool.effect != "write" or bool(tool.once_per))
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.parameters,
        output_schema=_OUTPUT,
        annotations=types.ToolAnnotations(
            read_only_hint=reads, destructive_hint=not reads, idempotent_hint=once
        ),
    )


async def _report_progress(ctx: ServerRequestContext[Any]) -> None:
    with suppress(Exception):  # its client has gone, and the call goes on
        for seconds in count(_PROGRESS_EVERY, _PROGRESS_EVERY):
            await asyncio.sleep(_PROGRESS_EVERY)
            await ctx.session.report_progress(seconds, message="The call has not finished yet.")


async def _files(client: Client, answer: Answer) -> list[types.ContentBlock]:
    blocks = []
    for info in dict.fromkeys(references(answer.result)):
        with suppress(InterlockError):  # the text still names it
            blocks.append(_block(await client.attachments.get(answer.run_id or "", info.digest)))
    return blocks


def _block(file: Attachment) -> types.ContentBlock:
    data, kind = b64encode(file.data).decode(), file.media_type
    if kind.startswith("image/"):
        return types.ImageContent(data=data, mime_type=kind)
    if kind.startswith("audio/"):
        return types.AudioContent(data=data, mime_type=kind)
    uri = f"interlock:attachment/{file.info.digest}"
    if file.info.is_text:
        text = file.data.decode(errors="replace")
        return types.EmbeddedResource(
            resource=types.TextResourceContents(uri=uri, mime_type=kind, text=text)
        )
    return types.EmbeddedResource(
        resource=types.BlobResourceContents(uri=uri, mime_type=kind, blob=data)
    )
