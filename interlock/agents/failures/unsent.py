"""Proving that a tool which could not connect had done nothing else.

The error cannot prove it: the tool, or its SDK on a redirect or a retry, may have sent a request
before. Audit events cannot either, since a pooled connection raises none. So a profile function
sees each call that the tool makes, until the first one that could have an effect. Whatever it
cannot see into, such as another thread or a native driver, counts as an effect.
"""

import asyncio
import builtins
import functools
import gc
import inspect
import io
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.machinery import EXTENSION_SUFFIXES
from types import FrameType, ModuleType
from typing import Any

from interlock.agents.failures.classification import classify
from interlock.errors import Unavailable

# Watching slows a tool down, so one that makes more calls than this is given up.
MAX_CALLS = 500_000


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Native code outside the standard library counts as an effect, but for these packages, which
# compute only, or leave their sending to Python's sockets.
_HARMLESS_PACKAGES = _words(
    "aiohttp asyncpg brotli charset_normalizer cryptography frozenlist greenlet hiredis jiter "
    "markupsafe msgpack msgspec multidict orjson propcache pydantic_core regex rpds simplejson "
    "sqlalchemy ujson wrapt yaml yarl zstandard"
)
_WRITING_MODULES = _words("_csv _ctypes _dbm _gdbm _multiprocessing _pickle _posixsubprocess mmap")
_WRITING_MODULES |= _words("_sqlite3 sqlite3 _winapi")
_HARMLESS_OS_CALLS = _words(
    "_path_normpath _path_splitroot_ex access close cpu_count fspath fstat getcwd getegid geteuid "
    "getgid getpid getuid listdir lstat read readlink scandir stat strerror sysconf uname urandom"
)
# Python functions that leave work to another thread, another task or a native driver.
_HANDOVERS = {
    "threading": _words("start notify"),  # queues and events notify
    "asyncio.locks": _words("set notify"),
    "asyncio.queues": _words("put_nowait"),
    "asyncio.selector_events": _words("write writelines sendto"),  # which may only fill a buffer
    "asyncio.sslproto": _words("write writelines"),
    "asyncio.unix_events": _words("write"),
    "anyio.streams.memory": _words("send_nowait"),
    "psycopg.connection": _words("wait"),
    "psycopg.connection_async": _words("wait"),
}
# Nothing inside these is an effect of the tool: modules, and functions of modules.
_HOUSEKEEPING = _words(
    "importlib._bootstrap logging platform warnings stripe._telemetry_id "
    "asyncio.locks:release anyio._backends._asyncio:release "
    "aiohttp.connector:_release_waiter aiohttp.connector:_resolve_host_with_throttle "
    "httpcore._synchronization:set httpcore2._synchronization:set "
    "urllib3.connectionpool:__init__ urllib3.connectionpool:_get_conn "
    "urllib3.connectionpool:_put_conn urllib3.connectionpool:_close_pool_connections"
)
# These only connect, though with a thread or a native driver.
_CONNECTING = _words(
    "asyncio.base_events:getaddrinfo psycopg.connection:connect psycopg.connection_async:connect"
)
_SCHEDULERS = _words("builtins _asyncio asyncio anyio aiohttp aiohappyeyeballs")
_SCHEDULING = _words("call_soon call_at")
_COMMONEST = frozenset({str, bytes, list, dict, set, tuple})  # passed at once, for speed

_current: ContextVar["_Watch | None"] = ContextVar("watch", default=None)


class _Watching(threading.local):
    def __init__(self) -> None:
        self.watches: set[_Watch] = set()  # several, on an event loop
        self.collecting = False


_thread = _Watching()


def _collection_starts(phase: str, _: object) -> None:
    _thread.collecting |= phase == "start"


def _collection_stops(phase: str, _: object) -> None:
    _thread.collecting &= phase == "start"


def _notice_collections() -> None:
    """The collector runs the finalizers of the whole process in whichever thread it interrupts.

    It also runs the callbacks of other libraries, so ours stand before and after theirs.
    """
    ours = [_collection_starts, _collection_stops]
    if gc.callbacks[:1] + gc.callbacks[-1:] != ours:
        gc.callbacks[:] = [ours[0], *(each for each in gc.callbacks if each not in ours), ours[1]]


def watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, raising `Unavailable` if all that it did was fail to connect."""

    @functools.wraps(function)
    def blocking(*args: Any, **kwargs: Any) -> Any:
        with _watching():
            return function(*args, **kwargs)

    @functools.wraps(function)
    async def awaiting(*args: Any, **kwargs: Any) -> Any:
        # Another loop, such as uvloop, sends from native code.
        if not isinstance(asyncio.get_running_loop(), asyncio.SelectorEventLoop):
            return await function(*args, **kwargs)
        with _watching(asyncio.current_task()):
            return await function(*args, **kwargs)

    return awaiting if inspect.iscoroutinefunction(function) else blocking


@contextmanager
def _watching(task: asyncio.Task[Any] | None = None) -> Iterator[None]:
    watch = _Watch(task)
    token = _current.set(watch)
    watch.start()
    try:
        yield
    except Exception as error:
        if watch.stop() and classify(error).kind == "not_sent" and watch.only_connected():
            message = f"Nothing was sent. {type(error).__name__}: {error}"
            raise Unavailable(message) from error
        raise
    finally:
        watch.stop()
        _current.reset(token)


def _profile(frame: FrameType, event: str, arg: Any) -> None:
    if event == "c_return" or (event == "return" and frame.f_code.co_name not in _SCHEDULING):
        return
    watch = _current.get()
    if watch and watch in _thread.watches and not _thread.collecting:
        try:
            harmless = watch.see(frame, event, arg)
        except Exception:  # it would be raised inside the tool
            harmless = False
        if not harmless:
            watch.stop()


class _Watch:
    def __init__(self, own: asyncio.Task[Any] | None) -> None:
        self._own = own
        self._calls = 0
        self._connected = False
        self._packages: set[str] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._callbacks: list[asyncio.Handle] = []

    def start(self) -> None:
        if sys.getprofile() is None:
            _thread.watches.clear()  # a profiler has been here since, and they have missed calls
        elif sys.getprofile() is not _profile:
            return
        _notice_collections()
        _thread.watches.add(self)
        sys.setprofile(_profile)

    def stop(self) -> bool:
        """Whether it has seen every call, and no effect."""
        ours = sys.getprofile() is _profile
        unbroken = ours and self in _thread.watches
        _thread.watches.discard(self)
        if ours and not _thread.watches:
            sys.setprofile(None)
        return unbroken

    def only_connected(self) -> bool:
        # `gather` raises the first error, and leaves its other tasks to send later.
        unfinished = any(not task.done() for task in self._tasks - {self._own})
        unfinished |= any(not handle.cancelled() for handle in self._callbacks)
        return self._connected and not unfinished and not self._packages & _native_packages()

    def see(self, frame: FrameType, event: str, arg: Any) -> bool:
        """False at the first call that could have an effect."""
        self._calls += 1
        if self._calls > MAX_CALLS:
            return False
        if event == "c_call":
            if type(arg.__self__) in _COMMONEST or (arg.__self__ is builtins and arg is not print):
                return True
            self._connected |= arg.__name__ in ("connect", "connect_ex", "getaddrinfo")
            return not _has_effect(arg, frame) or self._excused(frame)
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if event == "call":
            package = module.partition(".")[0]
            if package not in self._packages and not self._excused(frame):
                self._packages.add(package)
            self._connected |= name == "connect" and f"{module}:{name}" in _CONNECTING
            if name in _HANDOVERS.get(module, ()) and not _is_anyio_event(frame):
                return self._excused(frame)
        elif event == "return" and module == "asyncio.base_events":
            return self._see_scheduled(frame, arg)
        return True

    def _see_scheduled(self, frame: FrameType, handle: asyncio.Handle) -> bool:
        """Every task passes here: at its start, and whenever it is woken."""
        callback, context = frame.f_locals["callback"], frame.f_locals["context"]
        if context is not None and context.get(_current) is not self:
            return self._excused(frame)  # it runs unwatched
        owner = getattr(callback, "__self__", None)
        if isinstance(owner, asyncio.Task) and callback != owner.cancel:
            self._tasks.add(owner)
        elif not _is_library(callback):
            self._callbacks.append(handle)
        return True

    def _excused(self, innermost: FrameType) -> bool:
        frame: FrameType | None = innermost
        while frame and (module := frame.f_globals.get("__name__")) != __name__:
            function = f"{module}:{frame.f_code.co_name}"
            if function == "asyncio.events:_run":  # what started the loop is not the tool's caller
                break
            if function in _CONNECTING:
                self._connected = True
                return True
            if module in _HOUSEKEEPING or function in _HOUSEKEEPING:
                return True
            frame = frame.f_back
        return False


def _is_anyio_event(frame: FrameType) -> bool:
    """anyio sets one whenever a task ends, as while httpx connects."""
    caller = frame.f_back and frame.f_back.f_globals.get("__name__")
    return frame.f_code.co_name == "set" and caller == "anyio._backends._asyncio"


def _is_library(callback: Any) -> bool:
    """Sleeps, timeouts and a pool's upkeep schedule callbacks too."""
    function: Any = callback.func if isinstance(callback, functools.partial) else callback
    module = function.__module__ or type(function.__self__).__module__
    return module.partition(".")[0] in _SCHEDULERS


def _has_effect(builtin: Any, caller: FrameType) -> bool:
    name: str = builtin.__name__
    owner = builtin.__self__
    if isinstance(owner, socket.SocketType):
        return name.startswith("send")
    if isinstance(owner, io.IOBase):
        return _is_open_for_writing(owner)
    module: str = builtin.__module__ or _defining_class(owner, name).__module__
    package = module.partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package.lstrip("_") not in _HARMLESS_PACKAGES
    if package in ("posix", "nt") and inspect.ismodule(owner):
        return name not in _HARMLESS_OS_CALLS
    if builtin is print:  # its arguments cannot be seen, but the names of its keywords can
        return any(type(each) is tuple and "file" in each for each in caller.f_code.co_consts)
    if package in ("_ssl", "_queue", "_thread"):
        return name.startswith(("write", "send", "put", "start"))
    return package in _WRITING_MODULES


def _defining_class(owner: Any, method: str) -> type:
    classes = (*(owner.__mro__ if isinstance(owner, type) else ()), *type(owner).__mro__)
    # The last one: a Python subclass may override the method, and call it through super().
    return next(cls for cls in reversed(classes) if method in vars(cls))


def _is_open_for_writing(file: io.IOBase) -> bool:
    if file is sys.stdout or file is sys.stderr:
        return False
    file = getattr(file, "buffer", file)
    return not isinstance(file, io.BytesIO | io.StringIO) and not file.closed and file.writable()


def _native_packages() -> set[str]:
    """Calls into Cython cannot be seen, but those into the Python half of such a package can."""
    suffixes = tuple(EXTENSION_SUFFIXES)
    modules = (vars(each) for each in sys.modules.copy().values() if type(each) is ModuleType)
    names = (each["__name__"] for each in modules if str(each.get("__file__")).endswith(suffixes))
    packages = {name.partition(".")[0] for name in names} - sys.stdlib_module_names
    return ({package.lstrip("_") for package in packages} | {"ctypes"}) - _HARMLESS_PACKAGES
