"""The moves that an oracle can make, and the checks on an answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from race_tui.support.errors import InputError
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.cells import format_cell, spell_cell
from race_tui.table.notation.numbers import format_number
from race_tui.table.table import ValueColumn


@dataclass(frozen=True)
class Answer:
    """A cell, named by its row's id and its column, goes from `before` to `after`."""

    row: str
    column: str
    before: Cell
    after: Cell
    is_correction: bool
    """Whether it may contradict `before`, or bring a new class or category."""


@dataclass(frozen=True)
class Skip:
    """The oracle cannot tell, so the cell is not asked again."""

    row: str
    column: str


@dataclass(frozen=True)
class Limits:
    """A person states what some number columns can hold. Their open cells are cut to that."""

    columns: dict[str, Interval]


Move = Answer | Skip | Limits
Ranges = Mapping[str, Interval | tuple[float, float]]
"""By column, the least and the greatest value that it can hold."""


def limit_texts(limits: Mapping[str, Interval]) -> list[str]:
    """Each as it would be typed: COLUMN=LOW:HIGH."""

    def end(value: float) -> str:
        return format_number(value) if math.isfinite(value) else ""

    return [f"{name}={end(limit.low)}:{end(limit.high)}" for name, limit in limits.items()]


class OutOfRangeError(InputError):
    """The answer contradicts the table. Only a deliberate correction may do that."""


def narrowed(known: Cell, given: Cell, column: ValueColumn) -> Cell:
    """The cell after an answer, which has to lie inside it and tell something new."""
    inside = contained(known, given)
    if inside is None:
        raise OutOfRangeError(
            f"{format_cell(given, column)} is outside what is recorded: {spell_cell(known)}"
        )
    if inside == known:
        raise InputError(f"this adds nothing to what is recorded: {spell_cell(known)}")
    return inside


def contained(known: Cell, given: Cell) -> Cell | None:
    """`given` if it lies inside `known`, else None. An unbounded end takes `known`'s."""
    if isinstance(known, Interval) and isinstance(given, Interval):
        low = known.low if given.low == -math.inf else given.low
        given = Interval(low, known.high if given.high == math.inf else given.high)
    return given if overlap(known, given) == given else None


def overlap(one: Cell, other: Cell) -> Cell | None:
    """The values that both cells allow, or None if there are none."""
    if isinstance(one, Options) and isinstance(other, Options):
        return Options(names) if (names := one.names & other.names) else None
    assert isinstance(one, Interval) and isinstance(other, Interval)
    low, high = max(one.low, other.low), min(one.high, other.high)
    return Interval(low, high) if low <= high else None


def covers(wider: Cell, cell: Cell) -> bool:
    """Whether `wider` allows every value that `cell` does."""
    return type(wider) is type(cell) and overlap(wider, cell) == cell
