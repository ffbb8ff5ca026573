"""Claims that look like the same write although their identities differ.

Either a `once_per` value is spelt a little differently, or a run and its forks make one write.
Such claims share a near identity. The first holds it as it is, so that the unique index stops a
second in a race. Any later one holds it with its key appended, and a range finds them all.
"""

import json
from collections.abc import Sequence
from typing import Any

from interlock.contracts import folding, keys
from interlock.contracts.calls import Call, key_of
from interlock.contracts.verdicts import NEAR, Claim, Question
from interlock.journal.rows import root_of
from interlock.journal.stores import effect_rows
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, effects
from interlock.text import clean


def in_family(run: RunTransaction, call: Call) -> Claim | None:
    """The same write by a fork of this run or by a sibling fork, unless this run made it too."""
    found = effect_rows.near(run, _near(run, call, ()))
    if not found or any(root_of(claim.run_id, claim.ancestors) == run.root for claim in found):
        return None
    return next((claim for claim in found if claim.status != "applied"), found[-1])


def questions(run: RunTransaction, call: Call, once_per: Sequence[str]) -> list[Question]:
    """One for each claim whose `once_per` values are spelt nearly like this call's."""
    found = effect_rows.near(run, _near(run, call, once_per))
    # A claim that 0.1.0 made and pruned has nothing left but its identity.
    usual = [
        keys.identity_across_runs(run.principal.tenant, call.tool, values)
        for values in folding.usual_spellings(_values(call.arguments, once_per) or [])
    ]
    found += effect_rows.holders(run, usual)
    messages = (
        f"Run {claim.run_id} has made this write in step {claim.step}, or may have, with the same "
        f"{' and '.join(once_per)} but for case, spaces or characters that do not show."
        for claim in found
        if claim.identity != call.identity and claim.key != call.key
    )
    return [Question(rule=NEAR, message=m, not_by_requester=False) for m in dict.fromkeys(messages)]


def claim(run: RunTransaction, call: Call, once_per: Sequence[str]) -> bool:
    """As `effects.claim`. False also if there is a near match that the guardrail has not seen."""
    near = _near(run, call, once_per)
    if effects.claim(run, call, near):
        return True
    effect_rows.lock_near(run, near)
    unseen = _unapproved(run, call, once_per) if once_per else in_family(run, call)
    return not unseen and effects.claim(run, call, _later(near, key_of(call)))


def index_old_claims(db: Connection, tool: str, once_per: Sequence[str]) -> None:
    """Give a near identity to some claims that were stored without."""
    for row in effect_rows.without_near(db, tool):
        if not once_per:
            near = keys.near_in_family(_family(row.run_id, row), tool, row.digest)
        elif values := _values(row.arguments, once_per):
            near = keys.near_across_runs(row.principal.get("tenant", ""), tool, values)
        else:
            near = ""
        effect_rows.set_near(db, row.key, _later(near, row.key))


def _unapproved(run: RunTransaction, call: Call, once_per: Sequence[str]) -> bool:
    approval = approvals.latest(run, call)
    seen = [x["message"] for x in approval.reasons] if approval else []
    asked = (clean(run.mask.scrub(x["message"])) for x in questions(run, call, once_per))
    return any(message not in seen for message in asked)


def _later(near: str, key: str) -> str:
    # No punctuation, which a database's collation may skip when it sorts.
    return f"{near}0{key}"


def _near(run: RunTransaction, call: Call, once_per: Sequence[str]) -> str:
    if once_per:
        values = _values(call.arguments, once_per) or []
        return keys.near_across_runs(run.principal.tenant, call.tool, values)
    return keys.near_in_family(_family(run.id, run.row), call.tool, call.digest)


def _values(arguments: str | None, names: Sequence[str]) -> list[Any] | None:
    given = json.loads(arguments or "{}")
    return [given[name] for name in names] if all(name in given for name in names) else None


def _family(run_id: str, row: Any) -> str:
    """The run that all the others were forked from."""
    original: str = row.forked_from[0] if row.forked_from else root_of(run_id, row.ancestors)
    return original
