"""What a person typed, with whatever they left as it was shown put back as it is stored."""

import json
from typing import Any

from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.calls import Call
from interlock.contracts.stored import is_wrapped
from interlock.journal.transaction import RunTransaction
from interlock.masking.unmasking import ABSENT, as_written, has_mask, unmask
from interlock.text import loads
from interlock.values.display import revealed


def arguments(
    run: RunTransaction, call: Call, given: dict[str, Any]
) -> tuple[dict[str, Any], list[Any]]:
    """Also return the hidden values that were kept."""
    try:
        # As the model wrote them: frozen ones hold digests of secrets, and are validated already.
        stored = loads(call.raw)
    except (ValueError, RecursionError):
        stored = ABSENT
    frozen = as_the_tool_gets(call.arguments) if call.arguments else stored
    kept: list[Any] = []
    if run.mask.stored and has_mask(given):
        given, kept = unmask(given, run.mask.hide(f"arguments of {call.tool}", frozen), stored)
    return as_written(given, frozen, stored), kept


def result(run: RunTransaction, call: Call, given: Any) -> Any:
    if not (run.mask.stored and has_mask(given)):
        return given
    if call.result is not None:
        stored = json.loads(call.result)
        whole = revealed(stored["exact"]) if is_wrapped(stored) else stored
        return unmask(given, run.masked_result(call, stored), whole)[0]
    # A write in doubt has no result yet. The one that is given may repeat its arguments, by name.
    known = loads(call.raw)
    shown = run.mask.hide(f"arguments of {call.tool}", known)
    if not isinstance(given, dict):
        shown = known = ABSENT
    return unmask(given, shown, known)[0]
