"""Pausing tool calls, and resuming them."""

import asyncio
import time
from functools import partial

from interlock.client.given import reason
from interlock.contracts.pauses import Pause, Paused, Resumed, Scope, WriteInFlight
from interlock.core.policy import is_amount
from interlock.errors import Invalid, NotFound
from interlock.journal.database import Journal
from interlock.journal.queries import writes
from interlock.journal.stores import pause_rows, registry
from interlock.journal.tables import Connection
from interlock.text import clean

_OLDER_WORKER = (
    "A worker of Interlock 0.1.0 is still polling, and cannot obey a pause. The journal refuses "
    "its paused calls, which it logs as an outage and keeps retrying. Upgrade or stop it."
)


async def pause(journal: Journal, scope: Scope, by: str, why: str, wait: float) -> Paused:
    _check(scope)
    if not (isinstance(why, str) and why.strip()):
        raise Invalid(
            "A pause needs a reason, which is shown on every run that it stops.", hint="Give `why`."
        )

    def add(db: Connection) -> tuple[Pause, list[WriteInFlight]]:
        added = pause_rows.add(db, scope, clean(by), reason(why))
        return added, pause_rows.in_flight(db, added.id)

    # No attempt of any run can begin until this has committed, so it does no more than it must.
    pause, begun = await journal.transact(add, retry_for=10)
    running, left = partial(pause_rows.in_flight, pause=pause.id), begun
    give_up = time.monotonic() + wait
    while left and time.monotonic() < give_up:
        await asyncio.sleep(0.05)
        left = await journal.transact(running, retry_for=10)

    def report(db: Connection) -> Paused:
        found = [each if each in left else _outcome(db, each) for each in begun]
        return Paused(pause=pause, in_flight=found, warnings=_warnings(db, scope))

    return await journal.transact(report, retry_for=10)


async def resume(journal: Journal, scope: Scope, by: str, why: str, per_second: float) -> Resumed:
    _check(scope)
    if not (is_amount(per_second) and per_second >= 0.001):
        raise Invalid("The number of runs to resume per second must be at least 0.001.")

    def lift(db: Connection) -> Resumed:
        lifted = pause_rows.lift(db, scope, clean(by), reason(why), per_second)
        others = pause_rows.in_force(db)
        if lifted:
            return Resumed(pause=lifted, still_in_force=others)
        paused = "; ".join(str(each.scope) for each in others[:10])
        # The others are in the hint, which the API leaves out: they may be another tenant's.
        hint = f"Resume one with the options that paused it: {paused}."
        raise NotFound(
            f"No pause covers exactly {scope}.", hint=hint if others else "Nothing is paused."
        )

    return await journal.transact(lift)


def _check(scope: Scope) -> None:
    for name, text in (("agent", scope.agent), ("tool", scope.tool), ("tenant", scope.tenant)):
        if text is None or (name == "tenant" and text == ""):  # that is of runs with no tenant
            continue
        if not (isinstance(text, str) and 0 < len(text) < 256 and text == clean(text).strip()):
            raise Invalid(f"The {name} must be 1 to 255 characters, with no spaces around them.")


def _outcome(db: Connection, write: WriteInFlight) -> WriteInFlight:
    found = (each.status for each in writes.of_family(db, write.run_id) if each.key == write.key)
    return write.model_copy(update={"status": next(found, "not_applied")})


def _warnings(db: Connection, scope: Scope) -> list[str]:
    warnings = [_OLDER_WORKER] if registry.has_older_worker(db) else []
    tools = registry.tools_by_agent(db)
    if scope.agent is not None and scope.agent not in tools:
        warnings.append(f"No worker has served an agent called {scope.agent!r}. Check the name.")
    known = {tool for names in tools.values() for tool in names}
    if scope.tool is not None and not (scope.tool in known or scope.tool.startswith("undo_")):
        warnings.append(f"No worker has served a tool called {scope.tool!r}. Check the name.")
    return warnings
