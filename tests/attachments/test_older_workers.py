"""A real worker of the first release leaves every run with files to a newer one."""

import pytest

from interlock import Agent
from interlock.testing import ScriptedModel
from tests.support.files import PDF, PNG
from tests.support.processes import Process
from tests.support.world import until
from tests.worker import test_upgrade

released = test_upgrade.released

APP = """
from typing import Any
from interlock import Agent
from interlock.testing import ScriptedModel
agent = Agent("agent", model=ScriptedModel(["old"] * 3), input_type=Any, conversational=True)
"""


@pytest.mark.slow
async def test_an_older_worker_never_shows_a_model_a_bare_reference(
    world, serve, released, tmp_path
):
    (tmp_path / "app.py").write_text(APP)
    new = Agent("agent", model=ScriptedModel(["new"] * 3), conversational=True)

    async def has_failed(run):
        history = (await world.handle(run).fetch_history()).to_json()
        return any(sign in history for sign in ("AgentElsewhere", "TooNew", "InternalError"))

    async with serve(new):
        begun = await world.start("agent", PDF)
        await world.result(begun)
    # It must be running already when the journal is migrated, and looks only when it starts.
    [(revision,)] = world.sql("TABLE alembic_version")
    world.sql("UPDATE alembic_version SET version_num = '0001'")
    env, log = world.env | {"PYTHONPATH": str(released)}, tmp_path / "old.log"
    with Process("-m", "interlock", "worker", "app.py", env=env, log=log, cwd=tmp_path) as old:
        old.wait_for()
        world.sql("UPDATE alembic_version SET version_num = %s", revision)
        plain = await world.start("agent", "Hello")
        assert await world.result(plain) == "old"
        await world.send(plain, PNG)
        await world.send(begun, "More")
        runs = [plain, begun, await world.start("agent", PDF), await world.fork(begun, 1)]
        for run in runs:
            await until(lambda run=run: has_failed(run), 90)
        assert world.sql("SELECT sum(step_count), count(*) FROM workflow_runs") == [(2, 2)]
    async with serve(new):
        assert [await world.result(run) for run in runs] == ["new"] * 4
    assert await world.start("agent", PDF, id=runs[2]) == runs[2]
    assert (await world.audit.verify()).findings == []
    assert [each.name for each in await world.agents()] == ["agent"]
    assert [len(await world.attachments.list(run)) for run in runs] == [1] * 4
