"""Transactions. Each is a plain function, so none can be held across a model or tool call."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from psycopg.errors import InsufficientPrivilege, SerializationFailure, UndefinedTable
from psycopg.pq import TransactionStatus
from sqlalchemy import URL, Connection, exc, make_url
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.util import greenlet_spawn

from interlock.core.errors import InterlockError, Unreachable
from interlock.core.machine import State
from interlock.core.payloads import Cue
from interlock.journal import store
from interlock.journal.recent import Recent
from interlock.journal.run import Run

T = TypeVar("T")

# Called after a commit, with a run and its events that no worker has seen. It must not raise.
Observer = Callable[[Run, list[dict[str, Any]]], None]

# Looking at an image of up to so many seconds is like having read the run at that commit.
_FRESH = 1

CONNECT_ARGS = {
    "prepare_threshold": None,  # prepared statements are session state, which PgBouncer drops
    "connect_timeout": 4,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 20_000,
}


class Moved(Exception):
    """The run is no longer where the caller thought."""

    def __init__(self, state: State) -> None:
        self.state = state


class NoJournal(InterlockError):
    def __init__(self) -> None:
        super().__init__("This database has no journal yet. Start a worker or `interlock migrate`.")


class Journal:
    def __init__(self, database_url: str, pool_size: int = 10) -> None:
        self.observer: Observer | None = None
        self._url = parse_url(database_url)
        self._pool_size = pool_size
        self._recent = Recent()
        self._engine = create_async_engine(
            self._url,
            connect_args=CONNECT_ARGS,
            isolation_level="AUTOCOMMIT",  # most transactions are one statement, and need no BEGIN
            skip_autocommit_rollback=True,  # the pool logs an error if it is cancelled in that
            pool_size=pool_size,
            max_overflow=0,
            hide_parameters=True,
        )

    async def close(self) -> None:
        await self._engine.dispose()

    async def transact(self, work: Callable[[Connection], T], patience: float = 0) -> T:
        """Run `work` in one transaction, and again after outages for `patience` seconds.

        A connection may drop after the commit, so patient work must be safe to repeat.
        """

        def limited(db: Connection) -> T:
            with _checking():
                store.begin(db)
            value = work(db)
            db.exec_driver_sql("COMMIT")
            return value

        return await self._transact(limited, patience)

    async def _transact(self, work: Callable[[Connection], T], patience: float) -> T:
        give_up, pause, dropped = time.monotonic() + patience, 0.02, 0
        while True:
            try:
                return await self._once(work)
            except _Dropped as error:
                # After a restart of Postgres, every connection in the pool is found dead in turn.
                if (dropped := dropped + 1) <= self._pool_size:
                    continue
                if time.monotonic() >= give_up:
                    raise unreachable(self._url, error.cause) from None
            except (exc.DBAPIError, exc.TimeoutError) as error:
                if isinstance(getattr(error, "orig", None), UndefinedTable):
                    raise NoJournal from None
                if isinstance(getattr(error, "orig", None), InsufficientPrivilege):
                    raise InterlockError(
                        f"The database user {self._url.username} lacks rights. Grant it USAGE on "
                        "the schema `interlock`, and ALL on its tables and sequences."
                    ) from None
                if not _is_outage(error):
                    raise
                if time.monotonic() >= give_up:
                    raise unreachable(self._url, error) from None
            await asyncio.sleep(pause)
            pause = min(2 * pause, 1)

    async def _once(self, work: Callable[[Connection], T]) -> T:
        saved: list[Run] = []

        def connected() -> T:
            with self._engine.sync_engine.connect() as db:
                db.info.update(saved=saved, observed=self.observer is not None)
                try:
                    return work(db)
                finally:
                    _roll_back(db)

        # One greenlet for all of it: AsyncConnection would start four, and a task.
        value = await greenlet_spawn(connected)
        for run in saved:
            self._recent.keep(run)
            if self.observer and run.news:
                self.observer(run, run.news)
        return value

    async def update(self, run_id: str, work: Callable[[Run], T], patience: float = 0) -> T:
        """Run `work` on a run and save it, as if nothing else touched the run meanwhile.

        It is first tried with no lock. If that was too hopeful, it is run again under the lock.
        """

        def done(db: Connection, run: Run) -> T:
            value = work(run)
            run.save()
            if run.locked:
                db.exec_driver_sql("COMMIT")
            return value

        def hopeful(db: Connection) -> T:
            # With an image the commit is the first round trip, and may meet a dead connection.
            image = self._recent.get(run_id) if patience else None
            self._recent.forget(run_id)
            with _checking():
                run = Run.of_image(db, image) if image else Run(db, store.load(db, run_id, False))
            try:
                return done(db, run)
            except store.Stale:
                pass
            except exc.DBAPIError as error:
                if not isinstance(error.orig, SerializationFailure):  # a strict default isolation
                    raise
            except Exception:
                if run.locked:  # else it may come of a stale view
                    raise
            _roll_back(db)
            store.begin(db)
            return done(db, Run.lock(db, run_id))

        return await self._transact(hopeful, patience)

    async def at(self, run_id: str, cue: Cue, work: Callable[[Run], T], patience: float = 3) -> T:
        """Run `work` only if the run stands where the workflow thinks.

        This is what makes activities safe to run again: after a lost completion, a reset or a
        stall, the position has moved, and the workflow is handed the journal's state.
        """

        def checked(run: Run) -> T:
            if not cue.matches(run.state):
                raise Moved(run.state)
            return work(run)

        if (image := self._recent.get(run_id)) and not cue.matches(image.state):
            self._recent.forget(run_id)  # most likely, another worker has moved it
        return await self.update(run_id, checked, patience)

    async def look(self, run_id: str, cue: Cue, work: Callable[[Run], T]) -> T:
        """`at` for work that mostly just reads. Whoever acts on it must check again, with `at`."""
        if (image := self._recent.get(run_id, _FRESH)) and cue.matches(image.state):
            run = Run.of_image(None, image)
            with suppress(store.Stale):
                value = work(run)
                if not run.changed:
                    return value
        return await self.at(run_id, cue, work)


def _roll_back(db: Connection) -> None:
    driver: Any = None if db.invalidated else db.connection.driver_connection
    if driver and driver.pgconn.transaction_status != TransactionStatus.IDLE:
        db.exec_driver_sql("ROLLBACK")


class _Dropped(Exception):
    def __init__(self, cause: exc.DBAPIError) -> None:
        self.cause = cause


@contextmanager
def _checking() -> Iterator[None]:
    """A transaction's first round trip doubles as the check of its connection."""
    try:
        yield
    except exc.DBAPIError as error:
        raise _Dropped(error) if error.connection_invalidated else error from None


def _is_outage(error: exc.DBAPIError | exc.TimeoutError) -> bool:
    if isinstance(error, exc.DBAPIError) and not error.connection_invalidated:
        # Class 25 has the read-only standby that a failover can leave us talking to.
        state = getattr(error.orig, "sqlstate", None) or ""
        return isinstance(error, exc.OperationalError | exc.InterfaceError) or state[:2] == "25"
    return True


def parse_url(database_url: str) -> URL:
    try:
        url = make_url(database_url)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
    except (exc.ArgumentError, ValueError):
        pass
    raise InterlockError(
        "The database URL (INTERLOCK_DATABASE_URL) must look like "
        "postgresql://user:password@host:5432/database."
    )


def unreachable(url: URL, error: Exception) -> Unreachable:
    cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
    return Unreachable(
        f"Cannot reach the Postgres database {url.database!r} at {url.host or 'localhost'}:"
        f"{url.port or 5432}: {cause}. Start it, or correct INTERLOCK_DATABASE_URL."
    )
