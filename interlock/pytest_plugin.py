"""Fixtures for users' tests. Not in `interlock.testing`, whose imports would slow every pytest."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from interlock.embedded import Stack
    from interlock.testing import Harness


@pytest.fixture(scope="session")
def interlock_stack(tmp_path_factory: pytest.TempPathFactory) -> Iterator["Stack"]:
    """A real Temporal and a real Postgres, for the whole session."""
    from interlock.embedded import Stack

    with Stack(tmp_path_factory.mktemp("interlock")) as stack:
        yield stack


@pytest.fixture
def interlock(interlock_stack: "Stack") -> "Harness":
    """Serves agents, and sweeps them with faults."""
    from interlock.testing import Harness

    return Harness(interlock_stack)
