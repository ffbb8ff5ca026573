"""Which checks a reader of a Temporal history sees as activities of their own."""

import json

import pytest

from interlock import Grounded, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, paying


async def summaries(world, run_id):
    found = []
    async for event in world.handle(run_id).fetch_history_events():
        kinds = ("activity_task_scheduled_event_attributes", "marker_recorded_event_attributes")
        if any(map(event.HasField, kinds)):
            found.append(json.loads(event.user_metadata.summary.data))
    return found[1:-3]  # without admission, and the answer's model call, validation and ending


@pytest.mark.parametrize(
    ("proposed", "expected"),
    [
        (PAY, ["guard pay", "pay"]),
        (call("plain"), ["plain"]),
        (call("guarded"), ["guard guarded", "guarded"]),
        (call("grounded", word="go"), ["guard grounded", "grounded"]),
        (call("verified"), ["verified", "validate verified"]),
    ],
)
async def test_a_write_and_a_users_rule_are_checked_in_an_activity(
    world, serve, ledger, proposed, expected
):
    @tool(effect="read")
    def grounded(word: Grounded[str]) -> None: ...

    plain, guarded, verified = (
        tool(lambda: 1, name=name, effect="read") for name in ("plain", "guarded", "verified")
    )
    guarded.guard(lambda: None)
    verified.verify(lambda: True)
    async with serve(
        agent([proposed, "ok"], paying(ledger.url), plain, guarded, grounded, verified)
    ):
        await world.handle(run_id := await world.start("agent", "go")).result()
    assert await summaries(world, run_id) == [f"{each} · step 1" for each in ("model", *expected)]
