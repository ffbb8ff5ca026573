"""Admission: check a start, and either begin a run or find the one that has its id."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pydantic import ValidationError
from temporalio import activity
from temporalio.common import RawValue
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.agents.gateway import Gateway
from interlock.contracts import keys
from interlock.contracts.attachments import MARK, Attachment, gathering, in_reach, reach
from interlock.contracts.machine import ENDED, Outcome, Phase, Trigger
from interlock.contracts.payloads import MAX_JSON_BYTES, ActivityResult, Principal, Start
from interlock.contracts.stored import Unstorable
from interlock.contracts.transcript import Role
from interlock.core.interruptions import Park, RetryActivity
from interlock.core.policy import seconds
from interlock.errors import Invalid, NoSuchRun, Refused
from interlock.guardrails.frozen_arguments import load_arguments
from interlock.journal.stores import gateway_call_rows, message_rows, registry
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.masking.redaction import redact
from interlock.runs import attachments, dry_runs, forks, sessions, transitions
from interlock.runtime import origins
from interlock.runtime.shared import Runtime, run_id
from interlock.telemetry.interceptor import begin_trace
from interlock.text import MAX_DEPTH, TooLarge, brief, clean, dumps, in_words, problems, too_deep
from interlock.values import inputs
from interlock.values.inputs import Input
from interlock.values.value_type import values_of

_ENVELOPE = 20_000  # bytes for the agent's name and the principal
_SHAPE = 'AgentRun takes one JSON object: {"agent": NAME, "input": ..., "principal": optional}.'


class _Admitted(NamedTuple):
    """A valid input."""

    kept: Any = None  # as the journal has it
    shown: Any = None
    beside: tuple[Any, ...] = ()
    files: Sequence[Attachment] = ()

    def with_files(self, shown: Any) -> Any:
        return [shown] * (shown != "") + [*self.beside] if self.beside else shown


async def admit(runtime: Runtime, execution: str, count: int, argument: RawValue) -> ActivityResult:
    if run_id() != clean(run_id()) or len(run_id().encode()) > 1000:
        raise _refusal("InvalidStart", "A workflow id must be plain text of at most 1000 bytes.")
    with suppress(NoSuchRun):
        run = await runtime.journal.update(run_id(), lambda run: _meet(run, execution), 3)
        if run.row.execution != execution:
            _check_same(run, _read(count, argument))
        return ActivityResult(state=run.state)
    start = _read(count, argument)
    try:
        return await _admit_or_refuse(runtime, start, execution)
    except ApplicationError:
        if start.call:  # or a worker would start it again
            remove = partial(gateway_call_rows.remove_unadmitted, run_id=run_id())
            await runtime.journal.transact(remove, 3)
        raise


async def _admit_or_refuse(runtime: Runtime, start: Start, execution: str) -> ActivityResult:
    agent = await _agent(runtime, start.agent)
    try:
        return await _admit_new(runtime, agent, start, execution)
    except Invalid as refusal:
        raise _refusal("InvalidInput", str(refusal)) from None
    except Refused as refusal:
        raise _refusal("InvalidStart", str(refusal)) from None


async def _admit_new(
    runtime: Runtime, agent: Agent, start: Start, execution: str
) -> ActivityResult:
    input, transact = _Admitted(), runtime.journal.transact
    values = values_of(agent.input)
    if start.parent is not None:
        origin = await transact(partial(_of_parent, runtime=runtime, start=start), 3)
        # The very value that the parent's guards were given.
        try:
            task = (await load_arguments(*origin.task))["input"] if origin.task else None
        except Park as park:
            raise Refused(park.details.detail) from None
        input = await _input(agent, lambda: Input(task, values.show(task)))
    elif not (start.fork or start.call or isinstance(agent, Gateway)) and (
        start.undo is start.recorded_run is None
    ):
        if named := start.attachments:
            by = start.principal or Principal()
            reach(await transact(lambda db: attachments.uploaded(db, named, by), 3))
        input = await _input(agent, lambda: inputs.take(values, start.input, start.exact))
        input = input._replace(files=[*in_reach(), *input.files])
    return await transact(lambda db: _begin(db, runtime, start, input, execution), 3)


def _of_parent(db: Connection, runtime: Runtime, start: Start) -> origins.Origin:
    origin = origins.find(db, runtime, start)
    if origin.task and MARK in (origin.task[2].arguments or ""):
        runtime.histories.of(RunTransaction.locked(db, start.parent or ""))  # for its files
    return origin


def _meet(run: RunTransaction, execution: str) -> RunTransaction:
    # Temporal lets an id be used again only once its workflow has closed.
    if run.row.execution != execution and run.state.phase not in ENDED:
        transitions.stop(
            run, "Terminated", "The run's Temporal workflow was closed before the run had ended."
        )
    begin_trace(run)
    return run


def _check_same(run: RunTransaction, start: Start) -> None:
    if run.row.fingerprint != keys.fingerprint(start):
        raise _refusal("IdInUse", keys.in_use(run.id))


def _begin(
    db: Connection, runtime: Runtime, start: Start, input: _Admitted, execution: str
) -> ActivityResult:
    origin = origins.find(db, runtime, start)
    agent = origins.definition(db, runtime, start, origin)
    if start.recorded_run:
        input = _Admitted(origin.input, origin.shown)
    run = RunTransaction.create(
        db,
        run_id(),
        workflow_name=agent.name,
        idempotency_key=keys.run_key(runtime.installation, run_id()),
        principal=origin.principal.model_dump(mode="json"),
        input=origin.input if start.fork or start.undo else input.kept,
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
        asked, calls = None, None
        if start.recorded_run:
            dry_runs.take_recorded_files(run, start.recorded_run)
        if start.fork:
            forks.copy(run, start.fork, origin.entries)
        elif origin.call:
            calls, asked = sessions.take_up(run, origin.call)
        elif not start.undo:
            asked = brief(run.mask.words(input.with_files(run.mask.hide("input", input.shown))))
            prompt = input.with_files(input.shown)
            if input.files and (refusal := attachments.take(run, input.files)):
                raise Invalid(f"Invalid input for the agent {agent.name}: {refusal}.")
            run.add_entry(Role.FEEDBACK if start.parent else Role.USER, dumps(clean(prompt)))
            if start.message_id:
                message_rows.add(
                    run, id=start.message_id, seq=0, closes=False, text=prompt, taken_at_position=0
                )
        config = {"searchable": runtime.searchable}
        started = Outcome(
            trigger=Trigger.STARTED,
            config=agent.config.model_copy(update=config | origin.config),
            inherited_steps=start.fork.step - 1 if start.fork else 0,
        )
        report = transitions.advance(run, started, asked=asked)
        begin_trace(run)
        if calls:
            proposed = transitions.advance(run, Outcome(trigger=Trigger.PROPOSED), calls=calls)
            report = report.then(proposed).model_copy(update={"head": run.head})
    else:
        _check_same(run, start)
        report = ActivityResult(state=_meet(run, execution).state)
    run.save()
    return report


def _read(count: int, argument: RawValue) -> Start:
    if count != 1:
        raise _refusal("InvalidStart", f"{_SHAPE} It was given {count} arguments.")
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
        raise _refusal(
            "InvalidInput", "The input holds NaN or infinity, which JSON does not have."
        ) from None
    if len(argument.payload.data) - len(start.exact or "") > MAX_JSON_BYTES + _ENVELOPE:
        raise _refusal(
            "InvalidInput",
            f"The request to start the run is over the limit of {MAX_JSON_BYTES} bytes. Shorten "
            "the input, or send it as an attachment.",
        )
    return start


async def _agent(runtime: Runtime, name: str) -> Agent:
    if name in runtime.agents:
        return runtime.agents[name]
    if await runtime.journal.transact(lambda db: registry.served(db, runtime.task_queue, name), 3):
        raise RetryActivity("AgentElsewhere", f"Another worker serves the agent {name}.")
    raise _refusal(
        "UnknownAgent",
        f"Unknown agent {name!r}. The task queue {runtime.task_queue!r} serves: "
        f"{', '.join(runtime.agents)}.",
    )


async def _input(agent: Agent, read: Callable[[], Input]) -> _Admitted:
    def validated() -> _Admitted:
        (value, given, beside), values = read(), values_of(agent.input)
        with gathering() as files:
            return _Admitted(values.dump_input(value, given), values.show(value), beside, files)

    try:
        input: _Admitted = await hooks.call(validated, seconds(agent.limits.hook_timeout))
    except ValidationError as error:
        problem = redact(in_words(problems(error)))
    except (Unstorable, TooLarge) as error:
        problem = f"it cannot be stored, because {error}"
    except Exception as error:
        problem = f"its input_type raised {type(error).__name__}"
    else:
        if input.beside or not isinstance(input.shown, str) or input.shown.strip():
            return input
        problem = "it is empty"
    raise _refusal("InvalidInput", f"Invalid input for the agent {agent.name}: {problem}.")


def _refusal(type: str, message: str) -> ApplicationError:
    # Benign, or the SDK would log a caller's mistake as a crash, with tracebacks.
    benign = ApplicationErrorCategory.BENIGN
    return ApplicationError(clean(message), type=type, non_retryable=True, category=benign)
