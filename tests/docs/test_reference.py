"""The generated references are up to date, and the written ones leave nothing out."""

import inspect
import re

import pytest
from typer.main import get_command

import interlock
from interlock import Client, Limits, cli
from interlock.client import Status
from interlock.client.calls import Calls
from interlock.contracts.events import EventType
from tests import surface
from tests.reference import PAGES, http, python
from tests.reference import cli as commands
from tests.reference.markdown import Undescribed
from tests.support.processes import ROOT


def read(name):
    return (ROOT / f"docs/reference/{name}.md").read_text()


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_everything_is_described_and_the_page_is_up_to_date(file):
    assert file.read_text() == PAGES[file](), "make snapshots"


def test_every_promised_function_and_method_has_a_heading():
    headings = set(re.findall(r"^#+ `@?(\S+)`", read("python"), re.MULTILINE))
    parts = {cls.__name__: name for name, cls in python.PARTS_OF_CLIENT.items()}
    promised = {
        re.sub(r"^\w+", lambda found: parts.get(found[0], found[0]), line.split()[0])
        for line in surface.recorded("python")
        if " requires " in line
    }
    assert {name.removesuffix(".__init__") for name in promised} - headings == set()


def test_the_client_has_no_part_that_is_left_out():
    parts = re.findall(r"self\.(\w+) = \w+\(connection[,)]", inspect.getsource(Client.__init__))
    assert {f"client.{name}" for name in parts} == set(python.PARTS_OF_CLIENT)


@pytest.mark.parametrize(
    "thing, name",
    [
        (Limits, "Limits"),
        (interlock.deny, "deny"),
        (Calls.reject, "client.calls.reject"),
        (interlock.ToolContext.now.fget, "ToolContext.now"),
        (Status, "Status"),
    ],
)
def test_a_missing_docstring_is_noticed(monkeypatch, thing, name):
    monkeypatch.setattr(thing, "__doc__", None)
    with pytest.raises(Undescribed, match=f"Describe {name} "):
        python.page()


def test_an_argument_that_the_docstring_lacks_is_noticed(monkeypatch):
    monkeypatch.setattr(Limits, "__doc__", re.sub(r".*parked_for:.*\n", "", Limits.__doc__))
    with pytest.raises(Undescribed, match="parked_for"):
        python.page()


def test_an_export_that_is_in_no_group_is_noticed(monkeypatch):
    monkeypatch.delitem(python.GROUPS, "Agents")
    with pytest.raises(Undescribed, match="Agent"):
        python.page()


@pytest.mark.parametrize(
    "parameter, name", [(None, "interlock run"), ("agent", "AGENT"), ("stream", "--stream")]
)
def test_a_missing_help_text_is_noticed(monkeypatch, parameter, name):
    tree = get_command(cli.app)
    run = tree.commands["run"]
    next((each for each in run.params if each.name == parameter), run).help = None
    monkeypatch.setattr(commands, "get_command", lambda _: tree)
    with pytest.raises(Undescribed, match=f"Describe {name} "):
        commands.page()


def test_a_route_with_no_description_is_noticed(monkeypatch):
    described = http.description()
    del described["paths"]["/api/me"]["get"]["description"]
    monkeypatch.setattr(http, "description", lambda: described)
    with pytest.raises(Undescribed, match="GET /api/me"):
        http.page()


def test_every_setting_event_and_stable_column_is_listed():
    promised = [line.split()[:2] for line in surface.recorded("names") if " " in line]
    wanted = {
        "settings": [name for kind, name in promised if kind == "setting"],
        "journal": [
            *EventType,
            *(name.partition(".")[2] for kind, name in promised if kind == "column"),
        ],
    }
    for page, names in wanted.items():
        assert [name for name in names if f"`{name}`" not in read(page)] == []
