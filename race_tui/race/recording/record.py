"""The moves in force, and what they make of the table. No bound is worked out here."""

import math
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Self

import numpy as np

from race_tui.race.confidence.draws import Draws
from race_tui.race.measure.survey import Survey
from race_tui.race.moves import Answer, Limits, Move, Skip, narrowed
from race_tui.race.places import Edit, Place, edited, value_columns
from race_tui.race.recording.new_names import check_new_names, for_models
from race_tui.support.errors import InputError
from race_tui.table.align import RowFinder
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.cells import format_cell, spell_cell
from race_tui.table.notation.names import match_name
from race_tui.table.table import CategoryColumn, NumberColumn, Table, ValueColumn


@dataclass(frozen=True)
class Revision:
    """What an answer or stated limits did to the table that the models see."""

    edits: tuple[Edit, ...]
    reversal: tuple[Edit, ...]
    column: str | None
    """The answered column; None for limits, which are no step of the race."""
    is_test: bool
    """Whether it is paid for. Limits are free, and so is correcting an earlier answer."""
    step: int
    """The number of answers in force after it."""


class RaceRecord:
    """The moves and draws of a race. Opening a session rebuilds only this, which is cheap."""

    def __init__(self, table: Table, draw_seed: int) -> None:
        self.original = table
        """The table before any answer."""
        self.start = table
        """`original`, with the classes that answers have brought."""
        self.named = table
        """`start`, also with the categories that answers have brought."""
        self.moves: list[Move] = []
        self.revisions: list[Revision] = []
        self.skipped: dict[Skip, Place] = {}
        self.step = 0
        self.tests = 0
        """The answers that count against the budget."""
        self.draws, self.draw_seed = Draws(), draw_seed
        self.survey: Survey | None = None
        self._cells: dict[Place, Cell] = {}
        self._replaced: list[tuple[Table, Table, dict[Place, Cell | None]]] = []
        """Per revision, `start`, `named` and the entries of `_cells` as they were before it."""
        self._rows = RowFinder(table.row_ids)
        self._positions = {column.name: at for at, column in enumerate(value_columns(table))}

    def copy(self) -> Self:
        """A record with the same moves, and no draws."""
        twin = copy(self)
        twin.moves, twin.revisions = list(self.moves), list(self.revisions)
        twin.skipped, twin._cells = dict(self.skipped), dict(self._cells)
        twin._replaced, twin.draws = list(self._replaced), Draws()
        return twin

    def table(self) -> Table:
        return edited(self.named, [(*place, cell) for place, cell in self._cells.items()])

    def locate(self, row: str, column: str) -> Place:
        """A cell's row number and position, by names that may differ in case and spaces."""
        number = self._rows.find(str(row))
        if number is None:
            raise InputError(f"there is no row {row!r}")
        return number, self._position(column)

    def _position(self, column: str) -> int:
        name = column if column in self._positions else match_name(column, tuple(self._positions))
        if name is None:
            raise InputError(f"there is no feature or label column {column!r}")
        return self._positions[name]

    def column(self, position: int) -> ValueColumn:
        """A column's name and categories. Its cells are those before any answer."""
        return value_columns(self.named)[position]

    def cell(self, place: Place) -> Cell:
        return self._cells.get(place) or self.column(place[1]).cell(place[0])

    def limits(self) -> dict[str, Interval]:
        """The stated limits in force, by column."""
        limits: dict[str, Interval] = {}
        if len(self.revisions) == self.step:
            return limits
        for move in (move for move in self.moves if isinstance(move, Limits)):
            for name, new in move.columns.items():
                old = limits.get(name, new)
                limits[name] = Interval(max(old.low, new.low), min(old.high, new.high))
        return limits

    def check_answer(self, place: Place, given: Cell, *, correct: bool) -> Answer:
        row, position = place
        column, known = self.column(position), self.cell(place)
        if isinstance(given, Options) != isinstance(column, CategoryColumn):
            raise InputError(f"this kind of value does not fit the column {column.name!r}")
        if isinstance(given, Interval) and not (
            given.low <= given.high and given.low < math.inf and given.high > -math.inf
        ):
            raise InputError(f"the interval from {given.low} to {given.high} holds no number")
        if correct and given == known:
            raise InputError(f"{format_cell(given, column)} is already what is recorded")
        after = given if correct else narrowed(known, given, column)
        seen_by_models = value_columns(self.start)[position]
        if after.is_open and not seen_by_models.open[row]:
            raise InputError("a cell that was precise can only be corrected to one precise value")
        check_new_names(after, seen_by_models, is_label=column.name == self.start.label_name)
        return Answer(self.start.row_ids[row], column.name, known, after, correct)

    def checked(self, move: Move) -> Move:
        """The move under the table's own names, if it fits what is recorded now."""
        if isinstance(move, Limits):
            named = {self.column(self._position(n)).name: to for n, to in move.columns.items()}
            if not self._cut_to(Limits(named)):
                raise InputError("these narrow no open cell", field="limits")
            return Limits(named)
        place = self.locate(move.row, move.column)
        if isinstance(move, Answer):
            return self.check_answer(place, move.after, correct=move.is_correction)
        skip = Skip(self.start.row_ids[place[0]], self.column(place[1]).name)
        if not self.cell(place).is_open:
            raise InputError("this cell is not open, so there is nothing to skip")
        if skip in self.skipped:
            raise InputError("this cell is already skipped")
        return skip

    def _cut_to(self, limits: Limits) -> dict[Place, Cell]:
        """The cells that the limits would narrow, as they would be."""
        cells: dict[Place, Cell] = {}
        columns = value_columns(self.table())
        for name, limit in limits.columns.items():
            column = columns[position := self._position(name)]
            if not isinstance(column, NumberColumn):
                raise InputError(f"{name!r} is no number column", field="limits")
            low, high = np.maximum(column.low, limit.low), np.minimum(column.high, limit.high)
            if not (low <= high).all():
                row = int((low <= high).argmin())
                raise InputError(
                    f"row {self.start.row_ids[row]} has {name} {spell_cell(column.cell(row))}, "
                    f"which is not {spell_cell(limit)}",
                    field="limits",
                )
            for row in np.flatnonzero((low > column.low) | (high < column.high)).tolist():
                cells[row, position] = Interval(float(low[row]), float(high[row]))
        return cells

    def make(self, move: Move) -> None:
        """Add a move that has been checked."""
        if isinstance(move, Skip):
            self.skipped[move] = self.locate(move.row, move.column)
        elif isinstance(move, Limits):
            self._revise(self._cut_to(move), None, is_test=False)
        else:
            is_test = not move.is_correction or not any(
                isinstance(each, Answer) and (each.row, each.column) == (move.row, move.column)
                for each in self.moves
            )
            self.step += 1
            self._revise({self.locate(move.row, move.column): move.after}, move.column, is_test)
        self.moves.append(move)

    def _revise(self, cells: dict[Place, Cell], answered: str | None, is_test: bool) -> None:
        replaced = {place: self._cells.get(place) for place in cells}
        self._replaced.append((self.start, self.named, replaced))
        reversal = self._for_models(cells)
        for (_, position), cell in cells.items():
            self._admit(self.column(position), cell)
        self._cells.update(cells)
        revision = Revision(self._for_models(cells), reversal, answered, is_test, self.step)
        self.tests += is_test
        self.revisions.append(revision)
        self._note(revision.reversal, revision.edits)

    def _admit(self, column: ValueColumn, cell: Cell) -> None:
        """Add the classes or categories that an answer brings."""
        if not isinstance(cell, Options) or not isinstance(column, CategoryColumn):
            return
        if not cell.names.issubset(column.categories):
            wider = column.with_categories(sorted(cell.names))
            self.named = self.named.with_column(wider)
            if column.name == self.start.label_name:
                self.start = self.start.with_column(wider)

    def _for_models(self, places: Collection[Place]) -> tuple[Edit, ...]:
        columns = value_columns(self.start)
        return tuple((*at, for_models(self.cell(at), columns[at[1]])) for at in places)

    def _note(self, old: Sequence[Edit], new: Sequence[Edit]) -> None:
        for (row, position, before), (_, _, after) in zip(old, new, strict=True):
            self.draws.note((row, position), before, after)

    def keep_draws(self, draws: Draws, count: int) -> None:
        """Keep the first `count` of these draws, and compare what they saw with the cells now."""
        self.draws = draws.first(count, lambda place: self._for_models([place])[0][2])

    def undo(self) -> None:
        """Take back the last move."""
        if not self.moves:
            raise InputError("there is nothing to undo")
        move = self.moves.pop()
        if isinstance(move, Skip):
            del self.skipped[move]
            return
        self.start, self.named, replaced = self._replaced.pop()
        for place, cell in replaced.items():
            if cell is None:
                del self._cells[place]
            else:
                self._cells[place] = cell
        revision = self.revisions.pop()
        self._note(revision.edits, revision.reversal)
        self.step -= isinstance(move, Answer)
        self.tests -= revision.is_test

    def requeue(self, skips: Sequence[Skip]) -> None:
        for skip in skips:
            if skip not in self.skipped:
                raise InputError(f"row {skip.row}, {skip.column} is not skipped")
        gone = set(skips)
        self.skipped = {skip: at for skip, at in self.skipped.items() if skip not in gone}
        self.moves = [move for move in self.moves if not (isinstance(move, Skip) and move in gone)]

    def go_to(self, moves: Sequence[Move]) -> None:
        """Undo and make moves until exactly these are in force."""
        shared = sum(takewhile(bool, map(eq, self.moves, moves)))
        while len(self.moves) > shared:
            self.undo()
        for move in moves[shared:]:
            self.make(move)
