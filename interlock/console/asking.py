"""What the routes have in common: who asks, what they may see, and pages."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, HTTPException, Query, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from interlock.client import Client, Need, RunInfo
from interlock.console.tokens import Caller, Role
from interlock.errors import NoSuchRun
from interlock.text import clean, loads

T = TypeVar("T")

# In the query, since browsers and proxies rewrite a path that holds `/`, `.` or `..`.
RunId = Annotated[str, Query(min_length=1, max_length=1000, description="The run's id.")]
Filter = Annotated[
    str | None, Query(max_length=1000, description="Include only those with this value.")
]
After = Annotated[str | None, Query(max_length=1000, description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500, description="The most items to return.")]
Full = Annotated[bool, Query(description="Do not cut long values.")]
Wait = Annotated[
    float, Query(ge=0, le=20, description="How many seconds to wait while the outcome is `moving`.")
]
Why = Annotated[str, Field(max_length=2000, description="Your reason, for the audit trail.")]

# Only for the OpenAPI description: the gate has checked the token, before it read the body.
_BEARER = HTTPBearer(auto_error=False, scheme_name="token")


class _ExactRequest(Request):
    async def json(self) -> Any:
        return loads((await self.body()).decode("utf-8-sig"))


class ExactRoute(APIRoute):
    """Keeps every digit of the numbers in a body."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def exactly(request: Request) -> Response:
            return await handle(_ExactRequest(request.scope, request.receive))

        return exactly


class Body(BaseModel):
    """Unknown fields are refused, so nobody can believe that `principal` or `by` was heeded."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Done(BaseModel):
    run_id: str
    action: str
    needs: list[Need] = Field(
        default=[],
        description="What the call still waits for, after a vote that is not enough.",
        exclude_if=lambda needs: not needs,
    )


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="Give it as `after` for the next page. Null on the last.")


def page(found: Sequence[T], limit: int, key: Callable[[T], object]) -> Page[T]:
    """`found` was asked for with one more than `limit`."""
    more = len(found) > limit
    return Page(items=list(found[:limit]), next=str(key(found[limit - 1])) if more else None)


@dataclass(frozen=True)
class Asker:
    """A caller, and the client through which it acts."""

    client: Client
    caller: Caller

    def tenant(self, wanted: str | None = None) -> str | None:
        """The tenant to filter by. None is all of them."""
        if self.caller.tenant is None:
            return wanted
        if wanted not in (None, self.caller.tenant):
            raise HTTPException(404, "This token has no such tenant. Leave `tenant` out.")
        return self.caller.tenant

    async def run(self, run_id: str) -> RunInfo:
        """Another tenant's run is exactly as absent as one that never was."""
        run = await self.client.show(run_id)
        if self.caller.tenant not in (None, run.principal.tenant):
            raise NoSuchRun(run_id)
        if run.output and not self.caller.is_user_of(run.principal):
            run = await self.client.show(run_id, masked=True)
        return run.model_copy(update={"output": clean(run.output)})


def check_role(request: Request, roles: Sequence[Role]) -> Caller:
    caller: Caller = request.state.caller
    if not set(roles) & set(caller.roles):
        raise HTTPException(
            403,
            f"This needs a token with the role {' or '.join(roles)}. "
            f"That of {caller.name} has: {', '.join(caller.roles)}.",
        )
    return caller


def needs(*roles: Role) -> Any:
    """A route's way to the client, for callers with any of these roles."""

    async def asker(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Asker:
        return Asker(request.app.state.client, check_role(request, roles))

    return Security(asker, scopes=list(roles))


# Not a token that only delivers, which may be in the hands of another company.
Anyone = Annotated[Asker, needs(Role.VIEW, Role.START, Role.APPROVE, Role.OPERATE)]
Viewer = Annotated[Asker, needs(Role.VIEW)]
Starter = Annotated[Asker, needs(Role.START)]
StarterOrOperator = Annotated[Asker, needs(Role.START, Role.OPERATE)]
Approver = Annotated[Asker, needs(Role.APPROVE)]
Operator = Annotated[Asker, needs(Role.OPERATE)]
Deliverer = Annotated[Asker, needs(Role.DELIVER)]
GatewayCaller = Annotated[Asker, needs(Role.CALL, Role.START)]
