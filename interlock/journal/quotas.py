"""Counting writes towards quotas.

A charge belongs to a write's claim in the ledger: it is committed with the intent, stays while the
write may have landed, and is deleted with the claim when nothing can have.
"""

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core.verdicts import Charge
from interlock.journal.calls import Call
from interlock.journal.run import Run
from interlock.journal.tables import charges


def fits(run: Run, call: Call, charge: Charge) -> bool:
    used = select(func.coalesce(func.sum(charges.c.amount), 0)).where(
        charges.c.quota == charge["quota"],
        charges.c.scope == charge["scope"],
        charges.c.key != call.key,
    )
    if charge["window"] is not None:
        since = run.now - timedelta(seconds=charge["window"])
        used = used.where(charges.c.applied_at.is_(None) | (charges.c.applied_at > since))
    total: Decimal = run.db.execute(used).scalar_one()
    return total + Decimal(charge["amount"]) <= Decimal(charge["limit"])


def reserve(run: Run, call: Call) -> bool:
    """Whether the call still fits. Other workers wait here until this transaction has ended."""
    enforced = [charge for charge in call.charges or () if charge["over"] != "allow"]
    for name in sorted(_names(enforced)):
        run.db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))
    return all(fits(run, call, charge) for charge in enforced)


def add(run: Run, call: Call) -> None:
    rows = [
        {"key": call.key, "quota": c["quota"], "scope": c["scope"], "amount": Decimal(c["amount"])}
        for c in call.charges or ()
    ]
    if rows:
        run.db.execute(insert(charges).values(rows).on_conflict_do_nothing())


def date(run: Run, call: Call, applied: bool) -> None:
    """A window begins to pass once the write is known to be applied."""
    if call.charges:
        when = func.coalesce(charges.c.applied_at, run.now) if applied else None
        run.db.execute(charges.update().where(charges.c.key == call.key).values(applied_at=when))


def _names(of: Iterable[Charge]) -> set[str]:
    return {f"interlock quota {charge['quota']} {charge['scope']}" for charge in of}
