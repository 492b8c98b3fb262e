"""A model's confusion matrix, recall and precision, as the ranges that the open cells allow."""

from dataclasses import dataclass

import numpy as np

from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Confusion:
    """Each range holds on its own. No single completion need reach the ends of them all."""

    classes: tuple[str, ...]
    low: Ints
    high: Ints
    """Counts of rows, as true classes by predicted ones. A last column is for "gave no class"."""
    recall: Floats
    precision: Floats
    """Per class, the lowest and the highest. NaN if no completion has, or predicts, the class."""


def confusion(knowledge: Knowledge, model: int) -> Confusion:
    true = knowledge.boxes.labels
    classes = true.shape[1]
    # One entry per row and class that the model may give to it, sorted by that class.
    possible = np.flatnonzero(knowledge.possible_classes.of(model))
    row, given = np.divmod(possible[np.argsort(possible % (classes + 1))], classes + 1)
    is_only = np.bincount(row)[row] == 1
    known = np.flatnonzero(~knowledge.table.label.open)
    label = np.full(len(true), -1)
    label[known] = true[known].argmax(axis=1)
    may_hit, is_label = (given < classes) & true[row, given % classes], label[row] == given

    def count(entries: Bools) -> Ints:
        return np.bincount(given[entries], minlength=classes)[:classes]

    hits = count(is_only & is_label), count(may_hit)
    sure_misses = np.bincount(label[known], minlength=classes) - count(is_label)
    recall = _share_range(*hits, sure_misses, true.sum(axis=0) - count(is_only & may_hit))
    precision = _share_range(*hits, count(is_only & ~may_hit), count(~is_label))

    low, is_sure = np.zeros((classes, classes + 1), dtype=int), is_only & (label[row] >= 0)
    np.add.at(low, (label[row[is_sure]], given[is_sure]), 1)
    by_class = np.split(row, np.searchsorted(given, np.arange(1, classes + 1)))
    high = np.column_stack([true[rows].sum(axis=0, dtype=np.int32) for rows in by_class])
    return Confusion(knowledge.loss.classes, low, high, recall, precision)


def _share_range(
    sure_hits: Ints, possible_hits: Ints, sure_misses: Ints, possible_misses: Ints
) -> Floats:
    """Classes by 2: the range of hits / (hits + misses), where that is defined."""
    with np.errstate(invalid="ignore"):
        lowest = sure_hits / (sure_hits + possible_misses)
        highest = possible_hits / (possible_hits + sure_misses)
    # If one end is undefined, then only hits or only misses can occur.
    return np.column_stack([np.fmin(lowest, highest), np.fmax(lowest, highest)])
