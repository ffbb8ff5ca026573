"""The tables `budgets` and `holds`."""

import json
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import func, select

from interlock.core.budget import Amounts
from interlock.journal.tables import AnyRow, budgets, holds
from interlock.journal.transaction import RunTransaction

_HELD = ("tokens", "cost")


def bill(run: RunTransaction, scope: str, seconds: Decimal) -> None:
    """It also makes the budget's row, and locks it."""
    owner = json.loads(scope)[1] if scope.startswith('["run"') else None
    run.stage("billed", scope, {"scope": scope, "owner": owner, "seconds": seconds})


def get(run: RunTransaction, scope: str) -> AnyRow:
    return run.lock().execute(select(budgets).where(budgets.c.scope == scope)).one()


def top_up(run: RunTransaction, scope: str, measure: str, amount: Decimal) -> None:
    bill(run, scope, Decimal(0))
    extra = budgets.c[f"extra_{measure}"]
    more = budgets.update().where(budgets.c.scope == scope).values({extra: extra + amount})
    run.lock().execute(more)


def write_off(run: RunTransaction, token: str) -> None:
    """Count the hold of a lost attempt as spent now, so that no other run waits for it."""
    run.lock().execute(holds.update().where(holds.c.token == token).values(deadline=run.now))


def lost_and_held(run: RunTransaction, scope: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The sums of the holds that will never be settled, and of other runs' calls in flight."""
    in_flight = (holds.c.deadline > run.now) & (holds.c.run_id != run.id)
    sums = [func.sum(holds.c[n]).filter(each) for n in _HELD for each in (~in_flight, in_flight)]
    found = run.lock().execute(select(*sums).where(holds.c.scope == scope)).one()
    return dict(zip(_HELD, found[::2], strict=True)), dict(zip(_HELD, found[1::2], strict=True))


def hold(run: RunTransaction, scope: str, token: str, held: Amounts, deadline: datetime) -> None:
    run.stage("holds", scope, {"token": token, "scope": scope, "deadline": deadline, **held})


def settle(run: RunTransaction, scope: str, token: str, used: Amounts) -> None:
    """Nothing is spent if the hold is gone. A measure that is left out costs all that it held."""
    run.stage("settled", scope, {"token": token, "scope": scope, **used})
