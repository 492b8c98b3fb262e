"""What an oracle can do, and what an answer must satisfy."""

import math
from dataclasses import dataclass

from race_tui.support.errors import InputError
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.cells import format_cell, spell_cell
from race_tui.table.table import ValueColumn


@dataclass(frozen=True)
class Answer:
    row: str
    column: str
    before: Cell
    after: Cell
    is_correction: bool


@dataclass(frozen=True)
class Skip:
    row: str
    column: str


Move = Answer | Skip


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
    """`given` if it lies inside `known`. An end that it leaves unsaid stays as it was."""
    if isinstance(known, Options):
        assert isinstance(given, Options)
        return given if given.names and given.names <= known.names else None
    assert isinstance(given, Interval)
    low = known.low if given.low == -math.inf else given.low
    high = known.high if given.high == math.inf else given.high
    return Interval(low, high) if known.low <= low <= high <= known.high else None


def corrected(known: Cell, given: Cell, column: ValueColumn) -> Cell:
    if given == known:
        raise InputError(f"{format_cell(given, column)} is already what is recorded")
    return given
