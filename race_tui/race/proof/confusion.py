"""A model's confusion matrix, recall and precision, as the ranges that the open cells allow."""

from dataclasses import dataclass

import numpy as np

from race_tui.models.cases import loose_rows
from race_tui.models.reach import possible_predictions
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Confusion:
    """Each range stands alone: no single completion need reach the ends of them all."""

    classes: tuple[str, ...]
    low: Ints
    high: Ints
    """Counts of rows, as true classes by predicted ones. A last column is for "gave no class"."""
    recall: Floats
    precision: Floats
    """Per class, the lowest and the highest. NaN if no completion has, or predicts, the class."""
    is_exact: bool
    """Whether each end is reached by some completion. The ranges are always safe."""


def confusion(knowledge: Knowledge, model: int) -> Confusion:
    pool, boxes = knowledge.pool.take(np.array([model])), knowledge.boxes
    true, predicted = boxes.labels, possible_predictions(pool, boxes)
    sure_true, sure_predicted = (flags & _is_single(flags)[:, None] for flags in (true, predicted))
    given, sure_given = predicted[:, :-1], sure_predicted[:, :-1]
    sure_hits, possible_hits = _count(sure_true & sure_given), _count(true & given)
    recall = _share_range(
        sure_hits, possible_hits, _count(sure_true & ~given), _count(true & ~sure_given)
    )
    precision = _share_range(
        sure_hits, possible_hits, _count(sure_given & ~true), _count(given & ~sure_true)
    )
    low, high = _crossed(sure_true, sure_predicted), _crossed(true, predicted)
    is_exact = not loose_rows(boxes, exact_on_numbers=pool.is_exact).any()
    return Confusion(pool.layout.classes, low, high, recall, precision, is_exact)


def _is_single(flags: Bools) -> Bools:
    return np.asarray(np.count_nonzero(flags, axis=1) == 1)


def _count(flags: Bools) -> Ints:
    return np.asarray(flags.sum(axis=0, dtype=np.int32))


def _crossed(true: Bools, predicted: Bools) -> Ints:
    """True classes by predicted ones: the rows that allow both."""
    rows, classes = np.divmod(np.flatnonzero(predicted), predicted.shape[1])
    order = np.argsort(classes, kind="stable")
    starts = np.searchsorted(classes[order], np.arange(1, predicted.shape[1]))
    return np.column_stack([_count(true[some]) for some in np.split(rows[order], starts)])


def _share_range(
    sure_hits: Ints, possible_hits: Ints, sure_misses: Ints, possible_misses: Ints
) -> Floats:
    """Classes by 2: the range of hits / (hits + misses), where that is defined."""
    with np.errstate(invalid="ignore"):
        lowest = sure_hits / (sure_hits + possible_misses)
        highest = possible_hits / (possible_hits + sure_misses)
    # If one end is undefined, then only hits or only misses can occur.
    return np.column_stack([np.fmin(lowest, highest), np.fmax(lowest, highest)])
