"""`interlock doctor` finds each thing that is wrong, and says what to do."""

import asyncio
import json

import pytest
from pydantic_ai.exceptions import ModelHTTPError
from sqlalchemy import make_url

from interlock import Agent, Budget
from interlock.journal.scratch import scratch_database
from tests.support.payments import agent
from tests.support.processes import command
from tests.support.world import until


def failures(checks):
    return {check.name: check.detail for check in checks if check.status == "failed"}


async def test_workers_and_models(world, serve):
    def refuse(heard):
        raise ModelHTTPError(401, "scripted")

    async def healthy():
        return not failures(await world.doctor([served]))

    served = agent([refuse])
    assert "interlock worker APP" in failures(await world.doctor())["workers"]
    async with serve(served):
        await until(healthy)
        others = [
            Agent("keyless", model="openai:gpt-5"),
            agent([], name="unpriced", run_budget=Budget(cost=1)),
        ]
        await world.parked("model_failed")
        found = failures(await world.doctor([served, *others]))
    assert "serve agent, and not keyless, unpriced" in found.pop("workers")
    assert "OPENAI_API_KEY" in found.pop("model of keyless")
    assert "price=Price(" in found.pop("model of unpriced")
    assert ("interlock dlq show" in found.pop("model calls"), found) == (True, {})
    world.sql("DELETE FROM agents")
    assert "another INTERLOCK_DATABASE_URL" in failures(await world.doctor())["workers"]


@pytest.mark.parametrize(
    ("setting", "value", "check", "words"),
    [
        ("TEMPORAL_ADDRESS", "127.0.0.1:1", "Temporal", "correct TEMPORAL_ADDRESS"),
        ("TEMPORAL_NAMESPACE", "nowhere", "Temporal", "no namespace 'nowhere'"),
        ("INTERLOCK_DATABASE_URL", "postgres://u:s3cret@127.0.0.1:1/x", "journal", "Start it"),
        ("INTERLOCK_POOL_SIZE", "many", "settings", "INTERLOCK_POOL_SIZE"),
    ],
)
def test_a_bad_setting(world, setting, value, check, words):
    done = command("doctor", "--json", env=world.env | {setting: value})
    [failed] = [each for each in json.loads(done.stdout) if each["status"] == "failed"]
    assert (done.returncode, failed["name"], words in failed["detail"]) == (1, check, True)
    assert "s3cret" not in done.stdout


async def test_the_journal(world, server_url):
    with scratch_database(server_url) as url:
        env = world.env | {"INTERLOCK_DATABASE_URL": url}
        done = await asyncio.to_thread(command, "doctor", "missing.py", env=env)
    assert "failed   app: There is no Python file" in done.stdout
    assert "failed   journal: There is no journal yet" in done.stdout

    [(name,)] = world.sql("SELECT current_database()")
    world.sql(f"ALTER DATABASE {name} SET synchronous_commit = off")
    assert "synchronous_commit off" in failures(await world.doctor())["durability"]
    world.sql("UPDATE alembic_version SET version_num = '9999'")
    assert "Upgrade Interlock" in failures(await world.doctor())["journal"]


def test_a_database_user_without_rights(world, interlock_stack):
    role = world.task_queue.replace("-", "_")
    world.sql(f"CREATE ROLE {role} LOGIN PASSWORD 'x'")
    direct = make_url(world.database_url).set(port=make_url(interlock_stack.database_url).port)
    url = direct.set(username=role, password="x").render_as_string(hide_password=False)
    done = command("doctor", env=world.env | {"INTERLOCK_DATABASE_URL": url})
    assert f"journal: The database user {role} lacks rights" in done.stdout, done.stderr
