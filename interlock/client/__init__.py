"""`Client`: everything that the command line does, from Python."""

from interlock.client.client import Client
from interlock.client.replay import Replayed
from interlock.client.verify import AuditReport
from interlock.core.checks import Check
from interlock.core.findings import Finding
from interlock.core.stats import Comparison, Overview, StatsReport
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
    "AuditReport",
    "Backtest",
    "CauseCount",
    "Change",
    "Check",
    "Chunk",
    "Client",
    "Comparison",
    "DeadLetter",
    "Event",
    "Finding",
    "Overview",
    "Pruned",
    "Replayed",
    "RunInfo",
    "StatsReport",
    "Update",
]
