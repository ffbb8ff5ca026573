"""Taking a pending call's result from a `SettleCall` workflow."""

import json
from typing import Any

from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from interlock.contracts import stored
from interlock.contracts.payloads import MAX_JSON_BYTES
from interlock.contracts.pending import Delivery
from interlock.errors import Invalid, NotFound, Refused
from interlock.runtime import deliveries, undo_runs
from interlock.runtime.shared import Runtime, run_id
from interlock.text import clean, too_deep

_SHAPE = (
    'SettleCall takes one JSON object with "tool", "reference", and either "result" or '
    '"rejected". "tenant" and "by" are optional.'
)


async def settle(runtime: Runtime, given: list[Any]) -> dict[str, Any]:
    try:
        delivered = await deliveries.deliver(runtime.journal, _read(given))
    except (Invalid, NotFound, Refused) as error:
        raise ApplicationError(
            clean(str(error)),
            type=type(error).__name__,
            non_retryable=True,
            category=ApplicationErrorCategory.BENIGN,
        ) from None
    if delivered.run_id:
        await undo_runs.wake(runtime.journal, runtime.client, delivered.run_id)
    return delivered.model_dump()


def _read(given: list[Any]) -> Delivery:
    fields = dict(given[0]) if len(given) == 1 and isinstance(given[0], dict) else {}
    tenant, by = fields.pop("tenant", ""), fields.pop("by", f"workflow {run_id()}"[:255])
    if fields.keys() ^ {"tool", "reference"} not in ({"result"}, {"rejected"}):
        raise Invalid(_SHAPE)
    result = _as_text(fields["result"]) if "result" in fields else None
    return deliveries.checked(
        fields["tool"], fields["reference"], tenant, by, result, fields.get("rejected", "")
    )


def _as_text(result: Any) -> str:
    if too_deep(result) or stored.is_reserved(result):
        raise Invalid("The result is nested too deeply, or has a key that Interlock reserves.")
    try:
        text = json.dumps(result, allow_nan=False)
    except ValueError:
        raise Invalid("The result holds NaN or infinity, which JSON does not have.") from None
    if len(text) > MAX_JSON_BYTES:
        raise Invalid(f"The result is over the limit of {MAX_JSON_BYTES} bytes.")
    return text
