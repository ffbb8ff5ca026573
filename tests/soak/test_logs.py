"""Which lines of a worker's log fail a soak."""

from tests.soak.cluster import bugs

THAW = "2030-01-31 09:00:08,419 WARNING The whole worker stood still for 8 s.\n"


def failure(second, kind):
    line = f"2030-01-31 09:00:{second},429 ERROR Failed handling activation"
    return f"{line}\nTraceback (most recent call last):\n  File x\ntemporalio.{kind}: no\n"


def test_only_a_deadlock_at_the_end_of_a_freeze_is_excused():
    assert [*bugs(THAW + failure("08", "_DeadlockError"))] == []
    for log in (failure("11", "_DeadlockError"), failure("08", "Other")):
        assert [*bugs(THAW + log)] == ["ERROR Failed handling activation"]
