"""Finding an agent's open dead letters and breakers, for its DeadLetterQueue workflow."""

from interlock.contracts.payloads import Survey
from interlock.journal.queries import background
from interlock.runtime.shared import Runtime


async def survey(runtime: Runtime, agent: str) -> Survey:
    found = await runtime.journal.transact(lambda db: background.survey(db, runtime.task_queue))
    return found.get(agent, Survey())
