"""The scores that models are raced by, as functions of confusion matrices.

A confusion matrix is true classes by predicted ones, with a last column for "gave no class". Any
axes before those two are batch axes, and counts may be fractions.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.notation.names import match_name
from race_tui.table.table import RIGHT


@dataclass(frozen=True)
class Metric:
    """A score from 0 to 1. Each class has the ratio hits / size.

    A class's size is a weighted mean of the rows that have it and the rows that are given it. As in
    scikit-learn, a class of size 0 is left out of a mean, and scores 0 by itself.
    """

    name: str
    title: str
    """For use in a sentence."""
    average: Literal["binary", "macro", "micro"]
    """As in scikit-learn: the positive class alone, the mean over classes, or the pooled counts."""
    predicted_weight: float
    """The weight of the predicted rows in a size: 0 gives recall, and 1/2 gives F1."""
    positive: int | None = None
    """The only class that counts, if there is one. `metric_for` sets it."""

    @property
    def is_additive(self) -> bool:
        """Whether it is a mean over rows, so that sums of losses rank the models."""
        return self.average == "micro"

    def counted(self, classes: int) -> Ints:
        """The classes whose ratios count."""
        return np.arange(classes) if self.positive is None else np.array([self.positive])

    def size(self, true: Floats | Ints, predicted: Floats | Ints) -> Floats:
        return np.asarray((1 - self.predicted_weight) * true + self.predicted_weight * predicted)

    def score(self, confusion: Floats | Ints) -> Floats:
        return self.score_of(*margins(confusion))

    def score_of(
        self, hits: Floats | Ints, true: Floats | Ints, predicted: Floats | Ints
    ) -> Floats:
        """From the counts per class, which are the last axis. The arrays broadcast."""
        return np.asarray((self._per_hit(true, predicted) * hits).sum(axis=-1))

    def slope(self, confusion: Floats | Ints) -> Floats:
        """The derivative of the score by each count, in the shape of `confusion`."""
        by_hits, by_true, by_predicted = self.slopes_of(*margins(confusion))
        slope = by_true[..., None] + np.zeros(confusion.shape)
        slope[..., :-1] += by_predicted[..., None, :]
        each = np.arange(confusion.shape[-2])
        slope[..., each, each] += by_hits
        return np.asarray(slope)

    def slopes_of(
        self, hits: Floats | Ints, true: Floats | Ints, predicted: Floats | Ints
    ) -> tuple[Floats, Floats, Floats]:
        """The derivatives of `score_of` by its three arguments."""
        by_hits = self._per_hit(true, predicted)
        if self.is_additive:
            by_size = -by_hits * (by_hits * hits).sum(axis=-1, keepdims=True)
        else:
            by_size = -by_hits * ratio(hits, self.size(true, predicted))
        return by_hits, (1 - self.predicted_weight) * by_size, self.predicted_weight * by_size

    def _per_hit(self, true: Floats | Ints, predicted: Floats | Ints) -> Floats:
        """Per class, what one hit adds to the score."""
        size = self.size(true, predicted)
        counts = (size > 0) | self.is_additive
        if self.positive is not None:
            counts &= np.arange(size.shape[-1]) == self.positive
        if self.is_additive:
            return ratio(counts, (size * counts).sum(axis=-1, keepdims=True))
        return ratio(counts, size * counts.sum(axis=-1, keepdims=True))


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", "micro", predicted_weight=0),
        Metric("f1", "F1", "binary", predicted_weight=0.5),
        Metric("macro-f1", "macro-F1", "macro", predicted_weight=0.5),
        Metric("balanced-accuracy", "balanced accuracy", "macro", predicted_weight=0),
    )
}
ACCURACY = METRICS["accuracy"]
ITEM_ACCURACY = replace(ACCURACY, predicted_weight=1, positive=RIGHT)
"""On a table of outputs, a model says right once per item, so its precision is its accuracy."""


def metric_for(name: str, positive: str | None, classes: tuple[str, ...]) -> Metric:
    """The metric on these classes. Only a binary one reads `positive`."""
    metric = METRICS[name]
    if metric.average != "binary":
        return metric
    if positive is None:
        raise InputError(
            f"{metric.title} is the score of one class; name one of {listed(classes)}",
            field="positive",
            fixes=[
                Fix("positive", classes[-1], "if that is the class to find", is_example=True),
                Fix("metric", "macro-f1", "for the mean over all classes"),
            ],
        )
    if (found := match_name(positive, classes)) is None:
        raise InputError(
            f"there is no class {quoted(positive)}; the classes are {listed(classes)}",
            field="positive",
        )
    return replace(metric, title=f"{metric.title} on {found}", positive=classes.index(found))


def margins(confusion: Floats | Ints) -> tuple[Floats, Floats, Floats]:
    """Per class: the hits, the rows that have it, and the rows that are given it."""
    counts = np.asarray(confusion, dtype=float)
    return counts.diagonal(axis1=-2, axis2=-1), counts.sum(axis=-1), counts.sum(axis=-2)[..., :-1]


def ratio(above: np.ndarray, below: np.ndarray) -> Floats:
    """0 where `below` is 0."""
    return np.asarray(above / np.where(below == 0, np.inf, below))
