"""The commands that pause and resume, as processes."""

import shlex

import pytest

from tests.cli.test_cli import json_of
from tests.support.payments import PAY, agent, paying
from tests.support.transfers import amounts, waits

pytestmark = pytest.mark.slow


async def test_a_pause_is_listed_and_lifted_by_the_command_that_it_prints(world, serve, ledger):
    async with serve(agent([PAY, "done"], paying(ledger.url))):
        paused = await world.cli(
            "pause", "--tenant", "a b", "--writes", "--why", "Too\x1b[2J large", "--by", "ada"
        )
        assert "No write was in flight" in paused.stdout
        run = await world.start("agent", "go", principal={"tenant": "a b"})
        await waits(world, run, "pause")
        [listed] = await json_of(world, "pauses")
        assert (listed["by"], listed["waiting"]) == ("ada", 1)
        assert "Too\\x1b[2J large" in (await world.cli("pauses")).stdout

        other = await world.cli("resume", "--writes")
        assert (other.returncode, "for tenant 'a b'" in other.stderr) == (1, True)
        assert amounts(ledger) == []
        hint = shlex.split(paused.stdout.partition("To go on: interlock ")[2])
        assert "Runs that waited: 1" in (await world.cli(*hint, "--why", "Fixed.")).stdout
        await world.result(run)
    assert amounts(ledger) == [100]
    assert "Fixed." in (await world.cli("pauses", "--past")).stdout
