"""Counting writes towards quotas.

A charge belongs to a write's claim: it is committed with the intent, stays while the
write may have landed, and is deleted with the claim when nothing can have.
"""

from datetime import timedelta
from decimal import Decimal

from sqlalchemy import Boolean, bindparam, func, select
from sqlalchemy.dialects.postgresql import JSONB

from interlock.contracts.calls import Call
from interlock.contracts.verdicts import Charge
from interlock.journal.clauses import named_lock
from interlock.journal.transaction import RunTransaction

_FITS = select(func.interlock.fits_quota(bindparam("charge", type_=JSONB), type_=Boolean))


def fits(run: RunTransaction, call: Call, charge: Charge) -> bool:
    window = charge["window"]
    since = "-infinity" if window is None else (run.now - timedelta(seconds=window)).isoformat()
    room = str(Decimal(charge["limit"]) - Decimal(charge["amount"]))
    asked = {"key": call.key, "quota": charge["quota"], "scope": charge["scope"]}
    asked |= {"since": since, "room": room}
    return run.assume("fitting", asked) or bool(run.lock().scalar(_FITS, {"charge": asked}))


def reserve(run: RunTransaction, call: Call) -> bool:
    """Whether the call still fits. Other workers wait here until this transaction has ended."""
    enforced = [charge for charge in call.charges or () if charge["over"] != "allow"]
    for name in sorted({f"interlock quota {each['quota']} {each['scope']}" for each in enforced}):
        if not run.assume("quota_locks", name):
            run.lock().execute(select(named_lock(name)))
    return all(fits(run, call, charge) for charge in enforced)


def add(run: RunTransaction, call: Call) -> None:
    for charge in call.charges or ():
        row = {"key": call.key, "quota": charge["quota"], "scope": charge["scope"]}
        run.stage("charges", (*row.values(),), row | {"amount": charge["amount"]})


def date(run: RunTransaction, call: Call, applied: bool) -> None:
    """A window begins to pass once the write is known to be applied."""
    if call.charges:
        run.stage("charge_dates", call.key, {"key": call.key, "at": run.now if applied else None})
