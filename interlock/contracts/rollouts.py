"""A rollout: what share of an agent's new runs each of its variants gets."""

import hashlib
from collections.abc import Mapping
from datetime import datetime

from pydantic import BaseModel

DEFAULT = "default"  # stands for the agent itself, wherever a variant is named
_LOTS = 10_000


class Rollout(BaseModel):
    """The shares of an agent's variants, and who set them."""

    agent: str
    shares: dict[str, float]  # each variant's percentage of new runs. The default gets the rest
    auto_stop: bool  # whether a variant that is found worse than the default is set to 0
    by: str
    why: str
    set_at: datetime


def variant_for(agent: str, run_id: str, shares: Mapping[str, float]) -> str | None:
    """The same on every worker, and for each try of a start."""
    lot = int.from_bytes(hashlib.sha256(ascii([agent, run_id]).encode()).digest()[:8]) % _LOTS
    for variant, percent in sorted(shares.items()):
        if (lot := lot - round(percent * _LOTS / 100)) < 0:
            return variant
    return None
