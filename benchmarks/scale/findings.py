"""What a case reports."""

from typing import NamedTuple


class Finding(NamedTuple):
    measure: str
    value: float
    most: float | None = None  # the target, if there is one

    @property
    def met(self) -> bool | None:
        return None if self.most is None else self.value <= self.most
