"""Risk intervals and pairwise bounds, as sums over rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.cases import RowGroup, group_rows
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.proof.case_losses import losses_of
from race_tui.race.proof.point_rows import point_rows
from race_tui.support.arrays import Bools, Ints
from race_tui.support.progress import Progress, unwatched

_PAIRS_AT_ONCE = 800_000


class RowSums:
    """Arrays that add up over rows."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.add, vars(self).values(), vars(other).values()))

    def __sub__(self, other: Self) -> Self:
        return type(self)(*map(np.subtract, vars(self).values(), vars(other).values()))


@dataclass(frozen=True, eq=False)
class Bounds(RowSums):
    """What some rows add to the models' losses, over all completions. The arrays are int64."""

    low: Ints
    high: Ints
    """Per model, its lowest and highest loss."""
    pairs: Ints
    """Models by models: the lowest loss(k) - loss(l), called D[k, l]."""


def bounds_of_rows(
    pool: Pool, loss: Loss, boxes: Boxes, rows: Ints, progress: Progress = unwatched
) -> tuple[Bounds, Bools]:
    """The rows' summed bounds, and for each row whether some model's loss is still open.

    `boxes` hold only these rows, and `rows` are their numbers in the table, in rising order.
    """
    none, unsettled, done = np.zeros(len(pool), np.int64), np.zeros(len(rows), dtype=bool), 0
    total = Bounds(none, none, np.zeros((len(pool), len(pool)), np.int64))
    for part, low, high, pairs in _batches(pool, loss, boxes, rows):
        total += Bounds(low.sum(axis=0, dtype=np.int64), high.sum(axis=0, dtype=np.int64), pairs)
        unsettled[np.searchsorted(rows, part)] = (low < high).any(axis=1)
        done += len(part)
        progress("Bounding errors", done, len(rows))
    return total, unsettled


def bounds_by_row(pool: Pool, loss: Loss, boxes: Boxes, rows: Ints) -> list[Bounds]:
    """As `bounds_of_rows`, but each row's own share."""
    shares: dict[int, Bounds] = {}
    for part, *arrays in _batches(pool, loss, boxes, rows, summed=False):
        wide = (array.astype(np.int64) for array in arrays)
        shares.update(zip(part.tolist(), map(Bounds, *wide), strict=True))
    return [shares[row] for row in rows.tolist()]


def _batches(
    pool: Pool, loss: Loss, boxes: Boxes, rows: Ints, *, summed: bool = True
) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """Row numbers; the lowest and highest losses, as rows by models; and the pairs' terms."""
    for part, points in point_rows(pool, loss, boxes, rows):
        terms = points.summed_terms() if summed else points.terms(slice(None), slice(None))
        yield part, points.low, points.high, terms
    boxed = np.flatnonzero(boxes.has_open_features)
    # A case takes room for all its pairs, and for each model's slopes towards every class.
    room = len(pool) * (len(pool) + 20 * len(loss.classes)) + 4_000
    cases_at_once = max(1, _PAIRS_AT_ONCE // room)
    for group in group_rows(boxes.take(boxed), rows[boxed], 8 * cases_at_once, pool.case_limit):
        low, high, terms = _of_group(pool, loss, group, cases_at_once)
        yield group.rows, low, high, terms.sum(axis=0, dtype=np.int64) if summed else terms


def _of_group(
    pool: Pool, loss: Loss, group: RowGroup, cases_at_once: int
) -> tuple[Ints, Ints, Ints]:
    rows, models = len(group.rows), len(pool)
    lows, highs, terms = [], [], None
    # A single row can have more cases than fit at once.
    step = cases_at_once if rows == 1 else len(group.cases)
    for start in range(0, len(group.cases), step):
        losses = losses_of(pool.study(group, slice(start, start + step)), loss)
        lows.append(losses.low.reshape(rows, -1, models))
        highs.append(losses.high.reshape(rows, -1, models))
        lowest = losses.terms().reshape(rows, -1, models, models).min(axis=1)
        terms = lowest if terms is None else np.minimum(terms, lowest)
    assert terms is not None
    return np.hstack(lows).min(axis=1), np.hstack(highs).max(axis=1), terms
