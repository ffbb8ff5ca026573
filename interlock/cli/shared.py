"""What the commands have in common."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Coroutine
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from interlock.core.errors import Refused

if TYPE_CHECKING:
    from interlock.client import Client

T = TypeVar("T")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]
APP = "A Python file or module, optionally with :name."
App = Annotated[str, typer.Argument(help=APP)]
By = Annotated[str | None, typer.Option(help="Who decides, for the audit. Default: your login.")]
Why = Annotated[str, typer.Option(help="Why, for the audit.")]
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


def read_period(text: str, what: str) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
    found = re.fullmatch(r"([0-9]{1,5})([smhd])", text.strip())
    if not found:
        raise Refused(f"{what} is a number of up to five digits and s, m, h or d, such as 90d.")
    return timedelta(**{units[found[2]]: int(found[1])})
