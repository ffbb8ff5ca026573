"""A save with no lock checks what its transaction assumed, also against one that races it."""

import asyncio
import json

import psycopg
import pytest

from tests.support.payments import PAY, agent, paying
from tests.support.world import until

ALWAYS = {"from": "-infinity", "until": "infinity", "recovery": "PT30S", "unhealthy": []}
CHARGE = {"key": "mine", "quota": "q", "scope": "s", "since": "-infinity", "room": "5"}
RACES = {
    "quota": (
        {"quota_locks": ["q"], "fitting": [CHARGE]},
        "SELECT pg_advisory_xact_lock(hashtextextended('q', 0));"
        "INSERT INTO interlock.charges SELECT key, 'q', 's', 6 FROM interlock.effects",
    ),
    "budget": (
        {"budgets": [{"scope": "day", "tokens": "5"}]},
        "UPDATE interlock.budgets SET seconds = 1;"
        "INSERT INTO interlock.holds VALUES ('token', 'day', 'other', 6, 0, 'infinity')",
    ),
}


@pytest.fixture
async def is_true(world, serve, ledger):
    async with serve(agent([PAY, "ok"], paying(ledger.url, once_per="order_id"))):
        await world.run("agent", "go")
    world.sql("INSERT INTO budgets (scope) VALUES ('day')")
    return lambda facts: world.sql("SELECT still_true(%s)", json.dumps(ALWAYS | facts))[0][0]


async def test_a_claim_and_a_near_match_are_found(world, is_true):
    [(identity, near)] = world.sql("SELECT identity, near_identity FROM effects")
    assert is_true({"unclaimed": ["other"], "none_near": [{"first": "z", "beyond": "z1"}]})
    assert not is_true({"unclaimed": ["other", identity]})
    assert not is_true({"none_near": [{"first": near, "beyond": f"{near}1"}]})


@pytest.mark.parametrize("race", RACES)
async def test_it_waits_for_whoever_takes_the_last_place(world, is_true, race):
    assumed, taking = RACES[race]
    assert is_true(assumed)
    blocked = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with psycopg.connect(world.database_url) as other:
        other.execute(taking)
        asking = asyncio.create_task(asyncio.to_thread(is_true, assumed))
        await until(lambda: world.sql(f"{blocked} AND datname = current_database()"))
    assert not await asking


async def test_a_stricter_isolation_is_not_trusted_with_a_last_place(world, is_true):
    [(name,)] = world.sql("SELECT current_database()")
    world.sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    assert is_true({})
    assert [is_true(assumed) for assumed, _ in RACES.values()] == [False, False]
