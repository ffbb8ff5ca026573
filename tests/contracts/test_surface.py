"""The public names, commands and routes are those in tests/snapshots."""

import pytest

from interlock import Client, Retry
from tests.surface import SURFACES, broken, recorded, widens


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_is_broken_and_nothing_is_unrecorded(name):
    assert broken(name) == [], "Programs rely on these. Bring them back."
    today = set(SURFACES[name]())
    assert sorted(today - recorded(name)) == [], "If these are to be promised: make snapshots"


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("f requires (a, b), async", "f requires (a), async"),
        ("f requires (a)", "f requires ()"),
        ("f takes a", "f takes a=None"),
        ("f takes a in place 2", "f takes a=1 in place 2"),
        ("A.b: {enum: [x, y], type: string}", "A.b: {enum: [x, z, y], type: string}"),
    ],
)
def test_asking_for_less_or_allowing_more_is_no_break_and_the_reverse_is(narrow, wide):
    assert widens(narrow, wide) and not widens(wide, narrow)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("f requires (a, b)", "g requires (a)"),
        ("f requires (a, b)", "f requires (a), async"),
        ("f takes a=1", "f takes a=2"),
        ("f takes a in place 1", "f takes a=1 in place 2"),
        ("f takes a in place 1", "f takes a=1"),
        ("a: {default: x, enum: [x, y]}", "a: {default: z, enum: [x, y, z]}"),
    ],
)
def test_any_other_change_is_a_break(old, new):
    assert not widens(old, new)


def test_a_break_is_noticed(monkeypatch):
    async def cancel(self, run_id, reason, *, undo=False, by=None, why=""): ...

    monkeypatch.setattr(Client, "cancel", cancel)
    monkeypatch.setattr(Client, "close", None)  # deleting it would reorder the class for good
    monkeypatch.setitem(Retry.__init__.__kwdefaults__, "max_attempts", 6)
    assert set(broken("python")) == {
        "Client.cancel requires (run_id), async",
        "Client.close requires (run_id), async",
        "Client.close takes run_id in place 1",
        "Retry.__init__ takes max_attempts=5",
    }
