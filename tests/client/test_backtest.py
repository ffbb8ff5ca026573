"""A backtest that has checked nothing says so. `test_rules.py` has what one finds."""

import pytest

from interlock import Agent, InterlockError
from tests.support.payments import agent


async def test_a_run_of_another_agent_is_refused(world, serve, id):
    async with serve(agent(["ok"])):
        await world.run("agent", "go", id=id)
    with pytest.raises(InterlockError, match=r"the agent 'agent', .* given: other"):
        await world.backtest([Agent("other", model="test")], run_ids=[id])


@pytest.mark.slow
async def test_a_check_of_no_runs_fails(world, tmp_path):
    (app := tmp_path / "today.py").write_text(
        'from interlock import Agent\nagent = Agent("other", model="test")'
    )
    done = await world.cli("backtest", app, "--check")
    assert done.returncode == 1
    assert "no such runs of other" in done.stderr
