"""The operator, who clears up once the faults are over."""

from interlock import Refused
from interlock.contracts.machine import ENDED
from tests.soak.neighbours import PREFIX


async def operate(client, target):
    """Decide every open letter by what the ledger holds. Return the actions taken."""
    actions = []
    # A blocked run can go on only once the write that blocks it is settled.
    honest = [x for x in await client.dlq.list() if not x.run_id.startswith(PREFIX)]
    for letter in sorted(honest, key=lambda each: each.reason == "blocked"):
        run_id, arguments = letter.run_id, []
        if letter.reason == "repeated_refusal":
            action = client.dlq.skip
        elif letter.reason != "outcome_unknown" and (await client.show(run_id)).phase not in ENDED:
            action = client.dlq.retry
        elif letter.tool == "helper":  # its run has ended, and a sub-agent has letters of its own
            action, arguments = client.dlq.resolve, ["[]"]
        elif receipt := target.receipt(call=letter.snapshot["call"]["idempotency_key"]):
            action, arguments = client.dlq.resolve, [receipt]
        else:
            action = client.dlq.not_applied
        try:
            await action(run_id, *arguments, by="soak", letter=letter.id)
        except Refused:  # the letter stays open for the judge, unless another action has closed it
            actions.append("refused")
        else:
            actions.append(action.__name__)
    return actions
