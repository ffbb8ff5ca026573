"""The two Temporal workflows. They import the core and nothing else."""

from interlock.workflows.agent_run import AgentRun
from interlock.workflows.dead_letter_queue import DeadLetterQueue

WORKFLOWS = [AgentRun, DeadLetterQueue]
