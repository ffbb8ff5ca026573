"""One statement gives a worker what it would otherwise read piece by piece."""

from interlock import Grounded, Quota, Retry, Unavailable, ask, tool
from interlock.journal import step_rows
from interlock.journal.database import Journal
from interlock.journal.history_cache import HistoryCache
from interlock.journal.run_cache import RunCache
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.testing import call
from tests.support.payments import agent, paying


@tool(effect="read")
async def look(text: str) -> dict:
    return {"z": text, "a": 1e23}


async def test_it_is_what_the_separate_queries_give(world, serve):
    @tool(effect="idempotent", retry=Retry(max_attempts=2), quotas=[Quota(5)])
    async def pay(order_id: Grounded[str]) -> None:
        raise Unavailable("down")

    script = [call("look", text='é "\\'), [call("look", text=""), call("pay", order_id="A1")]]
    async with serve(agent(script, look, pay)):
        run_id = await world.parked("retries_exhausted", input="A1")

    def compare(db):
        whole, pieces = step_rows.load(db, run_id, 0, 3), RunTransaction.locked(db, run_id)
        assert whole.known_calls() == pieces.calls() and pieces.calls()[1].charges
        assert whole.attempts == {key: attempt_rows.load(pieces, key) for key in whole.attempts}
        assert sorted(map(len, whole.attempts.values())) == [0, 1, 2]
        history = HistoryCache().of(pieces)
        assert [entry for entry, _ in whole.tail] == [*history.transcript]
        assert [fact for _, fact in whole.tail if fact] == [*history.facts] != []
        return whole.hashes

    journal = Journal(world.database_url)
    hashes = await journal.transact(compare)
    await journal.close()
    assert hashes == dict(world.sql("SELECT seq, hash FROM workflow_events WHERE seq = 3"))


async def test_a_run_that_is_never_cached_goes_the_same_way(world, serve, ledger, monkeypatch):
    monkeypatch.setattr(RunCache, "keep", lambda *_: None)
    pay = paying(ledger.url)
    pay.guard(lambda cents: ask("Large"))
    script = [call("look", text="x"), call("pay", order_id="A1", cents=100), "ok"]
    async with serve(agent(script, look, pay)):
        run_id = await world.start("agent", "go")
        await world.reaches(run_id, "awaiting_approval")
        [approval] = await world.approvals.list()
        await world.approvals.approve(approval.id, by="someone")
        assert await world.result(run_id) == "ok"
    assert len(ledger.payments) == 1
