"""Comparing a recorded run with the dry run that was made from its input."""

import json
from collections import Counter
from collections.abc import Collection
from typing import Any, Literal, get_args

from pydantic import BaseModel

from interlock.contracts import dry_runs
from interlock.contracts.arguments import changed_defaults
from interlock.journal.queries.summaries import SentWrite, Summary

Result = Literal[
    "same_writes",
    "different_writes",
    "newly_denied",
    "parked",
    "unrecorded_read",
    "failed",
    "not_run",
]
_OF_FAILURE: dict[str, Result] = {
    dry_runs.WOULD_PARK: "parked",
    dry_runs.UNRECORDED_READ: "unrecorded_read",
    dry_runs.CEILING_REACHED: "not_run",
}


class RunSummary(BaseModel):
    """What a run answered and wrote, with sensitive values hidden."""

    output: Any  # its output, or a conversation's last reply
    # Each write that was sent or simulated, as its `tool` and its `arguments`.
    writes: list[dict[str, Any]]

    @classmethod
    def of(cls, run: Summary) -> "RunSummary":
        return cls(output=run.mask.output(run.output), writes=[*map(_shown, run.writes)])


class EvaluatedRun(BaseModel):
    """What a change would have made of one recorded run."""

    run_id: str  # the recorded run
    result: Result  # docs/how-to/evaluate.md explains each
    message: str = ""  # why it parked or failed, or else the first new denial
    dry_run_id: str | None = None  # the dry run, which has its own timeline
    recorded_variant: str | None = None  # the variant that the recorded run had
    before: RunSummary
    after: RunSummary | None = None
    added: list[dict[str, Any]] = []  # the writes that only the dry run made
    missing: list[dict[str, Any]] = []  # the writes that only the recorded run made
    # The arguments in which such writes differ, as `TOOL.ARGUMENT`. Their values may be hidden.
    changed: list[str] = []
    output_differs: bool = False
    tokens: int = 0
    cost: float | None = 0  # it is `None` if a model's price is not known


class Evaluation(BaseModel):
    """The result of an evaluation."""

    runs: list[EvaluatedRun]
    left_out: list[str]  # the ids of the runs whose course a person changed
    counts: dict[Result, int]  # how many runs had each result
    tokens: int
    cost: float | None  # it is `None` if a model's price is not known
    passed: bool  # whether there were runs, and all of them made the same writes

    @classmethod
    def of(cls, runs: list[EvaluatedRun], left_out: list[str]) -> "Evaluation":
        counts, costs = Counter(run.result for run in runs), [run.cost for run in runs]
        return cls(
            runs=runs,
            left_out=left_out,
            counts={result: counts[result] for result in get_args(Result)},
            tokens=sum(run.tokens for run in runs),
            cost=None if None in costs else sum(cost or 0 for cost in costs),
            passed=counts.keys() == {"same_writes"},
        )


def compare(before: Summary, after: Summary, ignore: Collection[str]) -> EvaluatedRun:
    added, missing = [], list(before.writes)
    for write in after.writes:
        if twin := next((each for each in missing if _is_same(each, write, ignore)), None):
            missing.remove(twin)
        else:
            added.append(write)
    known = {(each.tool, each.rule) for each in before.denials}
    denial = next((each for each in after.denials if (each.tool, each.rule) not in known), None)
    message = f"{denial.tool} ({denial.rule}): {denial.message}" if denial else ""
    result: Result = "different_writes" if added or missing else "same_writes"
    if after.failure and after.failure != before.failure:
        result, message = _OF_FAILURE.get(after.failure.type, "failed"), after.failure.message
    elif denial and not added:
        result = "newly_denied"
    return EvaluatedRun(
        run_id=before.id,
        result=result,
        message=message,
        dry_run_id=after.id,
        recorded_variant=before.variant,
        before=RunSummary.of(before),
        after=RunSummary.of(after),
        added=[*map(_shown, added)],
        missing=[] if after.failure else [*map(_shown, missing)],
        changed=sorted(
            {
                f"{new.tool}.{name}"
                for old, new in zip(missing, added, strict=False)
                for name in (_changed(old, new, ignore) if old.tool == new.tool else ())
            }
        ),
        output_differs=not after.failure and before.output != after.output,
        tokens=after.tokens,
        cost=after.cost,
    )


def _is_same(one: SentWrite, other: SentWrite, ignore: Collection[str]) -> bool:
    return one.tool == other.tool and not _changed(one, other, ignore)


def _changed(one: SentWrite, other: SentWrite, ignore: Collection[str]) -> set[str]:
    """An argument that a tool has gained or lost counts only if a model gave it a value."""
    if one.digest == other.digest:
        names = changed_defaults(one.arguments, other.arguments)
    else:
        old, new = json.loads(one.arguments), json.loads(other.arguments)
        names = [name for name in old | new if old.get(name, ...) != new.get(name, ...)]
    return {name for name in names if name not in ignore and f"{one.tool}.{name}" not in ignore}


def _shown(write: SentWrite) -> dict[str, Any]:
    return {"tool": write.tool, "arguments": write.shown}
