"""The transition table, and a seeded simulation of whole runs against the guarantees."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from interlock import Retry
from interlock.contracts.machine import (
    ENDED,
    REPLY,
    TRANSITIONS,
    Batch,
    IllegalTransition,
    Outcome,
    Phase,
    Reason,
    RunConfig,
    State,
    Trigger,
    Waiting,
    advance,
)
from interlock.contracts.tasks import task_for
from interlock.core.attempts import Attempt, AttemptStatus, RetryDecision, doubtful, plan
from interlock.core.policy import Policy

EFFECTS = ("read", "idempotent", "write")  # also the names of the simulated tools
KEY_TTL = 1000
PARKS = {
    RetryDecision.UNKNOWN: Reason.OUTCOME_UNKNOWN,
    RetryDecision.EXHAUSTED: Reason.RETRIES_EXHAUSTED,
    RetryDecision.BROKEN: Reason.TOOL_FAILED,
}


def test_a_move_that_is_not_in_the_table_raises():
    illegal = {(phase, trigger) for phase in Phase for trigger in Trigger} - TRANSITIONS.keys()
    assert {(phase, trigger) for phase in ENDED for trigger in Trigger} <= illegal
    for phase, trigger in illegal:
        with pytest.raises(IllegalTransition):
            advance(State(phase=phase), Outcome(trigger=trigger))


class Call:
    def __init__(self, tool):
        self.tool = tool
        self.policy = Policy(
            dependency="t", effect=tool, retry=Retry(max_attempts=3), timeout=5, key_ttl=KEY_TTL
        )
        self.attempts = []
        self.allowed_in = None  # a generation
        self.has_result = False
        self.applied = 0  # the target's own count
        self.key_seen_at = None

    @property
    def in_doubt(self):
        return self.tool != "read" and not self.has_result and bool(doubtful(self.attempts))


class Simulation:
    """A random model, rules, target and operator around the real `advance` and `plan`."""

    def __init__(self, seed, seen):
        self.random, self.seen = random.Random(seed), seen
        self.state, self.calls = State(), []
        self.now = datetime(2026, 1, 1, tzinfo=UTC)
        self.replies = 0  # since a human last spoke
        self.rejected_at = {}  # tool -> steps, in a row
        self.stalled_at = set()

    def chance(self, of):
        return self.random.random() < of

    def run(self):
        for _ in range(5000):
            if self.state.phase in ENDED:
                return
            self.now += timedelta(seconds=self.random.choice([1, 1, 1, 30, KEY_TTL]))
            if self.chance(0.02):
                self.move(self.random.choice([Trigger.CANCELLED, Trigger.STOPPED]))
            elif self.chance(0.01) and (self.state.phase, Trigger.PARKED) in TRANSITIONS:
                self.move(Trigger.PARKED, reason=Reason.HOOK_FAILED)
            elif self.chance(0.02) and self.can_be_interrupted():
                self.calls = []
                self.move(Trigger.INTERRUPTED)
            else:
                task_for(self.state)
                getattr(self, self.state.phase)()
        raise AssertionError("the run never ended")

    def can_be_interrupted(self):
        begun = any(call.has_result or call.in_doubt for call in self.calls)
        legal = (self.state.phase, Trigger.INTERRUPTED) in TRANSITIONS
        return legal and self.state.config.conversational and not begun

    def move(self, trigger, **facts):
        before = self.state
        outcome = Outcome(trigger=trigger, calls=tuple(c.tool for c in self.calls), **facts)
        after = self.state = advance(before, Outcome.model_validate(outcome.wire()))
        self.seen[before.phase, trigger] += 1
        self.seen[after.reason] += 1
        # 5: one transition at a time, and it survives the journal and a reset.
        assert after.position == before.position + 1
        assert State.model_validate(after.wire()) == after
        # 1: the only way to a tool.
        if after.phase is Phase.EXECUTING:
            waits = trigger in (Trigger.DEFERRED, Trigger.RELEASED)
            assert before.phase is Phase.EXECUTING if waits else trigger is Trigger.ALLOWED
        # 7: parked with a reason, and resumed with the same calls.
        assert (after.phase is Phase.DEAD_LETTERED) == (after.reason is not None)
        if after.phase is Phase.REASONING:
            assert not self.calls, "the model is asked while a call has no answer"
        for tool in outcome.rejected:
            self.rejected_at.setdefault(tool, set()).add(after.step)
        for tool in (*outcome.succeeded, REPLY) if outcome.succeeded else ():
            self.rejected_at.pop(tool, None)
        # 4: repairs are bounded, and no run is parked for fewer.
        stuck = any(len(self.rejected_at[t]) >= after.config.max_repairs for t in outcome.rejected)
        assert stuck == (after.reason is Reason.FIXATION)
        if outcome.changed or trigger in (Trigger.MESSAGE, Trigger.RESUMED):
            self.stalled_at.clear()
        elif outcome.changed == 0:
            self.stalled_at.add(after.step)
        if after.phase is Phase.REASONING or after.reason is Reason.NO_PROGRESS:
            assert (len(self.stalled_at) >= 2) == (after.reason is Reason.NO_PROGRESS)

    def pending(self):
        limits = {"max_steps": self.random.randint(1, 8), "max_repairs": self.random.randint(1, 3)}
        self.move(
            Trigger.STARTED,
            config=RunConfig(conversational=self.chance(0.5), max_stalls=2, **limits),
        )

    def reasoning(self):
        if self.chance(0.02):  # as an undo does
            return self.move(Trigger.DEFERRED, waiting=Waiting(kind="write", why=""))
        if self.chance(0.01):
            return self.move(Trigger.FINISHED)
        self.replies += 1
        assert self.replies <= self.state.config.max_steps  # 4
        if self.chance(0.15):
            self.move(Trigger.MALFORMED, rejected={REPLY: "empty_reply"})
        elif self.chance(0.2):
            self.move(Trigger.ANSWERED)
        else:
            self.calls = [
                Call(self.random.choice(EFFECTS)) for _ in range(self.random.randint(1, 3))
            ]
            self.move(Trigger.PROPOSED)

    def guardrail(self):
        call = self.calls[0]
        if self.state.waiting:
            self.move(Trigger.RELEASED)
        elif call.has_result:
            self.move(Trigger.RECALLED)
        elif not call.in_doubt and self.chance(0.05):
            self.move(Trigger.DEFERRED, waiting=Waiting(kind="hold", why=""))
        elif not call.in_doubt and self.chance(0.2):
            self.tell_failure(Trigger.DENIED)
        elif not call.in_doubt and self.chance(0.1):
            self.move(Trigger.ASKED)
        else:
            call.allowed_in = self.state.generation
            self.move(Trigger.ALLOWED, batch=Batch(slots=(0,), tools=(call.tool,)))

    def awaiting_approval(self):
        self.move(Trigger.DECIDED)

    def executing(self):
        call, generation, batch = self.calls[0], self.state.generation, self.state.batch
        move = plan(call.policy, call.attempts, generation, self.now)
        if call.has_result:
            self.move(Trigger.RETURNED)
        elif move is RetryDecision.SEND and not call.in_doubt and self.chance(0.05):
            self.move(Trigger.STALE)
        elif move is RetryDecision.SEND:
            assert call.allowed_in == generation  # 1
            self.send(call)
            assert sum(a.generation == generation for a in call.attempts) <= 3  # 4
        elif move is RetryDecision.PENDING and not self.state.waiting:
            self.move(Trigger.DEFERRED, waiting=Waiting(kind="result", why=""), batch=batch)
        elif move is RetryDecision.PENDING:  # the target's word arrives
            call.has_result = bool(call.applied)
            call.attempts[-1].ending = AttemptStatus.OK if call.applied else AttemptStatus.REJECTED
            self.move(Trigger.RELEASED, batch=batch)
        elif move is RetryDecision.BUSY:
            call.attempts[-1].ending = AttemptStatus.LOST
        elif move is RetryDecision.FEEDBACK:
            self.tell_failure(Trigger.REJECTED)
        elif move in PARKS:
            self.move(Trigger.PARKED, reason=PARKS[move])

    def send(self, call):
        ending = self.random.choice([*AttemptStatus, AttemptStatus.OK, AttemptStatus.OK, None])
        honest_no = ending in (
            AttemptStatus.REJECTED,
            AttemptStatus.UNAVAILABLE,
            AttemptStatus.UNSENT,
        )
        if (
            call.tool != "read"
            and not honest_no
            and (ending is AttemptStatus.OK or self.chance(0.5))
        ):
            remembered = (
                call.key_seen_at and (self.now - call.key_seen_at).total_seconds() < KEY_TTL
            )
            if not (call.tool == "idempotent" and remembered):
                call.applied, call.key_seen_at = call.applied + 1, self.now
        assert call.applied <= 1  # 2
        call.has_result = ending is AttemptStatus.OK
        number, generation, now = len(call.attempts) + 1, self.state.generation, self.now
        attempt = Attempt("", "", number, generation, call.tool, "", now, now, now, ending=ending)
        attempt.retry_at = now + timedelta(seconds=self.random.choice([0, 10]))
        call.attempts.append(attempt)

    def tell_failure(self, trigger):
        call = self.calls.pop(0)
        assert not call.applied  # 3
        self.move(trigger, rejected={call.tool: "no"})

    def validating(self):
        if self.calls:
            self.move(
                Trigger.VERIFIED, succeeded=(self.calls.pop(0).tool,), changed=int(self.chance(0.5))
            )
        elif self.chance(0.3):
            self.move(Trigger.INVALID, rejected={"final_result": "invalid_output"})
        else:
            self.move(Trigger.REPLIED if self.state.config.conversational else Trigger.FINISHED)

    def awaiting_input(self):
        self.replies, self.rejected_at = 0, {}
        self.move(Trigger.MESSAGE if self.chance(0.7) else Trigger.CLOSED)

    def dead_lettered(self):
        """An operator who retries blindly, or looks at the target and tells the truth."""
        call = self.calls[0] if self.calls else None
        if call and call.in_doubt and self.chance(0.5):
            call.has_result = bool(call.applied)
            for attempt in call.attempts:
                attempt.ending, attempt.cleared = (
                    attempt.ending or AttemptStatus.LOST,
                    not call.applied,
                )
        config = self.state.config
        if self.state.reason is Reason.LIMIT_REACHED:
            config = config.model_copy(update={"max_steps": 2 * config.max_steps})
        self.rejected_at = {}
        self.move(Trigger.RESUMED, config=config)


def test_the_guarantees_hold_after_every_event_of_a_thousand_runs():
    seen = Counter()
    for seed in range(1000):
        try:
            Simulation(seed, seen).run()
        except AssertionError as error:
            raise AssertionError(f"seed {seed}") from error
    assert TRANSITIONS.keys() <= seen.keys()
    assert {
        *PARKS.values(),
        Reason.FIXATION,
        Reason.NO_PROGRESS,
        Reason.LIMIT_REACHED,
    } <= seen.keys()
