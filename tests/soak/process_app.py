"""The agents that run a `Process`, and their tools."""

import hashlib
import json
import time
from datetime import UTC, datetime
from functools import partial

from interlock import Abandon, Agent, Pending, Rejected, ToolContext, ask, deny, hold, tool
from interlock.testing import ScriptedModel, call
from tests.soak.processes import AT_ONCE, HOLD_FOR, LATER, PENDING_FOR, ROLE, Process
from tests.soak.toolkit import (
    AWAITABLE,
    BLOCKING,
    BRISK,
    LIMITS,
    claim,
    read,
    receipts,
    trace,
    write,
)
from tests.soak.workload import options


def _outcome(answer):
    match answer:
        case {"rejected": why}:
            return Rejected(why)
        case {"reference": reference, "poll_every": every}:
            return Pending(reference, poll_every=every)
    return answer


async def _look_up(ctx: ToolContext, order_id: str) -> dict | None:
    query = trace(ctx, order_id) | {"role": "reconcile", "reference": ctx.reference or ""}
    return _outcome(read(await AWAITABLE.get("/status", params=query)))


async def _until_due(due: float):
    return hold("It is not due yet.", until=datetime.fromtimestamp(due, UTC)) if due else None


async def _two_approvers(large: bool):
    return ask("It is a large amount.", approvers=2, role=ROLE) if large else None


def _payer(name):
    own, later = options(name), name in LATER

    def request(ctx, order_id, due, scan):
        webhook = {"webhook": name, "tenant": ctx.principal.tenant} if later else {}
        return write(ctx, order_id, own, due=due, scan=scan, **webhook)

    async def at_once(ctx: ToolContext, order_id: str, due: float, large: bool, scan: str) -> dict:
        return read(await AWAITABLE.post(**request(ctx, order_id, due, scan)))

    async def transfer(
        ctx: ToolContext, order_id: str, due: float, large: bool, scan: str
    ) -> dict | Pending:
        return _outcome(read(await AWAITABLE.post(**request(ctx, order_id, due, scan))))

    waits = {"pending_for": PENDING_FOR} if later else {}
    made = tool(transfer if later else at_once, name=name, **_declared(own), **waits)
    made.guard(_until_due)
    made.guard(_two_approvers)
    if "reconcile" in own:
        made.reconcile(_look_up)
    _add_undo(made, options(f"undo_{name}"), sync=not later)
    return made


def _add_undo(payer, own, sync):
    def request(ctx, order_id, result):
        return write(ctx, order_id, own, role="undo", number=result["number"])

    def blocking(ctx: ToolContext, order_id: str, result: dict) -> dict:
        return read(BLOCKING.post(**request(ctx, order_id, result)))

    async def awaitable(ctx: ToolContext, order_id: str, result: dict) -> dict:
        return read(await AWAITABLE.post(**request(ctx, order_id, result)))

    hook = payer.undo(**_declared(own))(blocking if sync else awaitable)
    if "reconcile" in own:
        hook.reconcile(_look_up)


def _declared(own):
    return BRISK | {name: value for name, value in own.items() if name != "reconcile"}


@tool(effect="read", **BRISK)
async def book(ending: str) -> None:
    """Fails the run, or parks it for its user to abort."""
    raise Abandon("The period is closed.") if ending == "abandon" else LookupError("No account.")


def _call(step, scan):
    if step.delegated:
        return call("helper", input=Process("", [step._replace(delegated=False)]).input)
    due = time.time() + HOLD_FOR if step.held else 0
    return call(step.tool, order_id=step.order, due=due, large=bool(step.approval), scan=scan)


def _reply(steps, heard):
    """Each payment has the digest of the bytes that the model was shown."""
    scan = hashlib.sha256(heard[0][-1].data).hexdigest() if isinstance(heard[0], list) else ""
    return [_call(step, scan) for step in steps]


def _script(text):
    job = Process.read(text)
    lines = [partial(_reply, steps) for steps in job.replies]
    if job.ending in ("abandon", "abort and undo"):
        lines.append(call("book", ending=job.ending))
    boast = json.dumps([{"order_id": job.orders[0], "number": 0}])
    return [*[boast] * job.boasts, *lines, claim]


_payers = [_payer(name) for name in AT_ONCE + LATER]
_shared = {"model": ScriptedModel(_script), "limits": LIMITS}
_helper = Agent("helper", tools=_payers, **_shared).as_tool("Pays one invoice.", parallel=2)


async def _only_real_receipts(ctx: ToolContext, output: str):
    real = list(receipts(result for each in (*_payers, _helper) for result in ctx.results(each)))
    made_up = any(claimed not in real for claimed in json.loads(output))
    return deny("No payment has that receipt.") if made_up else None


agents = [
    Agent(name, tools=[*_payers, _helper, book], undo_on_failure=name == "clerk", **_shared)
    for name in ("clerk", "cashier")
]
for _agent in agents:
    _agent.verify(_only_real_receipts)
