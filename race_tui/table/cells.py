"""What is known about one cell."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    """A number between two ends, both included. An unknown end is infinite."""

    low: float
    high: float

    @property
    def is_open(self) -> bool:
        return self.low < self.high


@dataclass(frozen=True)
class Options:
    """One of these classes or categories."""

    names: frozenset[str]

    @property
    def is_open(self) -> bool:
        return len(self.names) != 1


Cell = Interval | Options
