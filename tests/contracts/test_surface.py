"""The public names, commands and routes are those in tests/snapshots."""

import pytest

from interlock import Client, Retry
from tests.surface import SURFACES, python, recorded


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_is_broken_and_nothing_is_unrecorded(name):
    today = set(SURFACES[name]())
    assert sorted(recorded(name) - today) == [], "Programs rely on these. Bring them back."
    assert sorted(today - recorded(name)) == [], "If these are to be promised: make snapshots"


def test_a_break_is_noticed(monkeypatch):
    async def cancel(self, run_id, reason, *, undo=False, by=None, why=""): ...

    monkeypatch.setattr(Client, "cancel", cancel)
    monkeypatch.setattr(Client, "close", None)  # deleting it would reorder the class for good
    monkeypatch.setitem(Retry.__init__.__kwdefaults__, "max_attempts", 6)
    assert recorded("python") - set(python()) == {
        "Client.cancel requires (run_id), async",
        "Client.close requires (run_id), async",
        "Client.close takes run_id in place 1",
        "Retry.__init__ takes max_attempts=5",
    }
