"""What runs and tenants have spent on model calls.

A call holds the most that it can use until its true usage is known. A hold that is never settled,
because its worker died or its provider reported no usage, counts as spent.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, timedelta
from decimal import Decimal

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core.budget import Amounts, Budget, Estimate, plain
from interlock.core.keys import encode
from interlock.journal.gates import Pause
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow, budgets, holds

_HELD = ("tokens", "cost")


@dataclass(frozen=True)
class Exhausted:
    budget: str  # run_budget or daily_budget, with " of AGENT" if it is an ancestor's
    measure: str
    limit: str
    spent: str
    needs: str


def check(run: Run, declared: Mapping[str, Budget], estimate: Estimate) -> Exhausted | Pause | None:
    """Lock the budgets, and say what keeps a model call from starting."""
    worked, pause = _unbilled(run), None
    scopes = sorted(((_scope(run, kind), kind) for kind in declared), reverse=True)  # as `settle`
    rows = {kind: _add(run, scope, seconds=_own(run, scope) * worked) for scope, kind in scopes}
    for kind, row in rows.items():
        flying = (holds.c.deadline > run.now) & (holds.c.run_id != run.id)
        sums = [func.sum(holds.c[n]).filter(each) for n in _HELD for each in (~flying, flying)]
        found = run.db.execute(select(*sums).where(holds.c.scope == row.scope)).one()
        lost, held = (dict(zip(_HELD, found[n::2], strict=True)) for n in (0, 1))
        for measure, limit in declared[kind].limits.items():
            limit += getattr(row, f"extra_{measure}")
            spent = getattr(row, measure) + (lost.get(measure) or 0)
            if measure == "seconds" and not _own(run, row.scope):
                spent += Decimal(f"{(run.now - run.row.created_at).total_seconds():.3f}")
            needs = estimate.needs.get(measure, Decimal(0))
            if spent + needs > limit:
                return Exhausted(kind, measure, plain(limit), plain(spent), plain(needs))
            if held.get(measure) and spent + held[measure] + estimate.holds[measure] > limit:
                pause = Pause(0.1, "other runs hold the budget")
    return pause


def hold(
    run: Run, declared: Mapping[str, Budget], token: str, estimate: Estimate, timeout: float
) -> None:
    row = {"token": token, "run_id": run.id, "deadline": run.now + timedelta(seconds=timeout)}
    rows = [row | estimate.holds | {"scope": _scope(run, kind)} for kind in declared]
    run.db.execute(holds.insert(), rows)


def settle(run: Run, token: str, used: Amounts) -> None:
    """Replace a hold with what was used. A measure that is not in `used` costs all that it held."""
    mine = holds.c.token == token
    found = sorted(run.db.execute(select(holds).where(mine)), key=lambda h: h.scope, reverse=True)
    worked = _unbilled(run) if found else Decimal(0)
    for held in found:
        amounts = {name: used.get(name, getattr(held, name)) for name in _HELD}
        _add(run, held.scope, seconds=_own(run, held.scope) * worked, **amounts)
    run.db.execute(holds.delete().where(mine))


def write_off(run: Run, token: str) -> None:
    """Count the hold of a lost attempt as spent now, so that no other run waits for it."""
    run.db.execute(holds.update().where(holds.c.token == token).values(deadline=run.now))


def top_up(run: Run, kind: str, measure: str, amount: Decimal) -> None:
    _add(run, _scope(run, kind), **{f"extra_{measure}": amount})


def _scope(run: Run, budget: str) -> str:
    kind, _, agent = budget.partition(" of ")
    if kind == "run_budget":
        return encode(
            ["run", next((id for id, name in run.row.ancestors or () if name == agent), run.id)]
        )
    day = run.now.astimezone(UTC).date().isoformat()
    return encode(["day", day, agent or run.state.terms.agent, run.principal.tenant])


def _own(run: Run, scope: str) -> bool:
    """An ancestor bills the time that it waits for a sub-agent itself, afterwards."""
    kind, *of = json.loads(scope)
    return bool(of[0] == run.id if kind == "run" else of[1] == run.state.terms.agent)


def _unbilled(run: Run) -> Decimal:
    fresh = run.worked - run.get("billed")
    run.set(billed=run.worked)
    return Decimal(f"{fresh:.3f}")


def _add(run: Run, scope: str, **amounts: Decimal) -> AnyRow:
    owner = json.loads(scope)[1] if scope.startswith('["run"') else None
    row = insert(budgets).values(scope=scope, run_id=owner, **amounts)
    sums = {name: budgets.c[name] + amount for name, amount in amounts.items()}
    upsert = row.on_conflict_do_update(index_elements=["scope"], set_=sums)
    return run.db.execute(upsert.returning(budgets)).one()
