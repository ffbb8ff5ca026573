"""What an exception proves about the request that raised it. When in doubt: unknown.

A tool may have made other requests before, so none of this says that a whole call had no effect.
"""

import errno
import logging
import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args

from interlock.agents.failures import http
from interlock.agents.failures.sdk_errors import CLASSES, READERS, WRAPPERS, Kind
from interlock.errors import DefinitionError, ToolError, Unavailable

log = logging.getLogger(__name__)

Answer = Kind | int | ToolError | Unavailable | None
Classifier = TypeVar("Classifier", bound=Callable[[Any], Answer])

_classifiers: dict[type[BaseException], Callable[[Any], Answer]] = {}

# Raised while another error is handled, these are a bug in the handler and not a translation.
_BUGS = (ArithmeticError, AssertionError, AttributeError, LookupError, NameError, TypeError)
_NO_ROUTE = (errno.ENETUNREACH, errno.EHOSTUNREACH)
_MAX_DEPTH = 12


@dataclass(frozen=True)
class Failure:
    kind: Kind
    status: int | None = None
    retry_after: float | None = None
    # Set if the user's code says that the whole call changed nothing.
    refusal: ToolError | Unavailable | None = None

    @property
    def retryable(self) -> bool:
        return self.kind in ("not_sent", "transient")


_UNKNOWN = Failure("unknown")


def classify_error(error_type: type[BaseException], /) -> Callable[[Classifier], Classifier]:
    """Decorate a function that says what the errors of this class prove, for all tools.

    The function gets the error. It returns `"not_sent"`, `"rejected"`, `"transient"`, `"unknown"`
    or an HTTP status, each of which describes one request. If it returns a `ToolError` or an
    `Unavailable`, that counts as raised by the tool. If it returns `None`, Interlock classifies the
    error itself.
    """
    if not (isinstance(error_type, type) and issubclass(error_type, BaseException)):
        raise DefinitionError(
            f"classify_error takes an exception class, not {error_type!r}. "
            "Write @classify_error(TheError) above the function."
        )

    def register(function: Classifier) -> Classifier:
        _classifiers[error_type] = function
        return function

    return register


def classify(error: BaseException) -> Failure:
    try:
        return _classify(error, ())
    except Exception as problem:  # from a user's classifier, or from a property of the error
        log.warning(
            "A %s counts as unknown, because classifying it raised %s at %s:%s.",
            type(error).__name__,
            type(problem).__name__,
            *traceback.extract_tb(problem.__traceback__)[-1][:2],
        )
        return _UNKNOWN


def _classify(error: BaseException, outer: tuple[BaseException, ...]) -> Failure:
    if len(outer) > _MAX_DEPTH or any(error is each for each in outer):
        return _UNKNOWN
    if not isinstance(error, ToolError | Unavailable) and (taught := _taught(error)):
        return taught
    outer = (*outer, error)
    if isinstance(error, BaseExceptionGroup):
        return _of_all([_classify(member, outer) for member in error.exceptions])
    own = _known(error)
    if own and (own.kind != "transient" or own.status or own.refusal):
        return own
    inner = _inside(error, outer)
    # Many SDKs have one class for all that can go wrong with a connection.
    return own if own and inner.kind != "not_sent" else inner


def _inside(error: BaseException, outer: tuple[BaseException, ...]) -> Failure:
    """A wrapped refusal vouches for nothing: a retry loop or a sibling task may have acted."""
    if wrapped := _wrapped(error):
        return replace(_classify(wrapped, outer), refusal=None)
    handled = error.__context__
    if handled is None or error.__suppress_context__ or isinstance(error, _BUGS):
        return _UNKNOWN
    failure = replace(_classify(handled, outer), refusal=None)
    # The handled error may be unrelated. A needless retry is harmless, but untrue feedback is not.
    return failure if failure.retryable or _raised_by_handler(error, handled) else _UNKNOWN


def _wrapped(error: BaseException) -> BaseException | None:
    for name in _names(error):
        with suppress(AttributeError, LookupError):
            if name in WRAPPERS and isinstance(inner := WRAPPERS[name](error), BaseException):
                return inner
    return error.__cause__


def _raised_by_handler(error: BaseException, handled: BaseException) -> bool:
    raised = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return handled.__traceback__ is not None and raised[-1:] == [handled.__traceback__.tb_frame]


def _of_all(failures: list[Failure]) -> Failure:
    kinds = {failure.kind for failure in failures}
    if len(kinds) > 1 and not all(failure.retryable for failure in failures):
        return _UNKNOWN
    statuses = {failure.status for failure in failures}
    return Failure(
        kinds.pop() if len(kinds) == 1 else "transient",
        statuses.pop() if len(statuses) == 1 else None,
        max((each.retry_after for each in failures if each.retry_after is not None), default=None),
    )


def _taught(error: BaseException) -> Failure | None:
    answers = (_classifiers[cls](error) for cls in type(error).__mro__ if cls in _classifiers)
    answer = next((answer for answer in answers if answer is not None), None)
    if answer is None:
        return None
    if isinstance(answer, ToolError | Unavailable):
        return _known(answer)
    response = http.response_of(error)
    if answer in get_args(Kind):
        kind, status = answer, http.status_of(response)
    elif isinstance(answer, int) and 100 <= answer < 600:
        kind, status = _of_status(answer, response), answer
    else:
        log.warning(
            "A %s counts as unknown, because its classifier returned %.40r, which is not a valid "
            "answer. Return one of %s, an HTTP status, a ToolError, an Unavailable or None.",
            type(error).__name__,
            answer if isinstance(answer, str | int) else type(answer),
            get_args(Kind),
        )
        return _UNKNOWN
    return Failure(kind, status, _wait(error, response))  # type: ignore[arg-type]


def _known(error: BaseException) -> Failure | None:
    if isinstance(error, ToolError):
        return Failure("rejected", http.status_of(error), refusal=error)
    if isinstance(error, Unavailable):
        return Failure("transient", http.status_of(error), seconds(error.retry_after), error)
    kind, response = _read(error)
    if status := http.status_of(response):
        kind = kind or _of_status(status, response)
    kind = kind or next((CLASSES[name] for name in _names(error) if name in CLASSES), None)
    if kind is None and isinstance(error, OSError) and error.errno in _NO_ROUTE:
        kind = "not_sent"
    return Failure(kind, status, _wait(error, response)) if kind else None


def _read(error: BaseException) -> tuple[Kind | None, Any]:
    for name in _names(error):
        if name in READERS:
            with suppress(AttributeError, LookupError):  # one made by hand may lack its details
                return READERS[name](error)
    return None, http.response_of(error)


def _of_status(status: int, response: Any) -> Kind:
    advice = http.header(response, "stripe-should-retry") or http.header(response, "x-should-retry")
    # A rate limit passes, whatever the server advises its own SDK's quick retries.
    if status == 429 or (advice == "true" and status >= 400):
        return "transient"
    if http.is_transient(status):
        return "unknown" if advice == "false" else "transient"
    return "rejected" if status >= 400 and status not in (401, 403) else "unknown"


def _names(error: BaseException) -> Iterator[str]:
    return (f"{cls.__module__.partition('.')[0]}.{cls.__name__}" for cls in type(error).__mro__)


def _wait(error: BaseException, response: Any) -> float | None:
    asked = http.retry_after(response)
    return seconds(getattr(error, "retry_after", None)) if asked is None else asked


def seconds(value: object) -> float | None:
    # Often passed on straight from a header, as text.
    try:
        number = float(str(value))
    except ValueError:
        return None
    return None if number < 0 or math.isnan(number) else number
