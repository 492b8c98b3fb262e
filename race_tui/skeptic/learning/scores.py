"""How good partial predictions are."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.support.arrays import Floats

MOST_ROWS_CHECKED = 2000
"""The most training rows that a cross-validation scores."""
FOLDS = 5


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
