"""What a fitted model says about new rows, and how that scores against their labels."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from race_tui.skeptic.sets.credal import CredalSet
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched

MOST_CAUTION = 1e9
MOST_ROWS_CHECKED = 2000
"""The most training rows that a cross-validation scores."""
FOLDS = 5


class LabelPredictions(NamedTuple):
    """Each label of some rows, judged on its own."""

    values: Floats
    """Rows by labels: 0, 1, or NaN where the data supports neither."""
    intervals: Floats
    """Rows by labels by the lower and upper probability of a 1."""


class Forecast(ABC):
    """One model's view of some new rows, at one degree of caution.

    Wherever `settled` is taken, it holds the labels that are known for certain, and NaN elsewhere.
    """

    @abstractmethod
    def credal_set(self, row: int, settled: Floats | None = None) -> CredalSet:
        """The distributions that the model allows for one row's labels."""

    @abstractmethod
    def predictions(
        self, settled: Floats | None = None, progress: Progress = unwatched
    ) -> LabelPredictions:
        """The labels on which a row's maximal vectors agree."""


def check_caution(caution: float, name: str = "caution") -> None:
    if not 0 <= caution <= MOST_CAUTION:
        raise InputError(f"{name} must be a number from 0 to {MOST_CAUTION:,.0f}, not {caution}")


def probability(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def sides(intervals: Floats, middle: float = 0.5) -> Floats:
    """1 for an interval above `middle`, 0 for one below it, and NaN for one that holds it."""
    return np.where(intervals[..., 0] > middle, 1, np.where(intervals[..., 1] < middle, 0, np.nan))


@dataclass(frozen=True)
class Scores:
    """Partial predictions against the truth. Only the labels whose truth is known count."""

    incorrectness: float
    """IC: the wrong share of a row's answered labels (0 if none), averaged over rows."""
    completeness: float
    """CP: the answered share of a row's labels, averaged over rows."""
    known: int
    answered: int
    wrong: int

    @classmethod
    def of(cls, predicted: Floats, truth: Floats) -> Self:
        is_known = ~np.isnan(truth)
        is_answered = is_known & ~np.isnan(predicted)
        known, answered = is_known.sum(axis=1), is_answered.sum(axis=1)
        wrong = (is_answered & (predicted != truth)).sum(axis=1)
        rows = max(1, np.count_nonzero(known))
        return cls(
            float((wrong / np.maximum(answered, 1)).sum() / rows),
            float((answered / np.maximum(known, 1)).sum() / rows),
            int(known.sum()),
            int(answered.sum()),
            int(wrong.sum()),
        )

    @property
    def pooled_error(self) -> float:
        """The wrong share of all answered labels. Unlike IC, silence does not lower it."""
        return self.wrong / self.answered if self.answered else math.nan

    def document(self) -> dict[str, float | None]:
        """For JSON: the pooled error, or None if nothing was answered, and the counts behind it."""
        return {
            "error": self.pooled_error if self.answered else None,
            "known": self.known,
            "answered": self.answered,
            "wrong": self.wrong,
        }
