"""The errors that callers catch, and those that tools raise."""

from datetime import timedelta


class ToolError(Exception):
    """Raise this from a tool that has certainly changed nothing. The model is shown the message."""

    status: int  # only if `check_response` raised it


class Abandon(ToolError):
    """Raise this from a tool that has certainly changed nothing, to fail the run with a message."""


class Unavailable(Exception):
    """Raise this from a tool that has certainly changed nothing, to have it tried again later.

    `retry_after` is the least time to wait before the next attempt.
    """

    status: int  # only if `check_response` raised it

    def __init__(self, message: str = "", *, retry_after: float | timedelta | None = None) -> None:
        super().__init__(message)
        self.retry_after = (
            retry_after.total_seconds() if isinstance(retry_after, timedelta) else retry_after
        )


class NeedsAuthorization(Unavailable):
    """Raise this to make a call wait until the run's user has signed in at `url`.

    It is for an agent's `credentials` function, or for a tool that has certainly changed nothing.
    """

    def __init__(self, url: str) -> None:
        # It becomes a link on the user's page, where another scheme could run code.
        web = isinstance(url, str) and url.startswith(("https://", "http://"))
        if not (web and url.isprintable() and len(url) <= 8000):
            raise ValueError("NeedsAuthorization takes an http(s) URL of up to 8,000 characters.")
        super().__init__("The user must sign in.")
        self.url = url


class InterlockError(Exception):
    """The base of Interlock's own errors. The message names the cause and the fix.

    A `hint` names a command or an option. It ends the message, but the HTTP API leaves it out.
    """

    def __init__(self, *args: object, hint: str = "") -> None:
        super().__init__(*args)
        self.hint = hint

    def __str__(self) -> str:
        return f"{super().__str__()} {self.hint}" if self.hint else super().__str__()

    @property
    def without_hint(self) -> str:
        """The message without its hint."""
        return super().__str__()


class DefinitionError(InterlockError):
    """An agent, a tool or a hook is defined wrongly. It is raised as your app is imported."""


class MissingExtra(InterlockError, ImportError):
    def __init__(self, what: str, extra: str) -> None:
        super().__init__(f"{what} needs an extra: pip install 'interlock[{extra}]'")


class Unreachable(InterlockError):
    """Postgres or Temporal cannot be reached."""


class Refused(InterlockError):
    """The request was understood and not carried out. Nothing changed."""


class TooNew(InterlockError):
    def __init__(self, run_id: str) -> None:
        super().__init__(
            f"A newer version of Interlock wrote the run {run_id}. Upgrade this installation."
        )


class Invalid(Refused):
    """The request is wrong in itself, whatever the state of the run."""


class NotFound(Refused):
    """What the request names does not exist."""


class NoSuchRun(NotFound):
    def __init__(self, run_id: str) -> None:
        hint = "See `interlock runs list`."
        super().__init__(f"There is no run {run_id!r} in the journal.", hint=hint)


class IdInUse(Refused):
    """The id belongs to another run or message."""


class RunFailed(InterlockError):
    """The run ended without an output.

    Attributes:
        run_id: The run's id.
        type: How it ended, such as `Cancelled`. docs/reference/temporal.md lists the types.
        message: Why it ended so.
    """

    def __init__(self, run_id: str, type: str, message: str, *, hint: str = "") -> None:
        super().__init__(f"Run {run_id} ended with {type}: {message}", hint=hint)
        self.run_id = run_id
        self.type = type
        self.message = message


class RunParked(InterlockError):
    """The run waits for an operator. It has not failed, so do not start it again under a new id.

    Attributes:
        run_id: The id of the run that is parked.
        reason: Why it is parked, such as `outcome_unknown`.
    """

    def __init__(self, run_id: str, reason: str) -> None:
        super().__init__(
            f"Run {run_id} is parked as {reason}. See why with: interlock dlq show {run_id}"
        )
        self.run_id = run_id
        self.reason = reason
