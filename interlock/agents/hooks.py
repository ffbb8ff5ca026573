"""Calling users' functions: by the names they ask for, off the event loop, under a timeout."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from interlock.core.errors import DefinitionError


@dataclass(frozen=True)
class Hook:
    function: Callable[..., Any]
    wants: tuple[str, ...] | None  # None is whatever there is
    shadow: bool = False  # of a guard: recorded, not enforced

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
        return cls(function, tuple(wants))

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    async def __call__(self, values: Mapping[str, Any], timeout: float) -> Any:
        # A listed tool's optional argument may be absent.
        given = values if self.wants is None else {name: values.get(name) for name in self.wants}
        return await call(self.function, timeout, **given)


def add_guard(guards: list[Hook], function: Any, shadow: bool, hook: Callable[[Any], Hook]) -> Any:
    """The body of a `guard` decorator, which works with and without arguments."""
    if function is None:
        return lambda function: add_guard(guards, function, shadow, hook)
    guards.append(replace(hook(function), shadow=shadow))
    return function


class Overran(TimeoutError):
    """A function passed its timeout. A thread cannot be stopped, so `rest` may yet finish."""

    def __init__(self, timeout: float, rest: "asyncio.Task[Any]", running: bool) -> None:
        super().__init__(f"no answer within {timeout:g} s")
        self.rest, self.running = rest, running


async def call(function: Callable[..., Any], timeout: float, /, *args: Any, **kwargs: Any) -> Any:
    is_async = inspect.iscoroutinefunction(function)

    async def run() -> Any:
        try:
            if is_async:
                return await function(*args, **kwargs)
            value = await asyncio.wrap_future(_in_thread(lambda: function(*args, **kwargs)))
            return await value if inspect.isawaitable(value) else value
        except SystemExit as error:  # would stop the worker's event loop
            raise RuntimeError("the function called sys.exit()") from error

    task = asyncio.create_task(run())
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    try:
        await asyncio.wait([task], timeout=timeout)
    except asyncio.CancelledError:
        task.cancel()
        raise
    if not task.done():
        if is_async:
            task.cancel()
        raise Overran(timeout, task, running=not is_async)
    if task.cancelled():
        raise RuntimeError("the function raised CancelledError")
    return task.result()


def _in_thread(function: Callable[[], Any]) -> Future[Any]:
    # Not a pool: behind hung calls, a queued write would start after it was given up for lost.
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except StopIteration as error:  # an asyncio future cannot hold it
            future.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future
