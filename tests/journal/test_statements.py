"""What a step costs in statements and commits. Whoever adds one must change a figure here."""

from datetime import timedelta
from typing import Annotated

import pytest
from pydantic import AfterValidator
from sqlalchemy import Engine, event
from temporalio import activity, worker

from interlock import Budget, Grounded, Quota, tool
from interlock.journal.run_cache import RunCache
from interlock.testing import call
from tests.support.payments import agent

STEPS = 6
QUOTA = Quota(10**6, per="tenant", window=timedelta(days=1))
BUDGET = {"daily_budget": Budget(tokens=10**9), "model_settings": {"max_tokens": 100}}


def commits(statements):
    """Outside a transaction, a save commits by itself."""
    count, begun = 0, False
    for each in statements:
        count += each == "COMMIT" or (not begun and "interlock.save(" in each)
        begun = each.startswith("BEGIN") or (begun and each not in ("COMMIT", "ROLLBACK"))
    return count


class Elsewhere(worker.Interceptor):
    """Each regular activity finds its run in no cache, as if another worker had moved it."""

    def __init__(self, monkeypatch):
        self.caches, make = [], RunCache.__init__
        monkeypatch.setattr(RunCache, "__init__", lambda new: self.caches.append(new) or make(new))

    def intercept_activity(self, next):
        caches = self.caches

        class Forgetting(worker.ActivityInboundInterceptor):
            async def execute_activity(self, input):
                for cache in () if activity.info().is_local else caches:
                    cache.forget(activity.info().workflow_id)
                return await super().execute_activity(input)

        return Forgetting(next)


READ, LOCAL = {"effect": "read"}, {"local": True}


@pytest.mark.parametrize(
    "of_tool, of_agent, how, expected",
    [
        pytest.param(READ, {}, "", (4, 4), id="read"),
        pytest.param({}, {}, "", (5, 5), id="write"),
        pytest.param({}, LOCAL, "", (4, 4), id="write in the local lane"),
        pytest.param({"once_per": "line"}, {}, "", (6, 5), id="once_per"),
        pytest.param(READ, {}, "elsewhere", (6, 4), id="read across workers"),
        pytest.param({}, {}, "elsewhere", (7, 5), id="write across workers"),
        pytest.param({"quotas": [QUOTA]}, BUDGET, "", (5, 5), id="quota and budget"),
        pytest.param({"quotas": [QUOTA]}, BUDGET, "guarded", (6, 6), id="and a guard, grounded"),
    ],
)
async def test_the_statements_and_commits_of_a_step(
    world, serve, monkeypatch, of_tool, of_agent, how, expected
):
    steps = [[]]

    def note(_connection, _cursor, statement, *_):
        if activity.in_activity():  # and so is no background work, which goes by the clock
            steps[-1].append(statement)

    Order = Grounded[str] if how == "guarded" else str

    @tool(**of_tool)
    async def work(order: Order, line: int) -> int:
        steps.append([])
        return line

    if how == "guarded":
        work.guard(lambda: None)
    interceptors = [Elsewhere(monkeypatch)] if how == "elsewhere" else []
    script = [call("work", order="A1", line=line) for line in range(STEPS)]
    event.listen(Engine, "before_cursor_execute", note)
    try:
        async with serve(agent([*script, "ok"], work, **of_agent), interceptors=interceptors):
            await world.run("agent", "Order A1")
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    # A slow moment can only add some, as when a cached run is read again.
    cheapest = min(steps[1:-1], key=len)
    assert (len(cheapest), commits(cheapest)) == expected, "\n".join(x[:80] for x in cheapest)


async def test_a_reply_and_a_result_are_committed_before_the_users_code_sees_them(world, serve):
    saved = []

    def note(value):
        saved.append(world.sql("SELECT tool, result FROM calls ORDER BY step"))
        return value

    @tool(effect="read")
    async def look(n: Annotated[int, AfterValidator(note)]) -> int:
        saved.append("called")
        return n

    @tool
    async def pay() -> int:
        saved.clear()
        return 2

    pay.verify(lambda result: note(True))
    async with serve(agent([call("look", n=1), "ok"], look, local=True)):
        await world.run("agent", "go")
    assert saved[0] == [("look", None)]
    async with serve(agent([call("pay"), "ok"], pay, local=True)):
        await world.run("agent", "go")
    assert len(saved) == 1 and ("pay", "2") in saved[0]
