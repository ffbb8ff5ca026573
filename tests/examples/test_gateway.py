"""The gateway example: four outside agents pay once, whatever is killed."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.processes import ROOT, environment

EXAMPLE = ROOT / "examples/gateway"
PACKAGES = ROOT / ".venv/node/node_modules"
PINNED = json.loads((EXAMPLE / "package.json").read_text())["dependencies"]
AGENTS = ("OpenAI Agents SDK", "LangGraph", "Pydantic AI", "MCP in TypeScript")
# Words of each scene's title, and what the bank and the model then have.
SCENES = {
    "invents an account": "requests: 1  payments: 1  told: ungrounded, denied, done ",
    "asks for the refund again": "requests: 1  payments: 1  told: done, repeat ",
    "without a reply": "requests: 2  payments: 1 ",
    "Each agent times out": "requests: 1  payments: 1 ",
    "Each agent gets kill -9": "requests: 1  payments: 1 ",
    "The worker gets kill -9": "requests: 2  payments: 1 ",
    "The server gets kill -9": "requests: 1  payments: 1 ",
}


def test_ci_installs_the_versions_that_the_example_pins():
    words = (ROOT / ".ci/run").read_text().split()
    assert [name for name, version in PINNED.items() if f"{name}@{version}" not in words] == []


@pytest.mark.slow
@pytest.mark.skipif(
    not all((PACKAGES / name).exists() for name in PINNED),
    reason="needs the npm packages that .ci/run installs",
)
def test_one_command_has_each_agent_pay_once_through_every_fault(tmp_path):
    # Node looks for packages beside the script, and a test must not put them in the checkout.
    copy = tmp_path / "examples/gateway"
    shutil.copytree(EXAMPLE, copy, ignore=shutil.ignore_patterns("node_modules"))
    (copy / "node_modules").symlink_to(PACKAGES)
    command = [sys.executable, "-m", "examples.gateway"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    print(done.stdout, done.stderr)
    assert (done.returncode, done.stderr) == (0, "")
    _, *scenes, control, _ = done.stdout.split("\n\n")
    for scene, (title, counts) in zip(scenes, SCENES.items(), strict=True):
        assert title in scene
        assert tuple(re.findall(rf"^ +(.*?) +{counts}", scene, re.MULTILINE)) == AGENTS
    assert "The bank now has 2 payments" in control
