"""What the commands have in common."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from interlock.core.errors import Refused

if TYPE_CHECKING:
    from interlock.client import Client

T = TypeVar("T")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]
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


def read_json(text: str, what: str, hint: str = "") -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refused(f"{what} is not valid JSON: {error}. {hint}".strip()) from None
