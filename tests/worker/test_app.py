"""Loading an APP file, wherever it lies."""

import sys
from pathlib import Path

import pytest

from interlock import InterlockError
from interlock.app import load_agents

APP = """
from interlock import Agent
print("ran", __name__)
agent = Agent("a", model="test")
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(files, start="."):
        for name, text in files.items():
            (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        monkeypatch.chdir(tmp_path / start)
        app = tmp_path / next(iter(files))
        return load_agents(str(app.relative_to(Path.cwd())))

    monkeypatch.setattr(sys, "path", list(sys.path))
    before = set(sys.modules)
    yield load
    for name in set(sys.modules) - before:
        about = vars(sys.modules[name])
        if str(tmp_path) in repr(about.get("__spec__")):
            del sys.modules[name]


@pytest.mark.parametrize("init", [True, False])
@pytest.mark.parametrize("above", ["", "my-project/src/"])
@pytest.mark.parametrize("inside", [True, False])
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("shop.app", "from shop.tools import x"),
        ("shop.app", "from shop import tools"),
        ("shop.app", "import shop.tools"),
        ("shop.app", "from . import tools"),
        ("shop.shop", "from shop.tools import x"),
        ("shop.agents.app", "from ..tools import x"),
        ("shop.agents.app", "from shop.tools import x"),
    ],
)
def test_a_file_in_a_package_runs_once_under_its_name(
    load, capsys, init, above, inside, name, line
):
    file = above + name.replace(".", "/") + ".py"
    # `tools` imports the app back, and the package's `colorsys` must not hide Python's.
    files = {
        file: f"{APP}{line}\nfrom colorsys import rgb_to_hls",
        f"{above}shop/tools.py": f"x = 1\nfrom {name} import agent",
        f"{above}shop/colorsys.py": "",
    }
    files |= {f"{above}shop/__init__.py": ""} if init else {}
    [agent] = load(files, Path(file).parent if inside else ".")
    assert (capsys.readouterr().out, sys.modules["shop.tools"].agent) == (f"ran {name}\n", agent)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("app", {"shop/app.py": APP}),
        ("app", {"a/app.py": APP + "import a.b", "a/a/b.py": "", "a/b/data": ""}),
        ("my-app", {"shop/my-app.py": APP}),
        ("interlock_app_json", {"json.py": APP}),
        ("shop", {"shop/__init__.py": APP}),
        ("shop.app", {"shop/app.py": APP, "shop/__init__.py": "from .app import agent"}),
        (
            "app",
            {"shop/app.py": APP + "import b", "shop/b.py": "import app", "shop/__init__.py": ""},
        ),
        ("app", {"shop/app.py": APP + "from shop import x", "shop/shop.py": "x = 1"}),
    ],
)
def test_scripts_and_other_layouts(load, capsys, name, files):
    assert (len(load(files)), capsys.readouterr().out) == (1, f"ran {name}\n")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"shop/app.py": "import common", "common.py": ""}, "PYTHONPATH=.* with APP shop.app"),
        ({"json/app.py": "from . import b", "json/b.py": ""}, "json.app, but another module"),
        ({"my-shop/app.py": "from . import b", "my-shop/b.py": ""}, "Rename it"),
        ({"shop/app.py": "from .absent import b"}, "No module named 'shop.absent'"),
        ({"shop/app.py": "def ("}, "SyntaxError"),
    ],
)
def test_the_error_names_the_fix(load, files, words):
    with pytest.raises(InterlockError, match=words):
        load(files)
