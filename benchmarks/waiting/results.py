"""What a case reports."""

from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[list[str | float]]
    # Of rows that count broken guarantees, those that are not zero. They fail the command.
    faults: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, title: str, columns: dict[str, dict[str, float]]) -> Self:
        names = next(iter(columns.values()))
        rows = [[name, *(column.get(name, "") for column in columns.values())] for name in names]
        return cls([title, *columns], rows)

    @classmethod
    def checked(
        cls, title: str, figures: dict[str, str | float], must_be_zero: dict[str, int]
    ) -> Self:
        rows = [[name, value] for name, value in (figures | must_be_zero).items()]
        faults = [f"{name}: {count}" for name, count in must_be_zero.items() if count]
        return cls([title, "Result"], rows, faults)
