"""Everything that is known at this point of a race. It is all that a strategy sees."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cached_property, lru_cache
from math import isqrt
from operator import sub
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Boxes
from race_tui.models.cases import group_rows
from race_tui.models.linear.published import as_published
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.models.prediction import possible_predictions
from race_tui.race.places import Edit, Questions, edited, open_cells, value_columns
from race_tui.race.proof.bounds import Bounds, bounds_by_row, bounds_of_rows
from race_tui.race.proof.changes import Changes, PerLeader, StaleRows
from race_tui.race.proof.duel import Duel
from race_tui.race.proof.score_bounds import score_bounds
from race_tui.race.proof.tallies import Tallies, tallies_of_rows
from race_tui.race.standing import NEVER, Eliminations, Standing
from race_tui.support.arrays import Arrays, Bools, Ints
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.table.cells import Cell
from race_tui.table.table import Table

MAX_WORK = 250_000_000
"""Of models times each of: rows; open cells; rows with open features times classes; and open
labels times the classes whose penalty depends on the predicted class."""
MAX_SCORE_PAIRS = 1_000_000
"""Under a metric such as F1: pairs of models, times the classes that count."""
_DUEL_ENTRIES = 100_000

Sums = Any
"""`Bounds`, or `Tallies` under a metric that is not additive. Both add up over rows."""


def _turns(edits: Sequence[Edit]) -> list[dict[int, int]]:
    """Each row's first edit, then each row's second and so on: its place, by rising row."""
    turns, seen = defaultdict[int, dict[int, int]](dict), Counter[int]()
    for at, (row, _, _) in sorted(enumerate(edits), key=lambda placed: placed[1][0]):
        turns[seen[row]][row] = at
        seen[row] += 1
    return list(turns.values())


def check_size(table: Table, models: int, loss: Loss | None = None) -> None:
    """Refuse a race whose work would pass `MAX_WORK`."""
    if loss is not None and not loss.metric.is_additive:
        most = isqrt(MAX_SCORE_PAIRS // len(loss.metric.counted(len(loss.classes))))
        if models > most:
            raise InputError(f"{loss.metric.title} can compare at most {most:,} models here")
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
        dominance: str,
        progress: Progress = unwatched,
        *,
        start: Table | None = None,
        saved: Arrays | None = None,
    ) -> None:
        self.start, self.table = start or table, table
        check_size(self.start, len(pool), loss)
        self.pool = as_published(pool) if dominance == "published" else pool
        self.loss, self.dominance = loss, dominance
        self.boxes = Boxes.of(table)
        self.questions = Questions.of(self.start)
        self.is_open = open_cells(table)[self.questions.row, self.questions.position]
        """Per question."""
        self.changes = Changes(len(table), saved)
        if saved is None:
            self._bounds, self.unsettled = self._bounds_of(np.arange(len(table)), progress)
            eliminations = Eliminations(*np.full((2, len(pool)), NEVER))
        else:
            kind = Bounds if loss.metric.is_additive else Tallies
            self._bounds = kind(*(saved[field.name] for field in fields(kind)))
            self.unsettled = saved["unsettled"].copy()
            eliminations = Eliminations(saved["step"], saved["by"])
        self._pool_of = lru_cache(maxsize=4)(lambda lineup: self.pool.take(np.array(lineup)))
        shape = len(table), len(loss.classes) + 1
        self.possible_classes = PerLeader(
            self.changes, lambda: np.empty(shape, dtype=bool), self._fill_classes, name="classes"
        )
        """Per model, rows by the classes that it may give. The last column is for `NO_CLASS`."""
        self._is_loose = self._loose_among(self.boxes)
        self.standing = self._stand(self._bounds, eliminations, 0)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """The bounds, the unsettled rows, the eliminations and the caches, for `saved`."""
        bounds = vars(self._bounds) | vars(self.standing.eliminations)
        return bounds | {"unsettled": self.unsettled.copy()} | self.changes.to_arrays()

    @cached_property
    def first_votes(self) -> Ints:
        """Rows by models: each class before any answer, with open features at their middle."""
        boxes = Boxes.of(self.start)
        middles = boxes.within(*boxes.observed_range()).middles()
        return self.pool.predict(middles, np.arange(len(boxes)))

    def _fill_classes(self, possible: Bools, model: int, rows: Ints) -> None:
        pool = self.pool.take(np.array([model]))
        possible[rows] = possible_predictions(pool, self.boxes_of(rows), rows)

    def _bounds_of(self, rows: Ints, progress: Progress = unwatched) -> tuple[Sums, Bools]:
        return self._sums_of(self.boxes_of(rows), rows, progress)

    def _sums_of(
        self, boxes: Boxes, rows: Ints, progress: Progress = unwatched
    ) -> tuple[Sums, Bools]:
        of_rows = bounds_of_rows if self.loss.metric.is_additive else tallies_of_rows
        return of_rows(self.pool, self.loss, boxes, rows, progress)

    def change(self, edits: Sequence[Edit], before: Eliminations, step: int) -> None:
        """Set cells, in order, and judge the models from the eliminations that stood before."""
        rows = np.array(sorted({row for row, _, _ in edits}), dtype=int)
        # The slow part comes first, so that interrupting it changes nothing.
        old, (table, boxes) = self._bounds_of(rows)[0], self._after(edits, rows)
        new, unsettled = self._sums_of(boxes, rows)
        self._adopt(edits, rows, table, boxes, unsettled)
        self._bounds += new - old
        self.standing = self._stand(self._bounds, before, step)

    def change_in_turn(
        self, edits: Sequence[Edit], before: Eliminations, step: int
    ) -> Iterator[Standing]:
        """The standing after each edit, the first being `step`. Their rows are studied together."""
        if not self.loss.metric.is_additive:
            for at, edit in enumerate(edits):
                self.change([edit], before, step + at)
                before = self.standing.eliminations
                yield self.standing
            return
        gains: dict[int, Bounds] = {}
        for turn in _turns(edits):
            rows, batch = np.array(list(turn)), [edits[at] for at in turn.values()]
            table, boxes = self._after(batch, rows)
            old, new = (
                bounds_by_row(self.pool, self.loss, of, rows) for of in (self.boxes_of(rows), boxes)
            )
            gains.update(zip(turn.values(), map(sub, new, old), strict=True))
            unsettled = np.array([(share.low < share.high).any() for share in new])
            self._adopt(batch, rows, table, boxes, unsettled)
        for at in range(len(edits)):
            self._bounds += gains[at]
            self.standing = self._stand(self._bounds, before, step + at)
            before = self.standing.eliminations
            yield self.standing

    def _adopt(
        self, edits: Sequence[Edit], rows: Ints, table: Table, boxes: Boxes, unsettled: Bools
    ) -> None:
        self.table = table
        self.boxes.low[rows], self.boxes.high[rows] = boxes.low, boxes.high
        self.boxes.labels[rows] = boxes.labels
        for row, position, cell in edits:
            if (question := self.questions.at[row, position]) < len(self.questions):
                self.is_open[question] = cell.is_open
        self.changes.record(rows)
        self.unsettled[rows], self._is_loose[rows] = unsettled, self._loose_among(boxes)

    def _after(self, edits: Sequence[Edit], rows: Ints) -> tuple[Table, Boxes]:
        """The table, and the boxes of the edited rows, as the edits would leave them."""
        table, boxes = edited(self.table, edits), self.boxes.take(rows)
        for position in {position for _, position, _ in edits}:
            boxes.put(np.arange(len(rows)), position, value_columns(table)[position].take(rows))
        return table, boxes

    def _stand(self, sums: Sums, before: Eliminations, step: int) -> Standing:
        bounds = score_bounds(sums, self.loss.metric) if isinstance(sums, Tallies) else sums
        pairs = bounds.pairs
        if self.dominance == "intervals":
            pairs = bounds.low[:, None] - bounds.high
            np.fill_diagonal(pairs, 0)
        return Standing(bounds.low, bounds.high, pairs, before.after(pairs, step))

    def standing_if(self, row: int, position: int, cell: Cell) -> Standing:
        """The standing that setting one cell would give. Nothing changes.

        A model that the cell would eliminate is marked as out at step 0.
        """
        rows = np.array([row])
        boxes = self._after([(row, position, cell)], rows)[1]
        old, new = self._bounds_of(rows)[0], self._sums_of(boxes, rows)[0]
        return self._stand(self._bounds + new - old, self.standing.eliminations, 0)

    @property
    def is_exact(self) -> bool:
        """Whether the bounds are known to be the tightest there are. They are always safe."""
        return not (self._is_loose & self.unsettled).any()

    def _loose_among(self, boxes: Boxes) -> Bools:
        if self.dominance == "intervals":
            return np.ones(len(boxes), dtype=bool)
        if not self.loss.metric.is_additive:
            return boxes.has_open_features | (self.loss.metric.average != "binary")
        prices_exactly = self.loss.is_by_class or self.pool.lists_pieces
        is_exact = self.dominance == "exact" and prices_exactly
        return self.pool.case_limit.loose_rows(boxes, exact_on_numbers=is_exact)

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

    def duels_on_boxes(self, lineup: Ints, boxes: Boxes, rows: Ints) -> Iterator[Duel]:
        """On those of `rows` that have open features in `boxes`, which hold only these rows."""
        boxed = np.flatnonzero(boxes.has_open_features)
        batch = _DUEL_ENTRIES // (len(lineup) * (len(self.loss.classes) - 1) + 1)
        for group in group_rows(boxes.take(boxed), rows[boxed], batch, self.pool.case_limit):
            yield Duel(group, self._pool_of(tuple(lineup.tolist())).study(group), self.loss)
