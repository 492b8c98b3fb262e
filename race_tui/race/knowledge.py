"""Everything that is known at this point of a race. It is all that a strategy sees."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.cases import Cases, group_rows
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.proof.bounds import Bounds, bounds_of_rows
from race_tui.race.proof.dominance import Dominance
from race_tui.race.proof.duel import Duel
from race_tui.race.standing import NEVER, Eliminations, Standing
from race_tui.support.arrays import Ints
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.table.cells import Cell
from race_tui.table.table import Table, ValueColumn

MAX_WORK = 250_000_000
"""Of models times open cells, and of models times rows times classes."""
_REMEMBERED_BYTES = 16_000_000
_ENTRIES_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Questions:
    """The cells that were open at the start, row by row. No other cell ever opens."""

    row: Ints
    position: Ints
    """The column: features in order, then the label."""
    at: Ints
    """Rows by positions: the question's number, or one past the last where there is none."""

    @classmethod
    def of(cls, table: Table) -> Self:
        is_open = np.column_stack([column.open for column in value_columns(table)])
        row, position = np.nonzero(is_open)
        at = np.full(is_open.shape, len(row), dtype=np.int32)
        at[row, position] = np.arange(len(row))
        return cls(row, position, at)

    def __len__(self) -> int:
        return len(self.row)


def value_columns(table: Table) -> tuple[ValueColumn, ...]:
    return (*table.features, table.label)


def check_size(table: Table, models: int) -> None:
    per_model = max(table.open_cells, len(table) * len(table.classes))
    if per_model * models > MAX_WORK:
        raise InputError(
            f"{models:,} models are too many for a table of {len(table):,} rows, "
            f"{len(table.classes)} classes and {table.open_cells:,} open cells; "
            f"race at most {MAX_WORK // per_model:,} of them, or fewer rows"
        )


class Knowledge:
    def __init__(
        self, table: Table, pool: Pool, loss: Loss, dominance: Dominance, progress: Progress
    ) -> None:
        check_size(table, len(pool))
        self.start = self.table = table
        self.pool = dominance.judge(pool)
        self.loss, self.dominance = loss, dominance
        self.boxes = Boxes.of(table)
        self.questions = Questions.of(table)
        self.is_open = np.ones(len(self.questions), dtype=bool)
        self.changes = 0
        self.changed_at = np.zeros(len(table), dtype=np.int64)
        """Per row, the count of changes at its last one. Caches go by it."""
        self._bounds, self.unsettled = bounds_of_rows(
            self.pool, self.boxes, np.arange(len(table)), progress
        )
        self._recent_rows: dict[int, Bounds] = {}
        self._lineup: tuple[Ints, Pool] = (np.arange(len(pool)), self.pool)
        nobody = np.full(len(pool), NEVER)
        self.standing = self._stand(Eliminations(nobody, nobody), 0)

    def change(self, row: int, position: int, cell: Cell, before: Eliminations, step: int) -> None:
        """Set a cell, and judge the models from the eliminations that stood before."""
        rows = np.array([row])
        old = self._recent_rows.pop(row, None) or bounds_of_rows(self.pool, self.boxes, rows)[0]
        column = value_columns(self.table)[position].with_cell(row, cell)
        self.table = self.table.with_column(column)
        self.boxes.put(slice(row, row + 1), position, column)
        if (question := self.questions.at[row, position]) < len(self.questions):
            self.is_open[question] = cell.is_open
        self.changes += 1
        self.changed_at[row] = self.changes

        new, self.unsettled[rows] = bounds_of_rows(self.pool, self.boxes, rows)
        self._bounds += new - old
        self._recent_rows[row] = new
        if len(self._recent_rows) > max(1, _REMEMBERED_BYTES // new.pairs.nbytes):
            del self._recent_rows[next(iter(self._recent_rows))]
        self.standing = self._stand(before, step)

    def _stand(self, before: Eliminations, step: int) -> Standing:
        pairs = self.dominance.pairs(self._bounds)
        return Standing(self._bounds.low, self._bounds.high, pairs, before.after(pairs, step))

    def changed_since(self, changes: int) -> Ints:
        return np.flatnonzero(self.changed_at > changes)

    def lineup(self, leader: int) -> Ints:
        """The leader, then its undominated rivals."""
        undominated = self.standing.undominated
        return np.concatenate([[leader], undominated[undominated != leader]])

    def duels(
        self, lineup: Ints, rows: Ints, reshape: Callable[[Cases], Cases] | None = None
    ) -> Iterator[Duel]:
        """The rows on which some loss is open. `reshape` may alter their boxes first."""
        rows = rows[self.unsettled[rows]]
        if not len(rows):
            return
        if not np.array_equal(lineup, self._lineup[0]):
            self._lineup = lineup, self.pool.take(lineup)
        pool = self._lineup[1]
        batch = _ENTRIES_AT_ONCE // (len(pool) * (len(pool.layout.classes) - 1) + 1)
        for group in group_rows(self.boxes, rows, batch):
            group = replace(group, cases=reshape(group.cases)) if reshape else group
            yield Duel(group, pool.study(group))
