"""Taking a target's word on a pending call, whether or not its tool has returned yet."""

from functools import partial
from typing import Any

from interlock.contracts.payloads import NAME
from interlock.contracts.pending import Delivered, Delivery, as_reference
from interlock.errors import Invalid, NotFound
from interlock.journal.database import Journal
from interlock.journal.rows import PendingRow
from interlock.journal.stores import pending_rows
from interlock.journal.stores.reviews import Change
from interlock.runs import pending
from interlock.runtime.reviewing import reviewed
from interlock.text import clean, clip

_MAX_REJECTION = 10_000


def checked(
    tool: Any, reference: Any, tenant: Any, by: Any, result: str | None, rejected: Any = ""
) -> Delivery:
    """Raises Invalid."""
    if not (isinstance(tool, str) and NAME.fullmatch(tool)):
        raise Invalid("A tool's name must be 1 to 64 letters, digits, `_` or `-`.")
    for name, text in (("tenant", tenant), ("by", by)):
        if not isinstance(text, str) or len(text) > 255 or text != clean(text):
            raise Invalid(f"`{name}` must be plain text of at most 255 characters.")
    if result is None and not (isinstance(rejected, str) and rejected.strip()):
        raise Invalid("A rejection needs a message, which the model is shown.")
    try:
        named = as_reference(reference)
    except ValueError as error:
        raise Invalid(f"{error}.") from None
    return Delivery(tenant, tool, named, by, result, clip(clean(rejected), _MAX_REJECTION))


async def deliver(journal: Journal, delivery: Delivery) -> Delivered:
    """Raises Refused for a result that does not fit, and NotFound if no call can be meant."""
    row = await journal.transact(partial(pending_rows.find, delivery=delivery))
    row = row or await _keep_early(journal, delivery)
    if row is None or row.run_id is None:
        return Delivered(status="early")
    if delivery.result is not None and delivery.digest not in row.heard:
        change = Change(row.step or 0, row.slot or 0, result=delivery.result)
        await reviewed(journal, row.run_id, change)
    status = await journal.update(row.run_id, partial(pending.deliver, delivery=delivery))
    return Delivered(status=status, run_id=row.run_id)


async def _keep_early(journal: Journal, delivery: Delivery) -> PendingRow | None:
    """Return the reference's row instead, if its tool has returned meanwhile."""
    tenant, tool = delivery.tenant, delivery.tool
    sent = await journal.transact(partial(pending_rows.unanswered_call, tenant=tenant, tool=tool))
    if sent is None:
        if row := await journal.transact(partial(pending_rows.find, delivery=delivery)):
            return row
        whose = f"of the tenant {tenant!r}" if tenant else "with no tenant"
        raise NotFound(
            f"No call to {tool} {whose} has the reference {delivery.reference!r}, and none is in "
            "flight. Check the tool and the tenant.",
            hint="See `interlock calls list`.",
        )
    if delivery.result is not None:
        change = Change(sent.step, sent.slot, result=delivery.result, early=True)
        await reviewed(journal, sent.run_id, change)
    return await journal.transact(partial(pending_rows.keep_early, delivery=delivery))
