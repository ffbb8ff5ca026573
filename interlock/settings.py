"""Settings from the environment, and finding the servers that they name."""

import asyncio
import os
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from interlock.errors import InterlockError, Unreachable

# Imported where they are used, so that a command which only reads the journal starts sooner.
if TYPE_CHECKING:
    from temporalio.client import Client

    from interlock.embedded import Stack

STACK_FOLDER = ".interlock"
_CONNECT_TIMEOUT = 8
_ANY_CASE = BeforeValidator(str.lower)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="INTERLOCK_", env_ignore_empty=True)

    database_url: SecretStr | None = None
    drift_hours: int | None = Field(None, ge=1, le=24 * 365)
    task_queue: str = "interlock"
    concurrency: int = Field(100, ge=1, le=10_000)
    pool_size: PositiveInt = 10
    release: str | None = None
    webhook_url: SecretStr | None = None
    webhook_secret: SecretStr | None = None
    approval_webhook_url: SecretStr | None = None
    console_url: str | None = None
    log_format: Annotated[Literal["text", "json"], _ANY_CASE] = "text"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _ANY_CASE] = "info"
    worker_listen: str | None = None


def read_settings(**given: Any) -> Settings:
    """Values that are given win over the environment."""
    for name, value in os.environ.items():
        # Not stripped in silence: Temporal's own tools would take it as part of the value.
        if name.startswith(("INTERLOCK_", "TEMPORAL_")) and value.endswith("\r"):
            raise InterlockError(
                f"{name} ends in a carriage return. Save the file that sets it with Unix line ends."
            )
        if name.startswith(("\ufeffINTERLOCK_", "\ufeffTEMPORAL_")):
            raise InterlockError(
                f"{name[1:]} comes after a byte-order mark. Save the file that sets it without one."
            )
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise InterlockError(f"INTERLOCK_{str(first['loc'][0]).upper()}: {first['msg']}.") from None


@dataclass(frozen=True)
class Servers:
    database_url: str
    embedded: "Stack | None" = None

    async def temporal(self) -> "Client":
        from temporalio.client import Client
        from temporalio.envconfig import ClientConfig

        try:
            config: Any = {} if self.embedded else ClientConfig.load_client_connect_config()
        except Exception as error:
            raise InterlockError(f"Temporal's client settings are invalid: {error}") from None
        default = self.embedded.temporal_address if self.embedded else "localhost:7233"
        address = config.setdefault("target_host", default)
        try:
            async with asyncio.timeout(_CONNECT_TIMEOUT):
                return await Client.connect(**config)
        except (RuntimeError, ValueError, TimeoutError) as error:
            raise Unreachable(
                f"Cannot reach Temporal at {address}. Start it, or correct TEMPORAL_ADDRESS. "
                f"({str(error) or 'no answer'})"
            ) from None


async def find_servers(settings: Settings, exits: AsyncExitStack) -> Servers:
    """With nothing set, join the embedded stack of the current folder, or start it."""
    if settings.database_url:
        return Servers(settings.database_url.get_secret_value())
    if os.environ.get("TEMPORAL_ADDRESS") or os.environ.get("TEMPORAL_PROFILE"):
        raise InterlockError(
            "Temporal is configured but INTERLOCK_DATABASE_URL is not. Set it too, or unset "
            "TEMPORAL_ADDRESS and TEMPORAL_PROFILE to use the embedded servers."
        )
    return await embedded_servers(exits)


async def embedded_servers(exits: AsyncExitStack, **ports: int) -> Servers:
    from interlock.embedded import Stack

    stack = Stack(Path(STACK_FOLDER), default_ports=True, ports=ports)
    exits.push_async_callback(asyncio.to_thread, stack.close)
    await asyncio.to_thread(stack.open)
    return Servers(stack.database_url, stack)
