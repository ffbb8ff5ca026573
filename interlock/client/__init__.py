"""`Client`: everything that the command line does, from Python."""

from interlock.audit.findings import Finding
from interlock.audit.recovery import Recovered
from interlock.audit.verify import AuditReport
from interlock.client.client import Client
from interlock.client.replay import Replayed
from interlock.client.status import Status
from interlock.contracts.conversation import (
    CallPart,
    ChatMessage,
    Confirmation,
    FilePart,
    Frame,
    TextPart,
)
from interlock.contracts.gateway import Answer, Feedback, GatewayTool
from interlock.contracts.pauses import Pause, Paused, Resumed, WriteInFlight
from interlock.contracts.pending import Delivered
from interlock.contracts.rollouts import Rollout
from interlock.core.checks import Check
from interlock.journal.erase import Erased
from interlock.journal.prune import Pruned
from interlock.journal.queries.approvals import Approval, Need, Vote
from interlock.journal.queries.effects import RecordedWrite
from interlock.journal.queries.feed import Update
from interlock.journal.queries.letters import CauseCount, DeadLetter
from interlock.journal.queries.obstacles import Outage, Unserved
from interlock.journal.queries.outcomes import ActionOutcome, LetterOutcome
from interlock.journal.queries.pending import PendingCall
from interlock.journal.queries.precedents import EarlierDecision, Precedents
from interlock.journal.queries.views import (
    Backtest,
    CancelRequest,
    Change,
    Event,
    RunInfo,
    SubAgentRun,
)
from interlock.journal.queries.writes import Write
from interlock.journal.stores.chunks import Chunk
from interlock.journal.stores.registry import AgentInfo, AgentSchemas, AgentVersion
from interlock.stats.reports import Comparison, Overview, StatsReport

__all__ = [
    "ActionOutcome",
    "AgentInfo",
    "AgentSchemas",
    "AgentVersion",
    "Answer",
    "Approval",
    "AuditReport",
    "Backtest",
    "CallPart",
    "CancelRequest",
    "CauseCount",
    "Change",
    "ChatMessage",
    "Check",
    "Chunk",
    "Client",
    "Comparison",
    "Confirmation",
    "DeadLetter",
    "Delivered",
    "EarlierDecision",
    "Erased",
    "Event",
    "Feedback",
    "FilePart",
    "Finding",
    "Frame",
    "GatewayTool",
    "LetterOutcome",
    "Need",
    "Outage",
    "Overview",
    "Pause",
    "Paused",
    "PendingCall",
    "Precedents",
    "Pruned",
    "RecordedWrite",
    "Recovered",
    "Replayed",
    "Resumed",
    "Rollout",
    "RunInfo",
    "StatsReport",
    "Status",
    "SubAgentRun",
    "TextPart",
    "Unserved",
    "Update",
    "Vote",
    "Write",
    "WriteInFlight",
]
