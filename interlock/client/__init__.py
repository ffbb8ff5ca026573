"""`Client`: everything that the command line does, from Python."""

from interlock.client.client import Client
from interlock.client.replay import Replayed
from interlock.journal.feed import Update
from interlock.journal.views import Approval, Backtest, Change, DeadLetter, Event, RunInfo

__all__ = [
    "Approval",
    "Backtest",
    "Change",
    "Client",
    "DeadLetter",
    "Event",
    "Replayed",
    "RunInfo",
    "Update",
]
