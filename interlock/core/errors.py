"""The errors that callers catch, and those that tools raise."""

from datetime import timedelta


class ToolError(Exception):
    """Raised by a tool: it certainly changed nothing, and the model is shown the message."""


class Unavailable(Exception):
    """Raised by a tool: it certainly changed nothing, and is worth trying again later."""

    def __init__(self, message: str = "", *, retry_after: float | timedelta | None = None) -> None:
        super().__init__(message)
        self.retry_after = (
            retry_after.total_seconds() if isinstance(retry_after, timedelta) else retry_after
        )


class InterlockError(Exception):
    """The base of Interlock's own errors. The message names the cause and the fix."""


class DefinitionError(InterlockError):
    """An agent, tool or hook is declared wrongly."""


class MissingExtra(InterlockError, ImportError):
    def __init__(self, what: str, extra: str) -> None:
        super().__init__(f"{what} needs an extra: pip install 'interlock[{extra}]'")


class Unreachable(InterlockError):
    """Postgres or Temporal cannot be reached."""


class Refused(InterlockError):
    """The request was understood and not carried out. Nothing changed."""


class TooNew(InterlockError):
    def __init__(self, run_id: str) -> None:
        super().__init__(f"A newer Interlock wrote the run {run_id}. Upgrade this one.")


class Invalid(Refused):
    """The request is wrong in itself, whatever the state of the run."""


class NotFound(Refused):
    """What the request names does not exist."""


class NoSuchRun(NotFound):
    def __init__(self, run_id: str) -> None:
        super().__init__(f"There is no run {run_id!r} in the journal. See `interlock runs list`.")


class IdInUse(Refused):
    """The id belongs to another run or message."""


class RunFailed(InterlockError):
    """The run ended without an output. `type` says how."""

    def __init__(self, run_id: str, type: str, message: str) -> None:
        super().__init__(f"Run {run_id} ended with {type}: {message}")
        self.run_id = run_id
        self.type = type


class RunParked(InterlockError):
    """The run waits for an operator. It has not failed: do not start it again under a new id."""

    def __init__(self, run_id: str, reason: str) -> None:
        super().__init__(
            f"Run {run_id} is parked as {reason}. See why with: interlock dlq show {run_id}"
        )
        self.run_id = run_id
        self.reason = reason
