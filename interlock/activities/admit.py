"""Admission: check a start, and either begin a run or find the one that has its id."""

from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection
from temporalio import activity
from temporalio.common import RawValue
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from interlock.activities import origins
from interlock.activities.faults import Later
from interlock.activities.runtime import Runtime, run_id
from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.core import keys
from interlock.core.errors import NoSuchRun, Refused
from interlock.core.machine import ENDED, Outcome, Phase, Trigger
from interlock.core.payloads import MAX_JSON_BYTES, Report, Start
from interlock.core.policy import seconds
from interlock.core.text import MAX_DEPTH, brief, clean, dumps, in_words, problems, too_deep
from interlock.core.transcript import Role
from interlock.guardrails.redaction import redact
from interlock.journal import forks, moves, registry
from interlock.journal.run import Run
from interlock.telemetry.interceptor import begin_trace

_ENVELOPE = 20_000  # bytes for the agent's name and the principal
_SHAPE = 'AgentRun takes one JSON object: {"agent": NAME, "input": ..., "principal": optional}.'


async def admit(runtime: Runtime, execution: str, count: int, argument: RawValue) -> Report:
    if run_id() != clean(run_id()) or len(run_id().encode()) > 1000:
        raise _refusal("InvalidStart", "A workflow id must be plain text of at most 1000 bytes.")
    with suppress(NoSuchRun):
        run = await runtime.journal.update(run_id(), lambda run: _meet(run, execution), 3)
        if run.row.execution != execution:
            _check_same(run, _read(count, argument))
        return Report(state=run.state)
    start = _read(count, argument)
    agent = await _agent(runtime, start.agent)
    try:
        return await _admit_new(runtime, agent, start, execution)
    except Refused as refusal:
        raise _refusal("InvalidStart", str(refusal)) from None


async def _admit_new(runtime: Runtime, agent: Agent, start: Start, execution: str) -> Report:
    given, prompt, transact = start.input, None, runtime.journal.transact
    if start.parent is not None:
        origin = await transact(lambda db: origins.find(db, runtime, start), 3)
        try:
            prompt = await _prompt(agent, given := origin.input)
        except ApplicationError:
            prompt = await _prompt(agent, given := origin.mended)
    elif start.fork is None:
        prompt = await _prompt(agent, given)
    return await transact(lambda db: _begin(db, runtime, agent, start, given, prompt, execution), 3)


def _meet(run: Run, execution: str) -> Run:
    # Temporal lets an id be used again only once its workflow has closed.
    if run.row.execution != execution and run.state.phase not in ENDED:
        moves.stop(run, "Terminated", "Its workflow was closed before the run had ended.")
    begin_trace(run)
    return run


def _check_same(run: Run, start: Start) -> None:
    if run.row.fingerprint != keys.fingerprint(start):
        raise _refusal(
            "IdInUse",
            f"The id {run.id} belongs to a run with another agent, input or principal. "
            "Use a new id.",
        )


def _begin(
    db: Connection,
    runtime: Runtime,
    agent: Agent,
    start: Start,
    given: Any,
    prompt: Any,
    execution: str,
) -> Report:
    origin = origins.find(db, runtime, start)
    run = Run.create(
        db,
        run_id(),
        workflow_name=agent.name,
        idempotency_key=keys.run_key(runtime.installation, run_id()),
        principal=origin.principal.model_dump(mode="json"),
        input=origin.input if start.fork else given,
        fingerprint=keys.fingerprint(start),
        namespace_id=runtime.namespace_id,
        task_queue=runtime.task_queue,
        execution=execution,
        agent_version=agent.version,
        model=agent.model_name,
        **origin.columns,
    )
    if run.state.phase is Phase.PENDING:
        run.mask.mark(agent.sensitive)
        asked = None
        if start.fork:
            forks.copy(run, start.fork, origin.entries)
        else:
            asked = brief(run.mask.words(run.mask.hide("input", prompt)))
            run.say(Role.FEEDBACK if start.parent else Role.USER, dumps(clean(prompt)))
        # Text cannot be masked while it is streamed, and a run may inherit a mask.
        terms = {"searchable": runtime.searchable, "stream": agent.stream and not run.mask.stored}
        started = Outcome(
            trigger=Trigger.STARTED,
            terms=agent.terms.model_copy(update=terms),
            inherited_steps=start.fork.step - 1 if start.fork else 0,
        )
        report = moves.advance(run, started, asked=asked)
        begin_trace(run)
    else:
        _check_same(run, start)
        report = Report(state=_meet(run, execution).state)
    run.save()
    return report


def _read(count: int, argument: RawValue) -> Start:
    if count != 1:
        raise _refusal("InvalidStart", f"{_SHAPE} It was given {count} arguments.")
    if len(argument.payload.data) > MAX_JSON_BYTES + _ENVELOPE:
        raise _refusal("InvalidInput", f"The start is over the limit of {MAX_JSON_BYTES} bytes.")
    try:
        value = activity.payload_converter().from_payload(argument.payload)
    except Exception:
        raise _refusal("InvalidStart", f"{_SHAPE} Its argument cannot be read as JSON.") from None
    if any(map(too_deep, value.values() if isinstance(value, dict) else [value])):
        raise _refusal("InvalidInput", f"The input is nested more than {MAX_DEPTH} levels deep.")
    try:
        start = Start.model_validate(value)
        keys.fingerprint(start)
    except ValidationError as error:
        raise _refusal("InvalidStart", f"{_SHAPE} {in_words(problems(error))}.") from None
    except ValueError:
        raise _refusal("InvalidInput", "The input holds NaN or infinity.") from None
    return start


async def _agent(runtime: Runtime, name: str) -> Agent:
    if name in runtime.agents:
        return runtime.agents[name]
    if await runtime.journal.transact(lambda db: registry.served(db, runtime.task_queue, name), 3):
        raise Later("AgentElsewhere", f"Another worker serves the agent {name}.")
    raise _refusal(
        "UnknownAgent",
        f"Unknown agent {name!r}. The task queue {runtime.task_queue!r} serves: "
        f"{', '.join(runtime.agents)}.",
    )


async def _prompt(agent: Agent, given: Any) -> Any:
    def validated() -> Any:
        value = agent.input.validate_json(dumps(clean(given)))
        return agent.input.dump_python(value, mode="json", by_alias=True)

    try:
        prompt = await hooks.call(validated, seconds(agent.limits.hook_timeout))
    except ValidationError as error:
        problem = redact(in_words(problems(error)))
    except Exception as error:
        problem = f"its input_type raised {type(error).__name__}"
    else:
        if not isinstance(prompt, str) or prompt.strip():
            return prompt
        problem = "it is empty"
    raise _refusal("InvalidInput", f"Invalid input for the agent {agent.name}: {problem}.")


def _refusal(type: str, message: str) -> ApplicationError:
    # Benign, or the SDK would log a caller's mistake as a crash, with tracebacks.
    benign = ApplicationErrorCategory.BENIGN
    return ApplicationError(clean(message), type=type, non_retryable=True, category=benign)
