"""What runs and tenants have spent on model calls.

A call holds the most that it can use until its true usage is known. A hold that is never settled,
because its worker died or its provider reported no usage, counts as spent.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from decimal import Decimal

from interlock.contracts.dry_runs import CEILING
from interlock.contracts.keys import encode
from interlock.core.attempts import Attempt, Wait
from interlock.core.budget import Amounts, Budget, BudgetShortfall, Estimate, plain
from interlock.journal.stores import budget_rows
from interlock.journal.transaction import RunTransaction


def check(
    run: RunTransaction, declared: Mapping[str, Budget], estimate: Estimate
) -> BudgetShortfall | Wait | None:
    """Lock the budgets, and say what keeps a model call from starting."""
    worked, delay, scopes = _unbilled(run), None, _scopes(run, declared, run.now)
    ample = []
    for scope, kind in scopes:
        budget_rows.bill(run, scope, _own(run, scope) * worked)
        time = {"seconds": worked if _own(run, scope) else _age(run)}
        most = {m: max(estimate.needs.get(m, 0), held) for m, held in estimate.holds.items()} | time
        ample.append({"scope": scope} | {m: x - most[m] for m, x in declared[kind].limits.items()})
    if run.assume("budgets", *ample):
        return None
    for scope, kind in scopes:
        row, (lost, held) = budget_rows.get(run, scope), budget_rows.lost_and_held(run, scope)
        for measure, limit in declared[kind].limits.items():
            limit += getattr(row, f"extra_{measure}")
            spent = getattr(row, measure) + (lost.get(measure) or 0)
            if measure == "seconds" and not _own(run, scope):
                spent += _age(run)
            needs = estimate.needs.get(measure, Decimal(0))
            if spent + needs > limit:
                return BudgetShortfall(kind, measure, plain(limit), plain(spent), plain(needs))
            if held.get(measure) and spent + held[measure] + estimate.holds[measure] > limit:
                delay = Wait(0.1, "other runs hold the budget")
    return delay


def hold(run: RunTransaction, declared: Iterable[str], attempt: Attempt, held: Amounts) -> None:
    for scope, _ in _scopes(run, declared, attempt.started_at):
        budget_rows.hold(run, scope, attempt.token, held, attempt.deadline)


def settle(run: RunTransaction, declared: Collection[str], attempt: Attempt, used: Amounts) -> None:
    """Replace a hold with what was used. A measure that is not in `used` costs all that it held."""
    worked = _unbilled(run) if declared else Decimal(0)
    for scope, _ in _scopes(run, declared, attempt.started_at):
        budget_rows.settle(run, scope, attempt.token, used | {"seconds": _own(run, scope) * worked})


def top_up(run: RunTransaction, kind: str, measure: str, amount: Decimal) -> None:
    budget_rows.top_up(run, _scope(run, kind, run.now), measure, amount)


def _scopes(run: RunTransaction, declared: Iterable[str], at: datetime) -> list[tuple[str, str]]:
    """Each with its kind, in the order in which they are locked."""
    return sorted(((_scope(run, kind, at), kind) for kind in declared), reverse=True)


def _scope(run: RunTransaction, budget: str, at: datetime) -> str:
    kind, _, agent = budget.partition(" of ")
    if kind == "run_budget":
        return encode(
            ["run", next((id for id, name in run.row.ancestors or () if name == agent), run.id)]
        )
    if kind == CEILING:  # each evaluation has a task queue of its own
        return encode([CEILING, run.row.task_queue])
    day = at.astimezone(UTC).date().isoformat()
    return encode(["day", day, agent or run.state.config.agent, run.principal.tenant])


def _age(run: RunTransaction) -> Decimal:
    return Decimal(f"{(run.now - run.row.created_at).total_seconds():.3f}")


def _own(run: RunTransaction, scope: str) -> bool:
    """An ancestor bills the time that it waits for a sub-agent itself, afterwards."""
    kind, *of = json.loads(scope)
    return bool(
        of[0] == run.id if kind == "run" else kind == CEILING or of[1] == run.state.config.agent
    )


def _unbilled(run: RunTransaction) -> Decimal:
    fresh = run.worked - run.row.billed
    run.set(billed=run.worked)
    return Decimal(f"{fresh:.3f}")
