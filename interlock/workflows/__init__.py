"""The Temporal workflows. They import the contracts and nothing else."""

from interlock.workflows.agent_run import AgentRun
from interlock.workflows.dead_letter_queue import DeadLetterQueue
from interlock.workflows.settle_call import SettleCall

WORKFLOWS = [AgentRun, DeadLetterQueue, SettleCall]
