"""What the commands have in common."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from interlock.client import Client

T = TypeVar("T")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]
APP = "A Python file or module, optionally with :name."
App = Annotated[str, typer.Argument(help=APP)]
By = Annotated[str | None, typer.Option(help="Who decides, for the audit. Default: your login.")]
Why = Annotated[str, typer.Option(help="Why, for the audit.")]
TenantFilter = Annotated[str | None, typer.Option(help="Only those of this tenant.")]
AgentFilter = Annotated[str | None, typer.Option(help="Only those of this agent.")]


def with_client(work: Callable[["Client"], Awaitable[T]]) -> T:
    from interlock.client import Client

    async def run() -> T:
        async with await Client.connect() as client:
            return await work(client)

    return run_quietly(run())


def run_quietly(work: Coroutine[Any, Any, T]) -> T:
    from temporalio.runtime import Runtime, TelemetryConfig

    # Temporal's core logs to standard output, which is for the command's answer.
    quiet = Runtime(telemetry=TelemetryConfig(logging=None))
    Runtime.set_default(quiet, error_if_already_set=False)
    return asyncio.run(work)
