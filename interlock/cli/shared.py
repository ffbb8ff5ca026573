"""What the commands have in common."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from interlock.client import Client
    from interlock.journal.tables import Connection

T = TypeVar("T")

Json = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]
APP = "The Python file or module that defines your agents, optionally followed by :name."
App = Annotated[str, typer.Argument(help=APP)]
By = Annotated[
    str | None,
    typer.Option(help="Who decides, for the audit trail. The default is your login name."),
]
Why = Annotated[str, typer.Option(help="Your reason, for the audit trail.")]
Undo = Annotated[bool, typer.Option("--undo", help="Undo the run's writes once it has ended.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Check and record the run's writes, but send none.")
]
Variant = Annotated[str | None, typer.Option(help="Use this variant of the agent, or `default`.")]
Full = Annotated[bool, typer.Option("--full", help="Print long values without cutting them.")]
Scopes = Annotated[list[str] | None, typer.Option(help="A scope that the principal has.")]
PrincipalId = Annotated[
    str, typer.Option(help="The id of the principal, on whose behalf the run acts.")
]
Tenant = Annotated[str, typer.Option(help="The principal's tenant.")]
TenantFilter = Annotated[str | None, typer.Option(help="Include only this tenant.")]
ToolFilter = Annotated[str | None, typer.Option(help="Include only this tool.")]
AgentFilter = Annotated[str | None, typer.Option(help="Include only this agent.")]


def with_client(work: Callable[["Client"], Awaitable[T]]) -> T:
    from interlock.client import Client

    async def run() -> T:
        async with await Client.connect() as client:
            return await work(client)

    return run_quietly(run())


def from_journal(query: Callable[["Connection"], T]) -> T:
    """For a command that needs no Temporal, whose SDK takes longer to import than all the rest."""
    from interlock.journal.database import Journal
    from interlock.settings import find_servers, read_settings

    async def run() -> T:
        async with AsyncExitStack() as exits:
            journal = Journal((await find_servers(read_settings(), exits)).database_url)
            exits.push_async_callback(journal.close)
            return await journal.transact(query)

    return asyncio.run(run())


def run_quietly(work: Coroutine[Any, Any, T]) -> T:
    from temporalio.runtime import Runtime, TelemetryConfig

    # Temporal's core logs to standard output, which is for the command's answer.
    quiet = Runtime(telemetry=TelemetryConfig(logging=None))
    Runtime.set_default(quiet, error_if_already_set=False)
    return asyncio.run(work)
