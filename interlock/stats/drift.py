"""Whether two sets of runs behave differently.

The calls of one run rise and fall together, so the run is the unit: each gives one value to each
measure, and a permutation test deals whole runs between the two sides. That assumes nothing about
how the values are distributed.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, computed_field

ALPHA = 0.01  # the chance of any false flag in one comparison
MIN_RUNS = 20
MAX_RUNS = 500

_DEALS = 999
_ENOUGH = 20  # deals as extreme as the real one, after which more would not matter
_MIN_CHANGE = 0.1
_MIN_MIX_CHANGE = 0.02
_MIN_USERS = 5  # a tool that fewer runs used would be the loudest by chance alone
_MAX_TOOLS = 30
_BITS = 32

Name = Literal["tool_mix", "denials", "steps", "tokens", "failed_verifications", "failures"]
# More tokens may only mean a longer prompt, and another tool mix is neither better nor worse.
_BAD = ("denials", "failed_verifications", "failures", "steps")


@dataclass
class Sample:
    """What one run did."""

    steps: int = 0
    tokens: int = 0
    denials: int = 0
    checks: int = 0
    verified: int = 0
    tools: dict[str, int] = field(default_factory=dict)  # calls of each

    def per_call(self, count: int) -> float:
        return count and count / sum(self.tools.values())


@dataclass
class VariantSample(Sample):
    """Variants run side by side, so an outage parks the runs of each alike, and parking counts."""

    failed: bool = False  # it failed or parked


class Shift(BaseModel):
    """A tool's mean share of a run's calls."""

    tool: str
    before: float
    after: float


class Measure(BaseModel):
    """One thing that a test for drift compared."""

    name: Name
    # For steps and tokens, the geometric mean of a run. For the others, its mean share. It is
    # `None` for the tool mix.
    before: float | None
    after: float | None
    # `after / before - 1`, or `None` if `before` is zero. For the tool mix, it is the share of
    # calls that moved.
    change: float | None
    p_value: float  # the p-value, corrected for the number of measures
    drifted: bool
    shifts: list[Shift] = []  # the changes in the tool mix, largest first

    @computed_field  # type: ignore[prop-decorator]
    @property
    def worse(self) -> bool:
        """Whether it has drifted to more denials, failed verifications, failures or steps."""
        return self.drifted and self.name in _BAD and (self.after or 0) > (self.before or 0)

    def __str__(self) -> str:
        if self.before is None or self.after is None:
            moves = (f"{s.tool} {s.before:.0%} to {s.after:.0%}" for s in self.shifts[:3])
            return f"{self.change:.0%} of calls moved ({', '.join(moves) or 'no calls'})"
        if self.name in ("steps", "tokens"):
            return f"{self.before:,.1f} to {self.after:,.1f} in a typical run"
        return f"{self.before:.1%} to {self.after:.1%}"


# On a log scale, a few enormous runs neither hide a change nor pass for one.
_COUNTS: dict[Name, Callable[[Sample], float]] = {
    "steps": lambda run: math.log(max(run.steps, 1)),
    "tokens": lambda run: math.log(max(run.tokens, 1)),
}
_SHARES: dict[Name, Callable[[Sample], float]] = {
    "denials": lambda run: run.per_call(run.denials),
    "failed_verifications": lambda run: run.checks and 1 - run.verified / run.checks,
}


def compare(before: Sequence[Sample], after: Sequence[Sample]) -> list[Measure]:
    """Nothing, if either side has too few runs. The same runs always give the same answer."""
    if min(len(before), len(after)) < MIN_RUNS:
        return []
    runs, cut = [*before, *after], len(before)
    users = Counter(tool for run in runs for tool in sorted(run.tools)).most_common(_MAX_TOOLS)
    mix = {tool: [run.per_call(run.tools.get(tool, 0)) for run in runs] for tool, _ in users}
    plain = {name: [of(run) for run in runs] for name, of in (_COUNTS | _SHARES).items()}
    if failed := [float(run.failed) for run in runs if isinstance(run, VariantSample)]:
        plain["failures"] = failed
    common = [mix[tool] for tool, count in users if count >= _MIN_USERS]
    mix_p, *plain_p = _holm(_p_values([common, *([each] for each in plain.values())], cut))

    shifts = [Shift(tool=t, before=fmean(x[:cut]), after=fmean(x[cut:])) for t, x in mix.items()]
    moved = sum(abs(shift.after - shift.before) for shift in shifts) / 2
    measures = [
        Measure(
            name="tool_mix",
            before=None,
            after=None,
            change=moved,
            p_value=mix_p,
            drifted=mix_p <= ALPHA and moved >= _MIN_MIX_CHANGE,
            shifts=sorted(shifts, key=lambda shift: -abs(shift.after - shift.before)),
        )
    ]
    for (name, values), p in zip(plain.items(), plain_p, strict=True):
        old, new = fmean(values[:cut]), fmean(values[cut:])
        if name in _COUNTS:
            old, new = math.exp(old), math.exp(new)
        change = new / old - 1 if old else None
        drifted = p <= ALPHA and (change is None or abs(change) >= _MIN_CHANGE)
        measures.append(
            Measure(name=name, before=old, after=new, change=change, p_value=p, drifted=drifted)
        )
    return measures


def _p_values(groups: list[list[list[float]]], cut: int) -> list[float]:
    """For each group of columns: how often chance parts the runs as sharply as `cut` does.

    A group's statistic is the sum of its columns' squared, standardised differences. Counting
    stops early by Besag and Clifford's rule, which keeps a p-value valid.
    """
    size = len(groups[-1][0])
    # A run's values lie side by side in one integer, so one `sum` adds up every column.
    packed, shift = [0] * size, 0
    layout: list[list[tuple[int, int, int]]] = []
    for columns in groups:
        layout.append([])
        for column in columns:
            scale = (2**_BITS - 1) // size / (max(column) or 1)
            whole = [int(value * scale) for value in column]
            if spread := size * sum(value * value for value in whole) - sum(whole) ** 2:
                layout[-1].append((shift, sum(whole) * cut, spread))
                packed = [run | value << shift for run, value in zip(packed, whole, strict=True)]
                shift += _BITS

    def statistic(sums: int, group: int) -> float:
        return sum(
            ((sums >> shift) % 2**_BITS * size - expected) ** 2 / spread
            for shift, expected, spread in layout[group]
        )

    real = {group: statistic(sum(packed[:cut]), group) for group in range(len(groups))}
    extreme, found, dice = dict.fromkeys(real, 0), {}, random.Random(0)
    coin = bytes(byte < 256 * cut / size for byte in range(256))
    for deal in range(1, _DEALS + 1):
        sums = sum(compress(packed, _deal(dice, coin, size, cut)))
        for group in list(extreme):
            extreme[group] += statistic(sums, group) >= real[group]
            if extreme[group] == _ENOUGH:
                found[group] = extreme.pop(group) / deal
        if not extreme:
            break
    found |= {group: (count + 1) / (_DEALS + 1) for group, count in extreme.items()}
    return [found[group] for group in real]


def _deal(dice: random.Random, coin: bytes, size: int, count: int) -> bytearray:
    """Mark `count` of `size` places, each choice as likely as any other. Quicker than a shuffle."""
    marks = bytearray(dice.randbytes(size).translate(coin))
    while surplus := marks.count(1) - count:
        for _ in range(abs(surplus)):
            marks[int(dice.random() * size)] = surplus < 0
    return marks


def _holm(p_values: list[float]) -> list[float]:
    ranked = sorted(p_values)
    scaled = [min(p * (len(ranked) - rank), 1) for rank, p in enumerate(ranked)]
    return [max(scaled[: ranked.index(p) + 1]) for p in p_values]
