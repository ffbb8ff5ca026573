"""A worker's copy of transcripts. They only grow, so each step reads just what is new."""

import time
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, func, select

from interlock.contracts import attachments, stored
from interlock.contracts.calls import answer_body
from interlock.contracts.transcript import Entry, Role, VerifiedResult
from interlock.core.history import RunHistory
from interlock.journal.clauses import same_call
from interlock.journal.file_cache import FileCache
from interlock.journal.stores import attachment_rows, session_rows
from interlock.journal.tables import calls, runs, transcript
from interlock.journal.transaction import RunTransaction

_MAX_CHARS = 64_000_000
_KEEP = 120  # seconds since a run was last worked on

_ORIGIN = select(*runs.c["input", "parent_id", "entries"]).where(runs.c.id == bindparam("run"))
TAIL = (
    select(
        transcript.c.role,
        transcript.c.slot,
        transcript.c.body,
        calls.c.provider_id,
        calls.c.tool,
        calls.c.arguments,
        calls.c.result,
        func.coalesce(calls.c.repeat_of, calls.c.key).label("source"),
        calls.c.result_at,
        calls.c.digest,
        transcript.c.seq,
        calls.c.hearsay,
    )
    .outerjoin_from(
        transcript,
        calls,
        same_call(calls, transcript) & calls.c.verified,
    )
    .where(transcript.c.run_id == bindparam("run"))
    .where(transcript.c.seq > bindparam("known"))
    .order_by(transcript.c.seq)
)
_TAIL_UP_TO = TAIL.where(transcript.c.seq <= bindparam("upto"))


class HistoryCache:
    def __init__(self) -> None:
        self._runs: OrderedDict[str, tuple[float, RunHistory]] = OrderedDict()
        self._chars = 0
        self._files = FileCache()

    def of(self, run: RunTransaction) -> RunHistory:
        """What the run had said and learnt before this transaction.

        It also brings the run's files, and no others, within reach of the current task.
        """
        if run.state.config.gateway:
            return self._of_call(run)
        _, history = self._runs.get(run.id, (0, None))
        if history is None or len(history.transcript) > run.loaded.entries:
            history = _load(run, run.id)
        history = _with_attachments(run, history)
        attachments.reach(self._files.open(run, history.attachments))
        missing = run.loaded.entries - len(history.transcript)
        if missing > len(run.tail):
            history = _catch_up(run, run.id, history, run.loaded.entries)
        elif missing:
            history = history.after(run.tail[-missing:])
        return self._keep(run.id, history)

    def _of_call(self, run: RunTransaction) -> RunHistory:
        """A gateway's call has the history of its session, as that is now."""
        name = f"\0{run.state.config.session}"  # which is no run's id
        _, known = self._runs.get(name, (0, RunHistory(None)))
        history = _with_attachments(run, self._keep(name, _of_session(run, known)))
        files = [*history.attachments]
        for fact in reversed(history.facts):
            more = stored.attachments_of(fact.stored) if fact.wrapped else []
            if more and not attachments.excess(more, files):
                files += more
        attachments.reach(self._files.open(run, [*dict.fromkeys(files)]))
        return history

    def _keep(self, name: str, history: RunHistory) -> RunHistory:
        self.forget(name)
        now = time.monotonic()
        self._runs[name] = now, history
        self._chars += history.chars
        while len(self._runs) > 1:
            oldest, (used, _) = next(iter(self._runs.items()))
            if self._chars <= _MAX_CHARS and used > now - _KEEP:
                break
            self.forget(oldest)
        return history

    def length(self, run_id: str) -> int | None:
        """Of the transcript that is kept, if one is."""
        kept = self._runs.get(run_id)
        return len(kept[1].transcript) if kept else None

    def forget(self, run_id: str) -> None:
        if kept := self._runs.pop(run_id, None):
            self._chars -= kept[1].chars


def _load(run: RunTransaction, of: str) -> RunHistory:
    """`of` is the id of an ancestor, or the run's own, whose transcript is then left to be read."""
    [(input, parent_id, entries)] = run.read(_ORIGIN, run=of)
    if parent_id is None and run.state.config.session:  # the call that a sub-agent works for
        return _of_session(run, RunHistory(None))
    parent = None if parent_id is None else _load(run, parent_id)
    empty = RunHistory(input, parent=parent, chars=parent.chars if parent else 0)
    return empty if of == run.id else _catch_up(run, of, empty, entries)


def _of_session(run: RunTransaction, history: RunHistory) -> RunHistory:
    known = len(history.transcript)
    rows = run.read(session_rows.ENTRIES, of=run.state.config.session, first=known)
    if known and not (rows and rows[0].token == history.token):  # pruned, undone or restored
        return _of_session(run, RunHistory(None))
    more = [
        (Entry(Role.USER, None, body), None)
        if body
        else (Entry(Role.TOOL, None, ""), VerifiedResult.of(fact) if fact[0] else None)
        for _, body, *fact in (rows[1:] if known else rows)
    ]
    return replace(history.after(more), token=rows[-1].token) if more else history


def _with_attachments(run: RunTransaction, history: RunHistory) -> RunHistory:
    if len(history.attachments) == run.state.attachments:
        return history
    return replace(history, attachments=tuple(attachment_rows.counted(run)))


def _catch_up(run: RunTransaction, of: str, history: RunHistory, upto: int) -> RunHistory:
    rows = run.read(_TAIL_UP_TO, run=of, known=len(history.transcript), upto=upto)
    return history.after([*map(entry_of, rows)])


def entry_of(row: Sequence[Any]) -> tuple[Entry, VerifiedResult | None]:
    """From the columns of `TAIL`."""
    role, slot, body, provider_id, tool, _, result, *_ = row
    entry = Entry(Role(role), slot, body or answer_body(tool, provider_id, result))
    return entry, VerifiedResult.of(row[4:]) if tool else None
