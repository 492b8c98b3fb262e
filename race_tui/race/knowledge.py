"""Everything that is known at this point of a race. It is all that a strategy sees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Boxes
from race_tui.models.cases import loose_rows
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.proof.bounds import Bounds, bounds_of_rows
from race_tui.race.proof.changes import Changes, StaleRows
from race_tui.race.proof.dominance import Dominance
from race_tui.race.proof.duel import Duel, Duels, Reshape
from race_tui.race.standing import NEVER, Eliminations, Standing
from race_tui.support.arrays import Bools, Ints
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.table.cells import Cell
from race_tui.table.table import Table, ValueColumn

MAX_WORK = 250_000_000
"""Of models times each of: rows; open cells; rows with open features times classes; and open
labels times the classes whose penalty depends on the predicted class."""
_REMEMBERED_BYTES = 16_000_000

Edit = tuple[int, int, Cell]
"""A row number, a position, and what the cell is to hold."""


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
        is_open = open_cells(table)
        row, position = np.nonzero(is_open)
        at = np.full(is_open.shape, len(row), dtype=np.int32)
        at[row, position] = np.arange(len(row))
        return cls(row, position, at)

    def __len__(self) -> int:
        return len(self.row)


def value_columns(table: Table) -> tuple[ValueColumn, ...]:
    return (*table.features, table.label)


def open_cells(table: Table) -> Bools:
    """Rows by positions."""
    return np.column_stack([column.open for column in value_columns(table)])


def _by_position(edits: Sequence[Edit]) -> dict[int, dict[int, Cell]]:
    cells: dict[int, dict[int, Cell]] = {}
    for row, position, cell in edits:
        cells.setdefault(position, {})[row] = cell
    return cells


def _restore(
    saved: Mapping[str, NDArray[Any]], rows: int, models: int
) -> tuple[Bounds, Bools, Eliminations]:
    """Raises KeyError or ValueError if an array is missing or has the wrong size."""
    low, high, step, by = (saved[key].reshape(models) for key in ("low", "high", "step", "by"))
    bounds = Bounds(low, high, saved["pairs"].reshape(models, models))
    return bounds, saved["unsettled"].astype(bool).reshape(rows), Eliminations(step, by)


def check_size(table: Table, models: int, loss: Loss | None = None) -> None:
    """Refuse a race whose work would pass `MAX_WORK`."""
    is_open = open_cells(table)
    boxed_rows, open_labels = int(is_open[:, :-1].any(axis=1).sum()), int(is_open[:, -1].sum())
    uneven_classes = 0 if loss is None else int((~loss.is_flat).sum())
    per_model = max(
        table.open_cells, len(table), boxed_rows * len(table.classes), open_labels * uneven_classes
    )
    if per_model * models > MAX_WORK:
        advice = f"race at most {MAX_WORK // per_model:,} of them, or fewer rows"
        if per_model == open_labels * uneven_classes:
            advice += ", or give penalties by true class alone"
        raise InputError(
            f"{models:,} models are too many for a table of {len(table):,} rows, "
            f"{len(table.classes):,} classes and {table.open_cells:,} open cells; {advice}"
        )


class Knowledge:
    """The table as it stands, the pool, and the bounds that follow from them.

    `unsettled` says per row whether some model's loss on it is still open. `pool` holds the models
    as the rule of dominance studies them. `table` and `standing` are replaced by each change, and
    the arrays are changed in place.

    `saved` is what `to_arrays` gave for the same table, pool, loss and dominance. With it, no row
    is studied. `start` is the table before any answer, if that was another.
    """

    def __init__(
        self,
        table: Table,
        pool: Pool,
        loss: Loss,
        dominance: Dominance,
        progress: Progress = unwatched,
        *,
        start: Table | None = None,
        saved: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        self.start, self.table = start or table, table
        check_size(self.start, len(pool), loss)
        self.pool = dominance.judge(pool)
        self.loss, self.dominance = loss, dominance
        self.boxes = Boxes.of(table)
        self.questions = Questions.of(self.start)
        self.is_open = open_cells(table)[self.questions.row, self.questions.position]
        """Per question."""
        self.changes = Changes(len(table))
        if saved is None:
            self._bounds, self.unsettled = self._bounds_of(np.arange(len(table)), progress)
            eliminations = Eliminations(*np.full((2, len(pool)), NEVER))
        else:
            self._bounds, self.unsettled, eliminations = _restore(saved, len(table), len(pool))
        self._recent_rows: dict[int, Bounds] = {}
        self._duels = Duels(self.pool, loss)
        self._is_loose = self._loose_among(self.boxes)
        self.standing = self._stand(self._bounds, eliminations, 0)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """The bounds, the unsettled rows and the eliminations, for `saved`."""
        eliminations = self.standing.eliminations
        return {**vars(self._bounds), **vars(eliminations), "unsettled": self.unsettled.copy()}

    def _bounds_of(self, rows: Ints, progress: Progress = unwatched) -> tuple[Bounds, Bools]:
        return bounds_of_rows(self.pool, self.loss, self.boxes_of(rows), rows, progress)

    def change(self, edits: Sequence[Edit], before: Eliminations, step: int) -> None:
        """Set cells, in order, and judge the models from the eliminations that stood before."""
        rows = np.array(sorted({row for row, _, _ in edits}), dtype=int)
        # The slow part comes first, so that interrupting it changes nothing.
        old, (table, boxes) = self._share_of(rows), self._after(edits, rows)
        new, unsettled = bounds_of_rows(self.pool, self.loss, boxes, rows)

        self.table = table
        self.boxes.low[rows], self.boxes.high[rows] = boxes.low, boxes.high
        self.boxes.labels[rows] = boxes.labels
        for row, position, cell in edits:
            if (question := self.questions.at[row, position]) < len(self.questions):
                self.is_open[question] = cell.is_open
        self.changes.record(rows)
        self.unsettled[rows], self._is_loose[rows] = unsettled, self._loose_among(boxes)
        self._bounds += new - old
        self._remember(rows, new)
        self.standing = self._stand(self._bounds, before, step)

    def _after(self, edits: Sequence[Edit], rows: Ints) -> tuple[Table, Boxes]:
        """The table, and the boxes of the edited rows, as the edits would leave them."""
        table, boxes = self.table, self.boxes.take(rows)
        for position, cells in _by_position(edits).items():
            column = value_columns(self.table)[position].with_cells(cells)
            table = table.with_column(column)
            boxes.put(np.arange(len(rows)), position, column.take(rows))
        return table, boxes

    def _share_of(self, rows: Ints) -> Bounds:
        """What these rows add to the bounds now."""
        bounds = self._recent_rows.get(int(rows[0])) if len(rows) == 1 else None
        if bounds is None:
            bounds = self._bounds_of(rows)[0]
            self._remember(rows, bounds)
        return bounds

    def _remember(self, rows: Ints, bounds: Bounds) -> None:
        """Keep a single row's share of the bounds, since its next answer often follows soon."""
        for row in rows.tolist():
            self._recent_rows.pop(row, None)
        if len(rows) == 1:
            self._recent_rows[int(rows[0])] = bounds
        if len(self._recent_rows) > max(1, _REMEMBERED_BYTES // bounds.pairs.nbytes):
            del self._recent_rows[next(iter(self._recent_rows))]

    def _stand(self, bounds: Bounds, before: Eliminations, step: int) -> Standing:
        pairs = self.dominance.pairs(bounds)
        return Standing(bounds.low, bounds.high, pairs, before.after(pairs, step))

    def standing_if(self, row: int, position: int, cell: Cell) -> Standing:
        """The standing that setting one cell would give. Nothing changes.

        A model that the cell would eliminate is marked as out at step 0.
        """
        rows = np.array([row])
        boxes = self._after([(row, position, cell)], rows)[1]
        new = bounds_of_rows(self.pool, self.loss, boxes, rows)[0]
        return self._stand(self._bounds + new - self._share_of(rows), self.standing.eliminations, 0)

    @property
    def is_exact(self) -> bool:
        """Whether the bounds are known to be the tightest there are. They are always safe."""
        return not (self._is_loose & self.unsettled).any()

    def _loose_among(self, boxes: Boxes) -> Bools:
        pool, dominance = self.pool, self.dominance
        if not dominance.is_exact_on_choices:
            return np.ones(len(boxes), dtype=bool)
        prices_exactly = self.loss.is_by_class or pool.lists_pieces
        is_exact = dominance.is_exact_on_numbers and pool.is_exact and prices_exactly
        return loose_rows(boxes, exact_on_numbers=is_exact)

    def boxes_of(self, rows: Ints) -> Boxes:
        """For reading only. `rows` are distinct and in rising order."""
        return self.boxes if len(rows) == len(self.boxes) else self.boxes.take(rows)

    def stale_rows(self, rows: Ints | None = None) -> StaleRows:
        """For a cache over these rows, by default all: what tells it which of them to redo."""
        return StaleRows(self.changes, rows)

    def lineup(self, leader: int) -> Ints:
        """The leader, then its undominated rivals."""
        undominated = self.standing.undominated
        return np.concatenate([[leader], undominated[undominated != leader]])

    def duels(self, lineup: Ints, rows: Ints, reshape: Reshape | None = None) -> Iterator[Duel]:
        """On those of `rows` where some loss is open. `reshape` may alter their cases first."""
        rows = rows[self.unsettled[rows]]
        return self._duels.on(lineup, self.boxes.take(rows), rows, reshape)

    def duels_on_boxes(self, lineup: Ints, boxes: Boxes, rows: Ints) -> Iterator[Duel]:
        """On those of `rows` that have open features in `boxes`, which hold only these rows."""
        boxed = np.flatnonzero(boxes.has_open_features)
        return self._duels.on(lineup, boxes.take(boxed), rows[boxed])
