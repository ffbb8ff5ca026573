"""Calling users' functions: by the names they ask for, off the event loop, under a timeout."""

import asyncio
import contextvars
import inspect
import math
import threading
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from interlock.agents import app_source
from interlock.errors import DefinitionError
from interlock.isolation.event_loop import EventLoop
from interlock.isolation.invocation import Invocation, Stretch
from interlock.isolation.watchdog import Watchdog

_TO_STOP = 1  # seconds for a cancelled function to end


@dataclass(frozen=True)
class Hook:
    function: Callable[..., Any]
    wants: tuple[str, ...] | None  # None is whatever there is
    shadow: bool = False  # of a guard: recorded, not enforced
    added_in: tuple[str, ...] = ()  # of a guard: the modules whose calls added it
    role: str = ""  # for messages, as in "The guard of tool `refund`"

    @classmethod
    def of(cls, function: Callable[..., Any], offered: Collection[str], role: str) -> "Hook":
        if not callable(function):
            raise DefinitionError(f"{role} must be a function, not {function!r}.")
        wants: list[str] = []
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                wants += offered
            elif name in offered and parameter.kind is not parameter.POSITIONAL_ONLY:
                wants.append(name)
            elif parameter.default is parameter.empty:
                raise DefinitionError(
                    f"{role} asks for `{name}`, which it cannot be given. "
                    f"It can take, by name: {', '.join(offered)}."
                )
        return cls(function, tuple(wants), role=role)

    @property
    def name(self) -> str:
        named = self.function.func if isinstance(self.function, partial) else self.function
        return getattr(named, "__name__", type(named).__name__)

    async def __call__(
        self, values: Mapping[str, Any], timeout: float, strict: bool = False
    ) -> Any:
        # A listed tool's optional argument may be absent.
        given = values if self.wants is None else {name: values.get(name) for name in self.wants}
        name = self.role or f"The function `{self.name}`"
        return await invoke(partial(self.function, **given), timeout, name, strict=strict)


def add_guard(guards: list[Hook], function: Any, shadow: bool, hook: Callable[[Any], Hook]) -> Any:
    """The body of a `guard` decorator, which works with and without arguments."""
    if function is None:
        return lambda function: add_guard(guards, function, shadow, hook)
    guards.append(replace(hook(function), shadow=shadow, added_in=(*app_source.callers(),)))
    return function


class Overran(TimeoutError):
    """A function passed its timeout. A thread cannot be stopped, so `rest` may yet finish."""

    def __init__(self, timeout: float, invocation: Invocation) -> None:
        where = invocation.blocked_at
        cause = f", and it blocked the event loop at {where}" if where else ""
        super().__init__(f"no answer within {timeout:g} s{cause}")
        self.rest, self.running = invocation.outcome, not invocation.outcome.done()


class Froze(Exception):
    """A function stopped its whole process for so long that other runs' calls were lost."""

    def __init__(self, invocation: Invocation) -> None:
        super().__init__(
            f"{invocation.name} held Python's interpreter lock for {invocation.froze:.0f} s, which "
            "froze the whole worker. Limit that work, or move it to a subprocess."
        )
        self.outcome = invocation.outcome


async def call(function: Callable[..., Any], timeout: float, /, *args: Any, **kwargs: Any) -> Any:
    name = f"The function `{getattr(function, '__qualname__', type(function).__name__)}`"
    return await invoke(partial(function, *args, **kwargs), timeout, name)


async def invoke(
    function: Callable[[], Any],
    timeout: float,
    name: str,
    *,
    on: EventLoop | None = None,
    strict: bool = False,
) -> Any:
    """Run a function in a thread or, if it is async, on the app's event loop.

    Whatever it raises comes back as an `Exception`. Time in which something else kept it from
    running does not count towards its timeout, unless that is `strict`.
    """
    watchdog = Watchdog.current()
    loop, invocation = on or watchdog.app, Invocation(name, watchdog.process)
    began, lost = time.monotonic(), {each: each.clock.lost for each in (loop, watchdog.worker)}

    def time_left() -> float:
        where = loop if invocation.awaits else watchdog.worker
        stretch = where.running
        blocking = stretch.seconds if stretch and stretch.invocation is invocation else 0
        held_up = max(where.clock.lost - lost[where] - invocation.blocked - blocking, 0)
        return timeout - (time.monotonic() - began) + (0 if strict else held_up)

    if inspect.iscoroutinefunction(function):
        loop.start(invocation, partial(_awaited, function))
    else:
        _in_thread(invocation, function, loop)
    try:
        await _wait(invocation, loop, time_left)
    finally:
        invocation.may_block_for = min(invocation.may_block_for, timeout)  # in tasks that it left
    if not invocation.outcome.done():
        _cancel(invocation, loop)
        if invocation.awaits:
            await asyncio.wait([invocation.outcome], timeout=_TO_STOP)
        raise Overran(timeout, invocation)
    if invocation.froze:
        raise Froze(invocation)
    return invocation.outcome.result()


async def _wait(invocation: Invocation, loop: EventLoop, time_left: Callable[[], float]) -> None:
    """A cancel is passed on to an async function, which then ends in its own way."""
    while not invocation.outcome.done() and (left := time_left()) > 0:
        try:
            wait = None if left == math.inf else max(left, 0.01)
            await asyncio.wait([invocation.outcome], timeout=wait)
        except asyncio.CancelledError:
            again = invocation.cancelled
            _cancel(invocation, loop)
            if again or not invocation.awaits:
                raise


def _cancel(invocation: Invocation, loop: EventLoop) -> None:
    invocation.may_block_for = _TO_STOP / 2
    loop.cancel(invocation)


async def _awaited(function: Callable[[], Awaitable[Any]]) -> Any:
    return await function()  # a traceback is shown from its last frame in this file


def _in_thread(invocation: Invocation, function: Callable[[], Any], loop: EventLoop) -> None:
    def run() -> None:
        stretch = Stretch(invocation)
        try:
            try:
                value = function()
            finally:
                stretch.end()
        except BaseException as error:
            invocation.finish(error=error)
        else:
            if inspect.isawaitable(value):
                loop.start(invocation, partial(_awaited, lambda: value))
            else:
                invocation.finish(value)

    # Not a pool: behind hung calls, a queued write would start after it was given up for lost.
    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
