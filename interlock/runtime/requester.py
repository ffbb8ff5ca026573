"""Who started a run that has no principal, which approvers are told and a rule may go by."""

from datetime import timedelta
from functools import partial

from temporalio.service import RPCError, RPCStatusCode

from interlock.contracts.verdicts import STARTED_BY
from interlock.core.interruptions import RetryActivity
from interlock.journal.stores import approval_rows
from interlock.journal.transaction import RunTransaction
from interlock.runtime.shared import Runtime
from interlock.text import clean


async def note(runtime: Runtime, run: RunTransaction) -> None:
    """Copy the name from the workflow's memo. Few runs need it, so admission does not."""
    if run.principal.id.strip() or run.row.started_by:
        return
    for id in (run.root, *(run.row.forked_from or ())):
        if name := await _memo(runtime, id):
            of = run.id if id == run.root else id
            await runtime.journal.transact(
                partial(approval_rows.note_starter, run_id=of, by=name), 3
            )


async def name(runtime: Runtime, run: RunTransaction) -> str | None:
    return run.principal.id.strip() or run.row.started_by or await _memo(runtime, run.root)


async def _memo(runtime: Runtime, id: str) -> str | None:
    try:
        handle = runtime.client.get_workflow_handle(id)
        described = await handle.describe(rpc_timeout=timedelta(seconds=5))
    except RPCError as error:
        if error.status == RPCStatusCode.NOT_FOUND:
            return None
        raise RetryActivity(
            "TemporalUnavailable", "Temporal did not say who started the run."
        ) from None
    name = await described.memo_value(STARTED_BY, None)
    return clean(name).strip() if isinstance(name, str) else None
