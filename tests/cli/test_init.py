"""`interlock init` writes a project whose own checks pass, and can fail."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import command, environment


def init(folder, *options):
    return command("init", folder, *options, env=environment())


def test_it_overwrites_nothing(tmp_path):
    (tmp_path / "app.py").write_text("mine")
    refused = init(tmp_path)
    assert refused.returncode == 1 and "already has app.py" in refused.stderr
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("app.py", "mine")]
    refused = init(tmp_path / "app.py" / "inside")
    assert refused.returncode == 1 and "Not a directory" in refused.stderr


def test_it_lists_what_it_wrote(tmp_path):
    (tmp_path / ".venv").mkdir()
    listed = json.loads(init(tmp_path, "--json").stdout)["files"]
    written = [str(each.relative_to(tmp_path)) for each in tmp_path.rglob("*") if each.is_file()]
    assert sorted(listed) == sorted(written) and ".github/workflows/test.yml" in listed


@pytest.mark.slow
def test_the_steps_of_its_workflow_pass_and_catch_a_double_refund(tmp_path):
    project = tmp_path / "my agent"
    assert init(project).returncode == 0
    env = environment(PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")

    def run(line):
        return subprocess.run(
            line, shell=True, cwd=project, env=env, capture_output=True, text=True
        )

    workflow = (project / ".github/workflows/test.yml").read_text()
    _, tests, replay = re.findall(r"- run: (.*)", workflow)
    assert "1 replayed, 0 mismatched" in run(replay).stdout
    assert "2 passed" in run(tests).stdout
    app = project / "app.py"
    app.write_text(app.read_text().replace(', once_per="order_id"', ""))
    assert "1 failed" in run(f"{tests} -k however_often").stdout
