"""The ledger's own count, and what it says about the runs."""

from collections import Counter
from collections.abc import Sequence

from interlock.client import RunInfo
from interlock.contracts.machine import Phase
from interlock.demo.ledger import Ledger
from interlock.demo.screen import Screen, counted, dollars


def print_count(screen: Screen, ledger: Ledger) -> None:
    rows = []
    for order_id, total in ledger.totals.items():
        requests = [each for each in ledger.requests if each.order_id == order_id]
        paid = [each.cents for each in ledger.refunds if each.order_id == order_id]
        rows.append((order_id, dollars(total), len(requests), len(paid), dollars(sum(paid))))
    screen.table(("ORDER", "TOTAL", "REQUESTS RECEIVED", "REFUNDS MADE", "PAID BACK"), rows)


def judge(ledger: Ledger, runs: Sequence[RunInfo], missed: Sequence[str]) -> tuple[bool, str]:
    """Whether the demo passed, and why. `missed` names the scenes that had to be seen."""
    made = Counter(refund.order_id for refund in ledger.refunds)
    harm = [f"Order {order} was refunded {n} times." for order, n in made.items() if n > 1]
    harm += [
        f"Refund {refund.refund_id} is more than was paid for order {refund.order_id}."
        for refund in ledger.refunds
        if refund.cents > ledger.totals.get(refund.order_id, 0)
    ]
    if harm:
        return False, " ".join(["FAILED.", *harm])

    receipts = {None, *(refund.refund_id for refund in ledger.refunds)}
    gaps = [f"Order {order} was not refunded." for order in ledger.totals if not made[order]]
    for run in runs:
        if run.phase is not Phase.COMPLETED:
            gaps.append(f"Run {run.id} {standing(run)}.")
        elif run.output["refund_id"] not in receipts:
            gaps.append(f"Run {run.id} names a refund that the ledger did not make.")
    gaps += [f'"{title}" was not seen.' for title in missed]
    if gaps:
        return False, " ".join(["INCOMPLETE. No order was refunded twice.", *gaps])
    return True, (
        f"PASSED. {counted(len(runs), 'run')} completed, and "
        f"{counted(len(ledger.requests), 'request')} made {counted(len(ledger.refunds), 'refund')}"
        ": exactly one for each order."
    )


def standing(run: RunInfo) -> str:
    if run.failure:
        return f"ended with {run.failure.type}"
    return f"is parked as {run.reason}" if run.reason else run.phase
