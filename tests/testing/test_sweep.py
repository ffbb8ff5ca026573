"""The fault sweep that users run on their own agents."""

from datetime import timedelta

import pytest

from interlock import InterlockError, hold
from tests.support.payments import PAY, agent, paying, request
from tests.support.transfers import transferring


async def sweep(interlock, ledger, pay):
    return await interlock.sweep(
        agent([PAY, "ok"], pay), "go", effects=lambda: ledger.payments, reset=ledger.reset
    )


@pytest.mark.slow
async def test_it_catches_an_idempotent_tool_that_drops_its_key(interlock, ledger):
    swept = await sweep(interlock, ledger, paying(ledger.url, send_key=False))
    assert [trial.fault for trial in swept.duplicates] == [
        "the acknowledgement of pay is lost (#1)",
        "the worker dies before saving tool_result of pay (#1)",
    ]
    assert "'order_id': 'A1'" in str(swept)
    assert len(swept.trials) > 12 and {trial.outcome for trial in swept.trials} == {"completed"}


@pytest.mark.slow
async def test_it_catches_a_repeatable_write_and_passes_a_plain_one(interlock, ledger):
    swept = await sweep(interlock, ledger, paying(ledger.url, "write", repeatable=True))
    assert [trial.fault for trial in swept.duplicates] == ["the model asks for pay again (#1)"]
    assert [trial.outcome for trial in swept.trials].count("outcome_unknown") == 3


async def test_it_refuses_a_scenario_that_could_not_fail(interlock, ledger):
    with pytest.raises(InterlockError, match="could not fail"):
        await interlock.sweep(agent(["ok"]), "go", effects=list, reset=ledger.reset)


@pytest.mark.slow
async def test_it_covers_a_hold_a_pending_result_and_an_undo(interlock, ledger):
    pay = transferring(ledger.url)
    pay.guard(lambda ctx: hold("Not due.", until=ctx.proposed_at + timedelta(days=20)))

    @pay.undo(effect="idempotent")
    def void_with_no_key(order_id: str) -> None:
        request(f"{ledger.url}/pay", {"order_id": order_id, "cents": -100})

    swept = await interlock.sweep(
        agent([PAY, "ok"], pay),
        "go",
        effects=lambda: ledger.payments,
        reset=ledger.reset,
        results=lambda tool, reference: {"number": int(reference)},
        undo=True,
    )
    assert [trial.fault for trial in swept.duplicates] == [
        "the acknowledgement of undo_pay is lost (#1)",
        "the worker dies before saving tool_result of undo_pay (#1)",
    ]
    assert sum("the result of pay comes" in trial.fault for trial in swept.trials) == 3
    assert {trial.outcome for trial in swept.trials} == {"undone"}
