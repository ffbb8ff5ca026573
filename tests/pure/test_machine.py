"""The transition table, and a seeded simulation of whole runs against the guarantees."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from interlock import Retry
from interlock.core.attempts import Attempt, Ending, Next, doubtful, plan
from interlock.core.machine import (
    ENDED,
    REPLY,
    TRANSITIONS,
    Batch,
    IllegalTransition,
    Outcome,
    Phase,
    Reason,
    State,
    Terms,
    Trigger,
    advance,
)
from interlock.core.policy import Policy
from interlock.core.tasks import task_for

EFFECTS = ("read", "idempotent", "write")  # also the names of the simulated tools
KEY_TTL = 1000
PARKS = {
    Next.UNKNOWN: Reason.OUTCOME_UNKNOWN,
    Next.EXHAUSTED: Reason.RETRIES_EXHAUSTED,
    Next.BROKEN: Reason.TOOL_FAILED,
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
            else:
                task_for(self.state)
                getattr(self, self.state.phase)()
        raise AssertionError("the run never ended")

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
        assert (after.phase is Phase.EXECUTING) <= (trigger is Trigger.ALLOWED)
        # 7: parked with a reason, and resumed with the same calls.
        assert (after.phase is Phase.DEAD_LETTERED) == (after.reason is not None)
        if after.phase is Phase.REASONING:
            assert not self.calls, "the model is asked while a call has no answer"
        for tool in outcome.rejected:
            self.rejected_at.setdefault(tool, set()).add(after.step)
        for tool in (*outcome.succeeded, REPLY) if outcome.succeeded else ():
            self.rejected_at.pop(tool, None)
        # 4: repairs are bounded, and no run is parked for fewer.
        stuck = any(len(self.rejected_at[t]) >= after.terms.max_repairs for t in outcome.rejected)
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
            Trigger.STARTED, terms=Terms(conversational=self.chance(0.5), max_stalls=2, **limits)
        )

    def reasoning(self):
        self.replies += 1
        assert self.replies <= self.state.terms.max_steps  # 4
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
        if call.has_result:
            self.move(Trigger.RECALLED)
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
        call, generation = self.calls[0], self.state.generation
        move = plan(call.policy, call.attempts, generation, self.now)
        if call.has_result:
            self.move(Trigger.RETURNED)
        elif move is Next.SEND and not call.in_doubt and self.chance(0.05):
            self.move(Trigger.STALE)
        elif move is Next.SEND:
            assert call.allowed_in == generation  # 1
            self.send(call)
            assert sum(a.generation == generation for a in call.attempts) <= 3  # 4
        elif move is Next.BUSY:
            call.attempts[-1].ending = Ending.LOST
        elif move is Next.FEEDBACK:
            self.tell_failure(Trigger.REJECTED)
        elif move in PARKS:
            self.move(Trigger.PARKED, reason=PARKS[move])

    def send(self, call):
        ending = self.random.choice([*Ending, Ending.OK, Ending.OK, None])
        honest_no = ending in (Ending.REJECTED, Ending.UNAVAILABLE, Ending.UNSENT)
        if call.tool != "read" and not honest_no and (ending is Ending.OK or self.chance(0.5)):
            remembered = (
                call.key_seen_at and (self.now - call.key_seen_at).total_seconds() < KEY_TTL
            )
            if not (call.tool == "idempotent" and remembered):
                call.applied, call.key_seen_at = call.applied + 1, self.now
        assert call.applied <= 1  # 2
        call.has_result = ending is Ending.OK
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
            self.move(Trigger.REPLIED if self.state.terms.conversational else Trigger.FINISHED)

    def awaiting_input(self):
        self.replies, self.rejected_at = 0, {}
        self.move(Trigger.MESSAGE if self.chance(0.7) else Trigger.CLOSED)

    def dead_lettered(self):
        """An operator who retries blindly, or looks at the target and tells the truth."""
        call = self.calls[0] if self.calls else None
        if call and call.in_doubt and self.chance(0.5):
            call.has_result = bool(call.applied)
            for attempt in call.attempts:
                attempt.ending, attempt.cleared = attempt.ending or Ending.LOST, not call.applied
        terms = self.state.terms
        if self.state.reason is Reason.LIMIT_REACHED:
            terms = terms.model_copy(update={"max_steps": 2 * terms.max_steps})
        self.rejected_at = {}
        self.move(Trigger.RESUMED, terms=terms)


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
