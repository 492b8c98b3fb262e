"""What the naive credal classifier learns, and the odds that follow for a given s."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from race_tui.skeptic.learning.binning import learn_bins
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.table import ValueColumn

BINS = 6
_SMOOTHING = 1000
"""One part in this many of each conditional is spread evenly, so no bin is impossible."""


class Odds(NamedTuple):
    """Factors on the odds of a label being 1. The last two axes are labels, and the two ends."""

    top: NDArray[Any]
    bottom: NDArray[Any]

    def logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.top) - np.log(self.bottom))


def _scaled(s: float | Fraction, *counts: Ints) -> list[Any]:
    """s and the counts: as floats, or as whole numbers over the denominator of a fraction s."""
    if isinstance(s, Fraction):
        return [s.numerator, *(each.astype(object) * s.denominator for each in counts)]
    return [s, *(each.astype(float) for each in counts)]


class FeatureCounts:
    """Training rows by bin, label and the label's value."""

    def __init__(self, bins: int, possible: Bools, classes: Floats) -> None:
        def count(cells: Bools) -> Ints:
            return (cells.T @ classes).astype(int).reshape(cells.shape[1], -1, 2)

        spans = possible.sum(axis=1, keepdims=True)
        self.bins, self.sure = bins, count(possible & (spans == 1))
        self.possible = count(possible)
        """These include the rows whose cell spans several bins."""
        self.rows = count(spans > 0)[0]
        """By label and value: the rows whose cell is not blank."""

    def odds(self, s: float | Fraction) -> Odds:
        """One factor per bin."""
        extra, sure, possible, rows = _scaled(s, self.sure, self.possible, self.rows)
        # With s = 0 and no row to go by, every bin is equally likely.
        unseen = rows + extra == 0
        total = np.where(unseen, self.bins, rows + extra)
        lower, upper = (
            (_SMOOTHING - 1) * self.bins * np.where(unseen, 1, hits) + total
            for hits in (sure, possible + extra)
        )
        return Odds(
            np.stack([lower[..., 1], upper[..., 1]], axis=-1) * total[:, :1],
            np.stack([upper[..., 0], lower[..., 0]], axis=-1) * total[:, 1:],
        )


class Counts:
    """The naive classifier's fit: how often each label's 0 and 1 occur in each bin of a feature.

    `labels` is training rows by labels, with NaN where one is missing.
    """

    def __init__(self, features: Sequence[ValueColumn], labels: Floats, bins: int = BINS) -> None:
        self.label_count = labels.shape[1]
        self._is_value = labels[:, :, None] == np.arange(2)
        self._classes = self._is_value.reshape(len(labels), -1).astype(float)
        learnt = enumerate(learn_bins(column, bins) for column in features)
        # A constant feature says nothing, and would only add doubt.
        self._bins = {at: own for at, own in learnt if own.count > 1}
        self.features = [
            FeatureCounts(own.count, own.possible(features[at]), self._classes)
            for at, own in self._bins.items()
        ]

    @cached_property
    def labels_as_features(self) -> list[FeatureCounts]:
        by_label = np.moveaxis(self._is_value, 1, 0)
        return [FeatureCounts(2, is_value, self._classes) for is_value in by_label]

    def binned(self, features: Sequence[ValueColumn]) -> list[Bools]:
        """For each of `self.features`, the bins in which each new row may fall."""
        return [own.possible(features[at]) for at, own in self._bins.items()]

    def prior_odds(self, s: float | Fraction) -> Odds:
        extra, rows = _scaled(s, self._is_value.sum(axis=0))
        zeros, ones = rows.T
        top, bottom = np.column_stack([ones, ones + extra]), np.column_stack([zeros + extra, zeros])
        unseen = zeros + ones + extra == 0
        top[unseen, 1] = bottom[unseen, 0] = 1
        return Odds(top, bottom)
