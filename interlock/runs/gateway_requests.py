"""Taking a request to a gateway: finding its session, and the call that answers it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from interlock.contracts import keys
from interlock.contracts.gateway import MAX_OPEN_CALLS, MAX_SESSION_ENTRIES, Answer, refused
from interlock.contracts.payloads import Principal
from interlock.errors import IdInUse, Refused
from interlock.journal.rows import GatewayCallRow, SessionRow
from interlock.journal.stores import gateway_call_rows, registry, session_rows
from interlock.journal.tables import Connection
from interlock.text import dumps

IDLE = timedelta(hours=1)
_PROMISE_KEPT = timedelta(days=30)  # that asking again for a write starts nothing new
_FULL = f"The session has {MAX_SESSION_ENTRIES:,} messages and results, which is the limit."


@dataclass(frozen=True)
class Asker:
    gateway: str
    principal: Principal
    session: str | None


@dataclass(frozen=True)
class Request:
    tool: str
    arguments: str  # JSON with sorted keys, or whatever else a model wrote
    id: str | None
    wait: float
    token: str  # stands for the id if there is none, so that this transaction can be repeated


class Entered(NamedTuple):
    call: GatewayCallRow
    repeat: bool = False  # the write is another request's


def enter(db: Connection, task_queue: str, asker: Asker, request: Request) -> Entered | Answer:
    """The call that answers the request, which may be new. Or else a refusal. Raises IdInUse."""
    caller, owner, now = _lock(db, asker)
    digest = keys.gateway_call(owner, asker.principal.scopes, request.tool, request.arguments)
    request_key = keys.gateway_request(owner, request.token if request.id is None else request.id)
    session = _session(db, asker, owner, now)
    if known := gateway_call_rows.of_request(db, request_key):
        if known[0].digest != digest:
            raise IdInUse(
                f"The request id {request.id} was used in this session for a call with another "
                "tool, other arguments or other scopes. Use a new id."
            )
        return Entered(*known)
    terms = registry.gateway_terms(db, task_queue, asker.gateway, request.tool)
    writes = terms.effect != "read"
    # The same read may give another result, and a request id tells two repeatable writes apart.
    apart = not writes or (terms.repeatable and request.id is not None)
    same = gateway_call_rows.unanswered(db, session.id, digest)
    # A caller that was told to ask again may have left no record of that, in an outage.
    awaited = [each for each in same if each.told == "waiting" or each.answer_due < now]
    call = next(iter(awaited if apart else same), None)
    # Unless it has come back for an outcome, a request with its own id takes it for a new write.
    returning = call and call.told == "waiting" and not apart
    repeat = bool(call and request.id and writes and not returning)
    if call is None:
        if refusal := _refusal(db, session, caller, terms.max_open_calls or MAX_OPEN_CALLS):
            return refusal
        call = GatewayCallRow(
            run_id=keys.gateway_run_id(asker.gateway, owner, request_key),
            session_id=session.id,
            owner=owner,
            gateway=asker.gateway,
            task_queue=task_queue,
            principal=asker.principal.model_dump(mode="json"),
            caller=caller,
            digest=digest,
            tool=request.tool,
            arguments=request.arguments,
            writes=writes,
            answer_due=now + timedelta(seconds=request.wait),
            told=None,
            settled=False,
            created_at=now,
            tried_at=now,
        )
        gateway_call_rows.add(db, call)
    gateway_call_rows.add_request(db, request_key, call.run_id, repeat)
    session_rows.update(db, session.id, used_at=now)
    return Entered(call, repeat)


def add_message(db: Connection, asker: Asker, id: str, text: str) -> None:
    """Raises IdInUse, or Refused if the session is full."""
    _, owner, now = _lock(db, asker)
    session, digest = _session(db, asker, owner, now), keys.gateway_message(owner, text)
    if known := session_rows.message(db, session.id, id):
        if known.digest != digest:
            raise IdInUse(f"The id {id} belongs to another message of this session. Use a new id.")
        if known.pruned:  # its host still has it
            session_rows.restore_message(db, session.id, id, dumps(text))
        if session.entries < MAX_SESSION_ENTRIES:  # or else an unnamed one would never end
            session_rows.update(db, session.id, used_at=now)
        return
    if session.entries >= MAX_SESSION_ENTRIES:
        raise Refused(f"{_FULL} Use a new session.")
    seq = session_rows.add_entry(db, session, message_id=id, digest=digest, body=dumps(text))
    session_rows.update(db, session.id, entries=seq, refusals={}, used_at=now)


def _lock(db: Connection, asker: Asker) -> tuple[str, str, datetime]:
    caller = keys.gateway_caller(asker.gateway, asker.principal)
    now, installation = gateway_call_rows.lock_caller(db, caller)
    return caller, keys.session_owner(installation, caller, asker.session), now


def _session(db: Connection, asker: Asker, owner: str, now: datetime) -> SessionRow:
    latest = session_rows.lock_latest(db, owner)
    who = asker.principal
    known = {"name": asker.session, "principal": who.id, "tenant": who.tenant}
    if latest and any(getattr(latest, name) != value for name, value in known.items()):
        session_rows.update(db, latest.id, **known)  # after a restore or an erasure
    if latest and (asker.session is not None or latest.used_at >= now - IDLE):
        return latest
    if latest and session_rows.is_in_use(db, latest.id, now - IDLE, now - _PROMISE_KEPT):
        return latest
    generation = latest.generation + 1 if latest else 1
    id = keys.session_id(owner, generation)
    return session_rows.add(db, id=id, owner=owner, generation=generation, used_at=now, **known)


def _refusal(db: Connection, session: SessionRow, caller: str, most: int) -> Answer | None:
    if session.entries >= MAX_SESSION_ENTRIES:
        return refused(
            "session_full",
            f"{_FULL} This call was not made, and the session's host must begin a new one.",
        )
    if gateway_call_rows.count_open(db, caller) >= most:
        return refused(
            "too_many_calls",
            f"This user has {most} unfinished calls, which is the limit. This call was not made. "
            "Call again when some have finished.",
        )
    return None
