"""Calling a gateway's tools, over the API and over MCP."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Request
from pydantic import BaseModel, Field
from starlette.types import Receive, Scope, Send

from interlock.client import Answer, GatewayTool
from interlock.console.asking import Body, ExactRoute, GatewayCaller, Starter, check_role
from interlock.console.problems import RequestIdInUse
from interlock.console.sending import Key
from interlock.console.tokens import Role
from interlock.contracts.gateway import MAX_HTTP_WAIT
from interlock.contracts.payloads import NAME, Label
from interlock.errors import IdInUse, Invalid, MissingExtra

router = APIRouter(tags=["gateways"], route_class=ExactRoute)

Name = Annotated[str, Path(pattern=f"^{NAME.pattern}$", description="The gateway's name.")]
_SESSION = "The conversation or task. With none, the principal's calls share one session."


class NewCall(Body):
    tool: str
    arguments: dict[str, Any] | str = Field(
        {}, description="The tool's arguments, or their JSON as a model wrote it."
    )
    session: Label | None = Field(None, description=_SESSION)
    request_id: Label | None = Field(
        None, description="If it is used again in the session, the answer is the first call's."
    )
    wait: float = Field(
        30, ge=0, le=MAX_HTTP_WAIT, description="How many seconds to wait for a call that goes on."
    )


class UserMessage(Body):
    text: str
    session: Label | None = Field(None, description=_SESSION)
    id: Label | None = Field(None, description="A message with the same id is added only once.")


class Added(BaseModel):
    session: str | None


@router.get("/gateways/{gateway}/tools")
async def list_gateway_tools(asker: GatewayCaller, gateway: Name) -> list[GatewayTool]:
    """List the tools of a gateway that the token's scopes allow."""
    return await asker.client.tools(gateway, principal=asker.caller.principal)


@router.post("/gateways/{gateway}/calls")
async def call_gateway(
    asker: GatewayCaller, gateway: Name, body: NewCall, key: Key = None
) -> Answer:
    """Call a tool as the token's principal.

    The HTTP status is 200 whatever has become of the call, so read the answer's `status`. The
    header `Idempotency-Key` is another way to give `request_id`.
    """
    if key is not None and body.request_id not in (None, key):
        raise Invalid("Idempotency-Key and request_id differ. Give only one of them.")
    try:
        return await asker.client.call(
            gateway,
            body.tool,
            body.arguments,
            session=body.session,
            request_id=body.request_id or key,
            principal=asker.caller.principal,
            wait=body.wait,
        )
    except IdInUse as error:
        raise RequestIdInUse(str(error)) from None


@router.post("/gateways/{gateway}/messages")
async def add_gateway_message(asker: Starter, gateway: Name, body: UserMessage) -> Added:
    """Tell a session what its user has said, so that it can ground values.

    The role `call` is not enough, so that a token which a model may get hold of cannot do this.
    """
    try:
        await asker.client.add_message(
            gateway, body.text, session=body.session, id=body.id, principal=asker.caller.principal
        )
    except IdInUse as error:
        raise RequestIdInUse(str(error)) from None
    return Added(session=body.session)


class Mcp:
    """/mcp/GATEWAY. Each request gets a server of its own, for its token's principal."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        caller = check_role(request, (Role.CALL, Role.START))
        try:
            from interlock.adapters.mcp import server_for
        except MissingExtra as missing:
            raise HTTPException(501, str(missing)) from None
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        session = request.query_params.get("session") or request.headers.get("interlock-session")
        gateway, client = request.path_params["gateway"], request.app.state.client
        server = server_for(client, gateway, caller.principal, session)
        manager = StreamableHTTPSessionManager(server, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)
