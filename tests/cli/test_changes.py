"""The commands that try a change and roll it out, as processes. The manual has their usual use."""

import json

import pytest

from tests.cli.test_cli import json_of
from tests.support.payments import agent
from tests.support.world import until

pytestmark = pytest.mark.slow

APP = """
from interlock import Agent
from interlock.testing import ScriptedModel
agent = Agent("agent", model=ScriptedModel(["New\\x1b[2J words."]))
"""


async def test_eval_fails_a_check_of_nothing_and_prints_a_model_as_text(world, serve, tmp_path):
    (app := tmp_path / "app.py").write_text(APP)
    nothing = await world.cli("eval", str(app), "--check")
    assert (nothing.returncode, "Nothing was evaluated" in nothing.stderr) == (1, True)
    async with serve(agent(["Old words."])):
        await world.run("agent", "go")
    same = await world.cli("eval", str(app), "--check")
    assert (same.returncode, "New\\x1b[2J words." in same.stdout) == (0, True)
    capped = await world.cli("eval", str(app), "--check", "--max-tokens", "5", "--json")
    assert (capped.returncode, json.loads(capped.stdout)["counts"]["not_run"]) == (1, 1)
    unpriced = await world.cli("eval", str(app), "--max-cost", "1")
    assert (unpriced.returncode, "Traceback" in unpriced.stderr) == (1, False)
    assert "Price(input=" in unpriced.stderr


async def test_a_share_that_is_mistyped_changes_nothing(world, serve):
    async with serve(agent(["a"]), agent(["b"], variant="b")):
        await until(world.agents)
    assert (await json_of(world, "rollout", "agent", "b=5%"))["shares"] == {"b": 5}
    for words, advice in [
        (["b=0"], "AGENT b=0"),
        (["agent", "b"], "b=5"),
        (["agent", "B=0"], ": b"),
    ]:
        refused = await world.cli("rollout", *words)
        assert (refused.returncode, advice in refused.stderr) == (1, True)
    assert [each["shares"] for each in await json_of(world, "rollout", "--past")] == [{"b": 5}]
