"""`Client`: everything that the command line does, from Python."""

from interlock.client.client import Client
from interlock.client.replay import Replayed
from interlock.client.verify import Verification
from interlock.core.findings import Finding
from interlock.journal.chunks import Chunk
from interlock.journal.feed import Update
from interlock.journal.prune import Pruned
from interlock.journal.registry import AgentInfo
from interlock.journal.views import (
    Approval,
    Backtest,
    CauseCount,
    Change,
    DeadLetter,
    Event,
    RunInfo,
)

__all__ = [
    "AgentInfo",
    "Approval",
    "Backtest",
    "CauseCount",
    "Change",
    "Chunk",
    "Client",
    "DeadLetter",
    "Event",
    "Finding",
    "Pruned",
    "Replayed",
    "RunInfo",
    "Update",
    "Verification",
]
