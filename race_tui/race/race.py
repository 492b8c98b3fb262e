"""The race: it takes answers and gives snapshots. It knows of no file, screen or hidden truth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from operator import eq

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.knowledge import Knowledge, value_columns
from race_tui.race.moves import Answer, Move, Skip, corrected, narrowed
from race_tui.race.proof.dominance import DOMINANCE
from race_tui.race.proof.effect_cache import Effects
from race_tui.race.ranking import Ranking, Ties
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Snapshot, Status
from race_tui.race.standing import Milestone, Standing
from race_tui.race.strategies import STRATEGIES
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Bools
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.table.align import RowFinder
from race_tui.table.cells import Cell
from race_tui.table.notation.cells import parse_cell
from race_tui.table.notation.names import match_name
from race_tui.table.table import Table, ValueColumn


class Race:
    """What it asks depends on the answers in force alone, not on the way that led to them."""

    def __init__(
        self,
        table: Table,
        pool: Pool,
        settings: Settings | None = None,
        progress: Progress = unwatched,
    ) -> None:
        if Layout.of(table) != pool.layout:
            raise InputError("the pool was made for a table with other columns or classes")
        self.settings = (settings or Settings()).for_columns(table)
        self.loss = Loss.of(table, self.settings.penalties)
        self.pool = pool.under(self.loss)
        dominance = DOMINANCE[self.settings.dominance]
        self._knowledge = Knowledge(table, self.pool, self.loss, dominance, progress)
        self.tolerance = self.settings.tolerance(self.loss, table)
        self._effects = Effects(self._knowledge)
        self._ties = Ties(len(self._knowledge.questions), self.settings.seed)
        self._rows = RowFinder(table.row_ids)
        self._positions = {column.name: at for at, column in enumerate(value_columns(table))}
        prices = np.array([self.settings.price(name) for name in self._positions], dtype=np.float32)
        self._per_price = (1 / np.maximum(prices, 1e-9))[self._knowledge.questions.position]
        self._moves: list[Move] = []
        self._skipped: dict[Skip, int] = {}
        self._course = [Milestone.of(self.standing, spent=0.0)]
        self._snapshot: Snapshot | None = None

    @property
    def table(self) -> Table:
        return self._knowledge.table

    @property
    def standing(self) -> Standing:
        return self._knowledge.standing

    @property
    def step(self) -> int:
        return len(self._course) - 1

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._moves)

    @property
    def skipped(self) -> tuple[Skip, ...]:
        """The skips whose cells are still open."""
        return tuple(skip for skip, at in self._skipped.items() if self._knowledge.is_open[at])

    @property
    def course(self) -> tuple[Milestone, ...]:
        return tuple(self._course)

    def locate(self, row: str, column: str) -> tuple[int, int]:
        """A cell's row number and position, by names that may differ in case and spaces."""
        number = self._rows.find(str(row))
        if number is None:
            raise InputError(f"there is no row {row!r}")
        name = column if column in self._positions else match_name(column, tuple(self._positions))
        if name is None:
            raise InputError(f"there is no feature or label column {column!r}")
        return number, self._positions[name]

    def column(self, position: int) -> ValueColumn:
        return value_columns(self.table)[position]

    def check_answer(
        self, row: str, column: str, given: Cell | str | float, *, correct: bool = False
    ) -> Answer:
        """The move that an answer would be. Nothing changes."""
        number, position = self.locate(row, column)
        values = self.column(position)
        known = values.cell(number)
        cell = given if isinstance(given, Cell) else parse_cell(str(given), values)
        after = (corrected if correct else narrowed)(known, cell, values)
        was_open = self._knowledge.questions.at[number, position] < len(self._knowledge.questions)
        if values.name != self.table.label_name and not self.pool.reads_features:
            raise InputError(
                "these models are known by their predictions, so features cannot change"
            )
        if after.is_open and not was_open:
            raise InputError("a cell that was precise can only be corrected to one precise value")
        return Answer(self.table.row_ids[number], values.name, known, after, correct)

    def check_skip(self, row: str, column: str) -> Skip:
        number, position = self.locate(row, column)
        skip = Skip(self.table.row_ids[number], self.column(position).name)
        if not self.column(position).cell(number).is_open:
            raise InputError("this cell is not open, so there is nothing to skip")
        if skip in self._skipped:
            raise InputError("this cell is already skipped")
        return skip

    def answer(
        self, row: str, column: str, given: Cell | str | float, *, correct: bool = False
    ) -> None:
        """Narrow a cell or, with `correct`, replace what was recorded in it."""
        self.make(self.check_answer(row, column, given, correct=correct))

    def skip(self, row: str, column: str) -> None:
        self.make(self.check_skip(row, column))

    def make(self, move: Move) -> None:
        """Make a move that `check_answer` or `check_skip` has just given."""
        number, position = self.locate(move.row, move.column)
        self._snapshot = None
        self._moves.append(move)
        if isinstance(move, Skip):
            self._skipped[move] = int(self._knowledge.questions.at[number, position])
            return
        last = self._course[-1]
        self._knowledge.change([(number, position, move.after)], last.eliminations, self.step + 1)
        spent = last.spent + self.settings.price(move.column)
        self._course.append(Milestone.of(self.standing, spent))

    def undo(self) -> Move:
        """Take back the last answer or skip."""
        if not self._moves:
            raise InputError("there is nothing to undo")
        move = self._moves.pop()
        self._snapshot = None
        if isinstance(move, Skip):
            del self._skipped[move]
            return move
        del self._course[-1]
        number, position = self.locate(move.row, move.column)
        earlier = self._course[-1].eliminations
        self._knowledge.change([(number, position, move.before)], earlier, self.step)
        return move

    def requeue(self, skip: Skip) -> None:
        if skip not in self._skipped:
            raise InputError(f"row {skip.row}, {skip.column} is not skipped")
        self._snapshot = None
        self._moves.remove(skip)
        del self._skipped[skip]

    def go_to(self, moves: Sequence[Move]) -> None:
        """Undo and make moves until exactly these are in force."""
        shared = sum(1 for _ in takewhile(bool, map(eq, self._moves, moves)))
        while len(self._moves) > shared:
            self.undo()
        for move in moves[shared:]:
            self.make(move)

    def set_limits(self, budget: int | None, within: float | str) -> None:
        self.settings = replace(self.settings, budget=budget, within=within)
        self.tolerance = self.settings.tolerance(self.loss, self._knowledge.start)
        self._snapshot = None

    @cached_property
    def _strategy(self) -> Strategy:
        return STRATEGIES[self.settings.strategy](self._knowledge, self.settings.seed)

    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = self._take_snapshot()
        return self._snapshot

    def _take_snapshot(self) -> Snapshot:
        knowledge, standing = self._knowledge, self.standing
        status, within = self.status, self.tolerance
        leader = standing.safest if status == "proven" else self._strategy.leader()
        effects = self._effects.at(leader)
        if self._strategy.needs_values:
            values = effects.values()
        else:
            values = knowledge.unsettled[knowledge.questions.row].astype(np.int16)
        per_price = self._strategy.scores(leader, values, within) * self._per_price
        order, scores = self._ties.sort(per_price, self._askable())
        return Snapshot(
            table=self.table,
            pool=self.pool,
            settings=self.settings,
            loss=self.loss,
            tolerance=self.tolerance,
            status=status,
            standing=standing,
            ranking=Ranking(
                self.table, knowledge.questions, self.pool.names, leader, order, scores, effects
            ),
            moves=self.moves,
            skipped=self.skipped,
            course=self.course,
            open_cells=int(np.count_nonzero(knowledge.is_open)),
            is_exact=knowledge.is_exact,
        )

    def _askable(self) -> Bools:
        askable = self._knowledge.is_open.copy()
        askable[list(self._skipped.values())] = False
        return askable

    @property
    def status(self) -> Status:
        if self.standing.regret.min() <= self.tolerance:
            return "proven"
        if self.settings.budget is not None and self.step >= self.settings.budget:
            return "budget"
        return "running" if self._askable().any() else "stalled"
