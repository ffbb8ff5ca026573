"""The metrics. Every label's values come from our own code or from the agents' definitions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from opentelemetry.metrics import CallbackOptions, Histogram, Meter, Observation

from interlock.agents.agent import Agent
from interlock.contracts.events import AttemptEndEvent, AuditEvent, TransitionEvent
from interlock.contracts.machine import ENDED, Phase, Reason, Trigger
from interlock.contracts.payloads import OUTPUT_TOOL
from interlock.guardrails.feedback import ALREADY_DONE
from interlock.journal.database import Journal
from interlock.journal.queries import telemetry
from interlock.journal.queries.telemetry import PAGE, Step
from interlock.journal.transaction import RunTransaction
from interlock.stats import tally
from interlock.telemetry import names
from interlock.telemetry.names import AGENT, OUTCOME, PHASE, TOOL

# The conventions' buckets, and for phases some more: a run may wait for days.
_SECONDS = [0.01 * 2**n for n in range(14)]
_WAITS = [*_SECONDS, 300, 900, 3600, 4 * 3600, 86400, 7 * 86400]
_TOKENS = [4.0**n for n in range(14)]
_COSTS = [float(f"{digit}e{power}") for power in range(-4, 2) for digit in (1, 3)]

# By task queue, for the whole process: the SDK keeps only the first callback of a gauge.
_backlogs: dict[str, dict[tuple[str, str], tuple[int, float]]] = {}


class Metrics:
    def __init__(self, meter: Meter, agents: Mapping[str, Agent], task_queue: str) -> None:
        self._agents, self._task_queue = agents, task_queue
        self._steps: list[Step] = []  # ended, and not yet counted

        def histogram(name: str, unit: str, about: str, buckets: Sequence[float]) -> Histogram:
            return meter.create_histogram(
                name, unit, about, explicit_bucket_boundaries_advisory=buckets
            )

        counter = meter.create_counter
        self._transitions = counter("interlock.transitions", "{transition}", "Moves between phases")
        self._attempts = counter("interlock.tool.attempts", "{attempt}", "Attempts at tool calls")
        self._verdicts = counter("interlock.guardrail.verdicts", "{verdict}", "Verdicts on calls")
        self._verifications = counter(
            "interlock.verifications", "{verification}", "Checks of results and outputs"
        )
        self._suppressed = counter(
            "interlock.effects.suppressed", "{write}", "Writes that were not made a second time"
        )
        self._deliveries = counter(
            "interlock.deliveries", "{delivery}", "Outcomes that were given to pending calls"
        )
        self._undos = counter("interlock.undos", "{run}", "Undos that have ended")
        self._wait_time = histogram("interlock.wait.duration", "s", "Time in a long wait", _WAITS)
        self._pending_time = histogram(
            "interlock.tool.pending.duration", "s", "Time until a pending call's outcome", _WAITS
        )
        self._phase_time = histogram("interlock.phase.duration", "s", "Time in a phase", _WAITS)
        self._tool_time = histogram("interlock.tool.duration", "s", "Time of an attempt", _SECONDS)
        self._step_tokens = histogram(
            "interlock.step.tokens", "{token}", "Tokens of a step", _TOKENS
        )
        self._run_tokens = histogram("interlock.run.tokens", "{token}", "Tokens of a run", _TOKENS)
        self._run_cost = histogram("interlock.run.cost", "{USD}", "Model cost of a run", _COSTS)
        self._delta = histogram(
            "interlock.state.delta", "{fact}", "What a step brought that was new", (0, 1, 2, 4, 8)
        )
        self._model_time = histogram(
            "gen_ai.client.operation.duration", "s", "GenAI operation duration.", _SECONDS
        )
        self._model_tokens = histogram(
            "gen_ai.client.token.usage",
            "{token}",
            "Number of input and output tokens used.",
            _TOKENS,
        )
        gauge = meter.create_observable_gauge
        gauge(
            "interlock.dead_letters.open", [partial(_backlog, 0)], "{letter}", "Open dead letters"
        )
        gauge(
            "interlock.dead_letters.age", [partial(_backlog, 1)], "s", "Age of the oldest open one"
        )

        self._start_at_zero()

    def _start_at_zero(self) -> None:
        """Prometheus sees no increase in a series that begins at one, and these events are rare."""
        for agent in self._agents.values():
            for name in (*agent.tools, OUTPUT_TOOL):
                self._verifications.add(0, {AGENT: agent.name, TOOL: name, OUTCOME: "failed"})
            for name, tool in agent.tools.items():
                for why in ("repeat", ALREADY_DONE.code) if tool.policy.effect != "read" else ():
                    self._suppressed.add(0, {AGENT: agent.name, TOOL: name, names.REASON: why})

    def observe(self, run: RunTransaction, events: Sequence[AuditEvent]) -> None:
        config = run.state.config
        for event in events:
            seconds = (event["execution_duration_ms"] or 0) / 1000
            tool = event["tool_name"] and names.tool_of(event, config, self._agents)
            labels = {AGENT: config.agent, TOOL: tool or OUTPUT_TOOL}
            match event["event_type"]:
                case "transition" if config.undo_of:  # it would pass for a run that cost nothing
                    if (to := event["output_payload"]["to"]) in ENDED:
                        self._undos.add(1, {AGENT: config.agent, OUTCOME: str(to)})
                case "transition":
                    self._transition(run, event, seconds)
                case "tool_result" | "tool_error":
                    labels[OUTCOME] = event["output_payload"]["outcome"]
                    if event["output_payload"].get("waited"):
                        self._pending_time.record(seconds, labels)
                    else:
                        self._attempts.add(1, labels)
                        self._tool_time.record(seconds, labels)
                case "delivery":
                    status = event["output_payload"]["status"]
                    self._deliveries.add(1, labels | {"interlock.status": status})
                case "model_reply" | "model_error" | "late_outcome" if not tool:
                    self._model_call(run, event, seconds)
                case "verification":
                    outcome = "passed" if event["verified"] else "failed"
                    self._verifications.add(1, labels | {OUTCOME: outcome})
                case "verdict" if not config.undo_of:
                    got = event["output_payload"]
                    self._verdicts.add(1, labels | {"interlock.verdict": got["verdict"]})
                    if got["verdict"] == "repeat" or got.get("error") == ALREADY_DONE.code:
                        self._suppressed.add(1, labels | {names.REASON: got.get("error", "repeat")})

    def _transition(self, run: RunTransaction, event: TransitionEvent, seconds: float) -> None:
        state, left, got = run.state, event["input_payload"]["from"], event["output_payload"]
        trigger, to, agent = event["input_payload"]["trigger"], got["to"], state.config.agent
        labels = {AGENT: agent, PHASE: str(left)}
        self._transitions.add(1, labels | {names.NEXT_PHASE: str(to), names.TRIGGER: str(trigger)})
        if waited := event["input_payload"].get("waited"):
            self._wait_time.record(seconds, {AGENT: agent, names.WAITED: waited})
        elif left != Phase.PENDING:
            self._phase_time.record(seconds, labels)
        if to in ENDED:
            labels = {AGENT: agent, OUTCOME: str(to)}
            self._run_tokens.record(state.input_tokens + state.output_tokens, labels)
            if run.row.cost is not None:  # an unknown cost is not zero
                self._run_cost.record(float(run.row.cost), labels)

        # A step ends when the next one begins, or else with its turn. A park does not end it.
        cut_off = to in ENDED and state.turn_steps and left != Phase.AWAITING_INPUT
        if "step" in got["delta"] and got["delta"].get("turn_steps", 0) > 1:
            self._steps.append(Step(run.id, agent, event["step"] - 1, event["seq"]))
        elif trigger == Trigger.REPLIED or cut_off:
            self._steps.append(Step(run.id, agent, event["step"], event["seq"]))

    def _model_call(self, run: RunTransaction, event: AttemptEndEvent, seconds: float) -> None:
        got = event["output_payload"]
        labels = {AGENT: run.state.config.agent, names.OPERATION: "chat"}
        labels |= names.of_model(run.row.model)
        if event["event_type"] != "late_outcome":
            error = {} if got["outcome"] == "ok" else {names.ERROR: got["outcome"]}
            self._model_time.record(seconds, labels | error)
        if got.get("input_tokens"):
            for side, tokens in (("input", got["input_tokens"]), ("output", got["output_tokens"])):
                self._model_tokens.record(tokens, labels | {"gen_ai.token.type": side})

    async def count_steps(self, journal: Journal) -> None:
        while steps := self._steps[:PAGE]:
            found = await journal.transact(partial(telemetry.yields, steps=steps))
            del self._steps[: len(steps)]
            for agent, tokens, moves in found:
                news = sum(map(tally.news, moves or ()))
                productive = "true" if news else "false"
                self._step_tokens.record(tokens, {AGENT: agent, "interlock.productive": productive})
                self._delta.record(news, {AGENT: agent})

    async def measure_backlog(self, journal: Journal) -> None:
        """Zero is reported too, or a cleared backlog would linger in a store as its last value."""
        backlog = {(agent, each.value): (0, 0.0) for agent in self._agents for each in Reason}
        try:
            rows = await journal.transact(partial(telemetry.backlog, task_queue=self._task_queue))
        except Exception:
            self.close()
            raise
        backlog |= {(agent, why): (count, age.total_seconds()) for agent, why, count, age in rows}
        _backlogs[self._task_queue] = backlog

    def close(self) -> None:
        _backlogs.pop(self._task_queue, None)


def _backlog(index: int, _: CallbackOptions) -> Iterator[Observation]:
    for task_queue, backlog in _backlogs.copy().items():
        for (agent, reason), figures in backlog.items():
            labels = {AGENT: agent, names.REASON: reason, "interlock.task_queue": task_queue}
            yield Observation(figures[index], labels)
