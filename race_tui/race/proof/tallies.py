"""The sums over rows that bound a metric such as F1: each class against all the others."""

from dataclasses import dataclass, replace

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.proof.bounds import RowSums, bounds_by_row
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.progress import Progress, unwatched

_ENTRIES_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Tallies(RowSums):
    """Counts of rows, as whole floats. A row is open if it may or may not have the class.

    Every array broadcasts to classes by models k by models l. They count k at its best and l at
    its worst, over all that the open features allow.
    """

    true: Floats
    """The rows that surely have the class."""
    open: Floats
    hits_k: Floats
    """On the rows that surely have the class."""
    hits_l: Floats
    predicted_k: Floats
    predicted_l: Floats
    open_k: Floats
    """The open rows that would be hits if they had the class."""
    open_l: Floats
    open_both: Floats
    hit_lead: Floats
    """The least of l's hits less k's. Unlike the counts above, it sets both on the same inputs."""
    alarm_lead: Floats
    """Likewise, the least of k's false alarms less l's."""


def tallies_of_rows(
    pool: Pool, loss: Loss, boxes: Boxes, rows: Ints, progress: Progress = unwatched
) -> tuple[Tallies, Bools]:
    """As `bounds_of_rows`: the rows' sums, and per row whether its counts are still open."""
    classes = len(loss.metric.counted(len(loss.classes)))
    per_row = classes * len(pool) ** (1 + int(boxes.has_open_features.any()))
    total, unsettled = None, []
    for part in np.array_split(np.arange(len(rows)), 1 + len(rows) * per_row // _ENTRIES_AT_ONCE):
        tallies, is_unsettled = _of_batch(pool, loss, boxes.take(part), rows[part])
        total = tallies if total is None else total + tallies
        unsettled.append(is_unsettled)
        progress("Bounding scores", sum(map(len, unsettled)), len(rows))
    assert total is not None
    return total, np.concatenate(unsettled)


def _of_batch(pool: Pool, loss: Loss, boxes: Boxes, rows: Ints) -> tuple[Tallies, Bools]:
    classes = loss.metric.counted(len(loss.classes))
    may_have = boxes.labels.T[classes, :, None]
    has = may_have & (boxes.labels.sum(axis=1, keepdims=True) == 1)
    is_open = may_have & ~has
    may_give, gives, tied = _predictions(pool, loss, boxes, rows)

    def as_k(flags: Bools) -> Floats:
        return np.asarray(flags.sum(axis=1, dtype=float)[:, :, None])

    def as_l(flags: Bools) -> Floats:
        return as_k(flags).mT

    hits_k, hits_l, open_k = as_k(has & may_give), as_l(has & gives), as_k(is_open & may_give)
    open_both = ((is_open & may_give).mT.astype(np.float32) @ gives).astype(float)
    hit_lead = hits_l - hits_k - (open_k - open_both)
    alarm_lead = as_k(~may_have & gives) - as_l(~may_have & may_give) - (open_k - open_both).mT
    boxed = boxes.has_open_features
    tallies = Tallies(
        true=as_k(has),
        open=as_k(is_open),
        hits_k=hits_k,
        hits_l=hits_l,
        predicted_k=hits_k + as_k(~has & gives),
        predicted_l=hits_l + as_l(~has & may_give),
        open_k=open_k,
        open_l=as_l(is_open & gives),
        open_both=open_both,
        hit_lead=hit_lead + (tied & may_have[:, boxed, :, None]).sum(axis=1),
        alarm_lead=alarm_lead + (tied & ~has[:, boxed, :, None]).sum(axis=1).mT,
    )
    return tallies, np.asarray((is_open | (may_give & ~gives)).any(axis=(0, 2)))


def _predictions(pool: Pool, loss: Loss, boxes: Boxes, rows: Ints) -> tuple[Bools, Bools, Bools]:
    """Classes by rows by models: whether it may give the class, and whether it surely does.

    Then classes by rows with open features by k by l: whether k may give the class and l may not,
    but never on the same inputs.
    """
    classes, boxed = loss.metric.counted(len(loss.classes)), np.flatnonzero(boxes.has_open_features)
    points = np.flatnonzero(~boxes.has_open_features)
    gives = np.zeros((len(classes), len(rows), len(pool)), dtype=bool)
    gives[:, points] = pool.predict(boxes.low[points], rows[points]) == classes[:, None, None]
    may_give = gives.copy()
    tied = np.zeros((len(classes), len(boxed), len(pool), len(pool)), dtype=bool)
    for at, label in enumerate(classes if len(boxed) else ()):
        # A model gives a class where it would make no error if that were the label.
        labels = np.tile(np.arange(len(loss.classes)) == label, (len(boxed), 1))
        errors = bounds_by_row(pool, loss, replace(boxes.take(boxed), labels=labels), rows[boxed])
        for place, (row, bounds) in enumerate(zip(boxed, errors, strict=True)):
            may_give[at, row], gives[at, row] = bounds.low == 0, bounds.high == 0
            tied[at, place] = bounds.pairs > bounds.low[:, None] - bounds.high
    return may_give, gives, tied
