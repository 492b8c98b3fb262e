"""Risk intervals and pairwise bounds, as sums over rows."""

from dataclasses import dataclass

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.cases import RowGroup, group_rows
from race_tui.models.pool import Pool
from race_tui.support.arrays import Bools, Ints
from race_tui.support.progress import Progress, unwatched

_PAIRS_AT_ONCE = 800_000
_POINTS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Bounds:
    low: Ints
    high: Ints
    """Each model's fewest and most errors over all completions."""
    pairs: Ints
    """The lowest errors(k) - errors(l) over all completions."""

    @classmethod
    def zero(cls, models: int) -> "Bounds":
        none = np.zeros(models, dtype=np.int64)
        return cls(none, none, np.zeros((models, models), dtype=np.int64))

    def __add__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low + other.low, self.high + other.high, self.pairs + other.pairs)

    def __sub__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low - other.low, self.high - other.high, self.pairs - other.pairs)


def bounds_of_rows(
    pool: Pool, boxes: Boxes, rows: Ints, progress: Progress = unwatched
) -> tuple[Bounds, Bools]:
    """The rows' summed bounds, and for each row whether some model's loss is still open."""
    has_box = (boxes.low[rows] < boxes.high[rows]).any(axis=1)
    unsettled = np.zeros(len(boxes), dtype=bool)
    total = None
    points = rows[~has_box]
    for start in range(0, len(points), _POINTS_AT_ONCE):
        part = points[start : start + _POINTS_AT_ONCE]
        unsettled[part] = boxes.labels[part].sum(axis=1) > 1
        bounds = _of_points(pool.predict(boxes.low[part], part), boxes.labels[part])
        total = bounds if total is None else total + bounds
    # A case takes room for all its pairs, and for sampled points of every class.
    room = len(pool) * (len(pool) + 100 * len(pool.layout.classes)) + 10_000
    done, cases_at_once = 0, max(1, _PAIRS_AT_ONCE // room)
    for group in (
        group_rows(boxes.take(rows[has_box]), rows[has_box], 8 * cases_at_once)
        if has_box.any()
        else ()
    ):
        progress("Bounding errors", done, len(rows) - len(points))
        bounds, unsettled[group.rows] = _of_group(pool, group, cases_at_once)
        total = bounds if total is None else total + bounds
        done += len(group.rows)
    return total or Bounds.zero(len(pool)), unsettled[rows]


def _of_points(predictions: Ints, labels: Bools) -> Bounds:
    is_open = labels.sum(axis=1) > 1
    can_be_right = labels[np.arange(len(labels))[:, None], predictions]
    known_errors = (~can_be_right[~is_open]).sum(axis=0, dtype=np.int32)
    pairs = known_errors[:, None] - known_errors
    # On an open label, k can gain one error on l wherever they disagree and k can be right.
    predictions, hopeful = predictions[is_open], can_be_right[is_open]
    for of_class in np.unique(predictions[hopeful]):
        says_it = predictions == of_class
        gains = (says_it & hopeful).T.astype(np.float32) @ (~says_it).astype(np.float32)
        pairs -= gains.astype(np.int32)
    low = (~can_be_right).sum(axis=0, dtype=np.int32)
    return Bounds(low, known_errors + np.int32(len(predictions)), pairs)


def _of_group(pool: Pool, group: RowGroup, cases_at_once: int) -> tuple[Bounds, Bools]:
    rows, models = len(group.rows), len(pool)
    must_err, may_err = np.ones((rows, models), dtype=bool), np.zeros((rows, models), dtype=bool)
    terms: Ints = np.ones((rows, models, models), dtype=np.int8)
    # A single row can have more cases than fit at once.
    step = cases_at_once if rows == 1 else len(group.cases)
    for start in range(0, len(group.cases), step):
        study = pool.study(group, slice(start, start + step))
        must_err &= study.must_err.reshape(rows, -1, models).all(axis=1)
        may_err |= study.may_err.reshape(rows, -1, models).any(axis=1)
        np.minimum(terms, study.terms().reshape(rows, -1, models, models).min(axis=1), out=terms)
    low, high, pairs = (part.sum(axis=0, dtype=np.int32) for part in (must_err, may_err, terms))
    return Bounds(low, high, pairs), np.asarray((may_err & ~must_err).any(axis=1))
