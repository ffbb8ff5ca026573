"""Transactions. Each is a plain function, so none can be held across a model or tool call."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from psycopg.errors import (
    InsufficientPrivilege,
    ReadOnlySqlTransaction,
    SerializationFailure,
    UndefinedColumn,
    UndefinedTable,
)
from psycopg.pq import TransactionStatus
from sqlalchemy import Connection, create_engine, exc
from sqlalchemy.util import greenlet_spawn

from interlock.contracts.events import AuditEvent
from interlock.contracts.machine import State
from interlock.contracts.payloads import ExpectedPosition
from interlock.errors import InterlockError, NoSuchRun
from interlock.journal import checkpoint, run_rows, step_rows
from interlock.journal.checkpoint import JournalBehind
from interlock.journal.history_cache import HistoryCache
from interlock.journal.run_cache import RunCache
from interlock.journal.tables import installation
from interlock.journal.transaction import RunTransaction
from interlock.journal.url import CONNECT_ARGS, parameters, parse_url, unreachable

T = TypeVar("T")

# Called after a commit, with a run and its events that no worker has seen. It must not raise.
Observer = Callable[[RunTransaction, list[AuditEvent]], None]

# Looking at a cached run of up to so many seconds is like having read the run at that commit.
_FRESH = 1


class PositionChanged(Exception):
    """The run is no longer where the caller thought."""

    def __init__(self, state: State) -> None:
        self.state = state


class NoJournal(InterlockError):
    def __init__(self) -> None:
        super().__init__(
            "This database has no journal yet, or an older one. Start a worker of this version, or "
            "run `interlock migrate`."
        )


class Journal:
    def __init__(self, database_url: str, pool_size: int = 10) -> None:
        self.observer: Observer | None = None
        self.histories = HistoryCache()
        self._url = parse_url(database_url)
        self._pool_size = pool_size
        self._cache = RunCache()
        self._engine = create_engine(
            self._url.set(drivername="postgresql+psycopg_async"),
            connect_args=CONNECT_ARGS,
            isolation_level="AUTOCOMMIT",  # most transactions are one statement, and need no BEGIN
            skip_autocommit_rollback=True,  # the pool logs an error if it is cancelled in that
            pool_size=pool_size,
            max_overflow=0,
            hide_parameters=True,
        )

    async def close(self) -> None:
        await greenlet_spawn(self._engine.dispose)

    async def check_writable(self) -> None:
        """Commit a write that changes nothing. Raises InterlockError if the journal cannot."""
        touch = installation.update().values(sweep_at=installation.c.sweep_at)
        await self.transact(lambda db: db.execute(touch))

    async def transact(self, work: Callable[[Connection], T], retry_for: float = 0) -> T:
        """Run `work` in one transaction, and again after outages for `retry_for` seconds.

        A connection may drop after the commit, so work that is retried must be safe to repeat.
        """
        return await self._transact(partial(_in_transaction, work, "READ COMMITTED"), retry_for)

    async def snapshot(self, query: Callable[[Connection], T], retry_for: float = 0) -> T:
        """For statements that change nothing, and must all see the journal at one moment."""
        return await self._transact(partial(_in_transaction, query, "REPEATABLE READ"), retry_for)

    async def read(self, query: Callable[[Connection], T], retry_for: float = 0) -> T:
        """For statements that change nothing and need not agree, which saves two round trips."""

        def checked(db: Connection) -> T:
            with _checking():
                return query(db)

        return await self._transact(checked, retry_for)

    async def _transact(self, work: Callable[[Connection], T], retry_for: float) -> T:
        give_up, pause, dropped = time.monotonic() + retry_for, 0.02, 0
        while True:
            try:
                return await self._once(work)
            except _Dropped as error:
                # After a restart or a failover, each pooled connection is found useless in turn.
                if (dropped := dropped + 1) <= self._pool_size:
                    continue
                if time.monotonic() >= give_up:
                    raise unreachable(self._url, error.cause) from None
            except (exc.DBAPIError, exc.TimeoutError) as error:
                if isinstance(getattr(error, "orig", None), UndefinedTable | UndefinedColumn):
                    raise NoJournal from None
                if isinstance(getattr(error, "orig", None), InsufficientPrivilege):
                    user = parameters(self._url).get("user", "that Interlock connects as")
                    raise InterlockError(
                        f"The database user {user} lacks rights. Grant it USAGE on "
                        "the schema `interlock`, and ALL on its tables and sequences."
                    ) from None
                if not _is_outage(error):
                    raise
                if time.monotonic() >= give_up:
                    raise unreachable(self._url, error) from None
            await asyncio.sleep(pause)
            pause = min(2 * pause, 1)

    async def _once(self, work: Callable[[Connection], T]) -> T:
        saved: list[RunTransaction] = []

        def connected() -> T:
            with self._engine.connect() as db:
                db.info.update(saved=saved, observed=self.observer is not None)
                try:
                    return work(db)
                except exc.DBAPIError as error:
                    if not isinstance(error.orig, ReadOnlySqlTransaction):
                        raise
                    db.invalidate()
                    raise _Dropped(error) from None  # nothing was written, so it is safe to repeat
                finally:
                    _release(db)

        # One greenlet for all of it: AsyncConnection would start four, and a task.
        value = await greenlet_spawn(connected)
        for run in saved:
            self._cache.keep(run)
            if known := checkpoint.of(run.id):
                known.committed(run)
            if self.observer and run.news:
                self.observer(run, run.news)
        return value

    async def update(
        self,
        run_id: str,
        work: Callable[[RunTransaction], T],
        retry_for: float = 0,
        looking: bool = False,
    ) -> T:
        """Run `work` on a run and save it, as if nothing else touched the run meanwhile.

        It is first tried with no lock. If that was too optimistic, it is run again under the lock.
        Work that is only `looking` needs no save to confirm what one statement has just read.
        """
        known = checkpoint.of(run_id)

        def done(db: Connection, run: RunTransaction, loaded: bool = True) -> T:
            if known:
                known.check(run, loaded)
            value = work(run)
            run.save(unless_unchanged=looking)
            if run.holds_lock:
                db.exec_driver_sql("COMMIT")
            return value

        def optimistic(db: Connection) -> T:
            # With a cached run the commit is the first round trip, and may meet a dead connection.
            cached = self._cache.get(run_id) if retry_for else None
            self._cache.forget(run_id)
            with _checking():
                if cached:
                    run = RunTransaction.from_cache(db, cached)
                elif known and known.admitted:
                    run = step_rows.load(db, run_id, self.histories.length(run_id), known.seq)
                else:
                    run = RunTransaction(db, run_rows.load(db, run_id, False))
            try:
                return done(db, run, loaded=cached is None)
            except run_rows.WriteConflict:
                pass
            except exc.DBAPIError as error:
                if not isinstance(error.orig, SerializationFailure):  # a strict default isolation
                    raise
            except Exception:
                if run.holds_lock:  # else it may come of a stale view
                    raise
            _roll_back(db)
            run_rows.begin(db)
            return done(db, RunTransaction.locked(db, run_id))

        try:
            return await self._transact(optimistic, retry_for)
        except NoSuchRun:
            if known and known.admitted:
                raise JournalBehind from None
            raise

    async def update_at(
        self,
        run_id: str,
        expected: ExpectedPosition,
        work: Callable[[RunTransaction], T],
        looking: bool = False,
    ) -> T:
        """Run `work` only if the run stands where the workflow thinks.

        This is what makes activities safe to run again: after a lost completion, a reset or a
        stall, the position has moved, and the workflow is handed the journal's state.
        """

        def checked(run: RunTransaction) -> T:
            if expected.position > run.state.position and not checkpoint.is_stopped(run):
                raise JournalBehind
            if not expected.matches(run.state):
                raise PositionChanged(run.state)
            return work(run)

        if (state := self._cache.state(run_id)) and not expected.matches(state):
            self._cache.forget(run_id)  # most likely, another worker has moved it
        return await self.update(run_id, checked, 3, looking)

    async def read_at(
        self, run_id: str, expected: ExpectedPosition, work: Callable[[RunTransaction], T]
    ) -> T:
        """For work that mostly reads. Whoever acts on it must check again, with `update_at`."""
        if (cached := self._cache.get(run_id, _FRESH)) and expected.matches(cached.state):
            run = RunTransaction.from_cache(None, cached)
            with suppress(run_rows.WriteConflict):
                value = work(run)
                if not run.changed:
                    return value
        return await self.update_at(run_id, expected, work, looking=True)


def _in_transaction(work: Callable[[Connection], T], level: str, db: Connection) -> T:
    with _checking():
        run_rows.begin(db, level)
    value = work(db)
    db.exec_driver_sql("COMMIT")
    return value


def _roll_back(db: Connection) -> None:
    driver: Any = None if db.invalidated else db.connection.driver_connection
    if driver and driver.pgconn.transaction_status != TransactionStatus.IDLE:
        db.exec_driver_sql("ROLLBACK")


def _release(db: Connection) -> None:
    """A read-only connection is not kept: after a failover, it would show old rows for good."""
    _roll_back(db)
    driver: Any = None if db.invalidated else db.connection.driver_connection
    signs = (b"in_hot_standby", b"default_transaction_read_only")
    if driver and b"on" in map(driver.pgconn.parameter_status, signs):
        db.invalidate()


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
        # Class 25 has the transaction that Postgres ended for being idle too long.
        state = getattr(error.orig, "sqlstate", None) or ""
        return isinstance(error, exc.OperationalError | exc.InterfaceError) or state[:2] == "25"
    return True
