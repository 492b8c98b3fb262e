"""Fills in open features for training. It reads no label, so it cannot leak one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtr

from race_tui.models.boxes import Boxes
from race_tui.support.arrays import Floats, Ints

_MOST_ROWS = 5_000
"""Of a larger table, evenly spaced rows are enough to learn from."""
_MOST_INPUTS = 400
"""With more, each number is guessed from its own column alone."""
_ROUNDS = 3
_SWEEPS = 4


@dataclass(frozen=True, eq=False)
class Filling:
    """A multivariate normal distribution fitted to the inputs.

    An open number gets its conditional mean, given its own range and the rest of its row. An open
    category is shared among its options, by how common they are.
    """

    least: Floats
    most: Floats
    """Per input, the range that the table shows. No guess leaves it, unless its cell does."""
    mean: Floats
    spread: Floats
    precision: Floats | None = None
    """Inputs by inputs, on standardised values. None takes the inputs as independent."""

    @classmethod
    def of(cls, boxes: Boxes) -> Self:
        least, most = boxes.observed_range()
        boxes = boxes.take(np.arange(0, len(boxes), 1 + len(boxes) // _MOST_ROWS))
        cut = boxes.within(least, most)
        is_blank = (cut.low <= least) & (cut.high >= most) & (least < most)
        counted = ~is_blank | is_blank.all(axis=0)
        middles = cut.middles()
        mean, spread = middles.mean(axis=0, where=counted), middles.std(axis=0, where=counted)
        spread = np.where(spread > 1e-12 * np.abs(mean), spread, 1.0)
        filling = cls(least, most, mean, spread)
        if len(mean) > _MOST_INPUTS:
            return filling
        unexplained = np.ones(len(mean))
        for _ in range(_ROUNDS):
            scores = (filling.points(boxes) - mean) / spread
            # Guesses vary less than true values, and few rows overstate how inputs go together.
            ridge = is_blank.mean(axis=0) * unexplained + (1 + len(mean) / 10) / len(boxes)
            precision = np.linalg.inv(scores.T @ scores / len(boxes) + np.diag(ridge))
            filling = replace(filling, precision=precision)
            unexplained = 1 / precision.diagonal()
        return filling

    def points(self, boxes: Boxes) -> Floats:
        """Rows by inputs. Each row's result depends on that row alone."""
        cut, layout = boxes.within(self.least, self.most), boxes.layout
        points = self.mean.clip(cut.low, cut.high)
        for feature in layout.category_features:
            part = layout.slices[feature]
            odds = boxes.high[:, part] * self.mean[part]
            odds = np.where(odds.any(axis=1, keepdims=True), odds, boxes.high[:, part])
            points[:, part] = odds / odds.sum(axis=1, keepdims=True)
        is_open = (cut.low < cut.high) & layout.is_number
        scores = (points - self.mean) / self.spread
        for _ in range(1 if self.precision is None else _SWEEPS):
            for at in np.flatnonzero(is_open.any(axis=0)).tolist():
                rows = np.flatnonzero(is_open[:, at])
                centre, width = self._conditional(at, scores, rows)
                guess = _mean_between(centre, width, boxes.low[rows, at], boxes.high[rows, at])
                points[rows, at] = guess.clip(cut.low[rows, at], cut.high[rows, at])
                scores[rows, at] = (points[rows, at] - self.mean[at]) / self.spread[at]
        return points

    def _conditional(self, at: int, scores: Floats, rows: Ints) -> tuple[Floats, float]:
        """The mean and the deviation of one input in these rows, given their other inputs."""
        if self.precision is None:
            return self.mean[[at]], self.spread[at]
        own = self.precision[at, at]
        expected = scores[rows, at] - scores[rows] @ self.precision[at] / own
        return self.mean[at] + self.spread[at] * expected, self.spread[at] / np.sqrt(own)


def _mean_between(centre: Floats, width: float, low: Floats, high: Floats) -> Floats:
    """The mean of a normal truncated to [low, high]; `centre` if that range has no mass."""
    start, end = (((ends - centre) / width).clip(-30, 30) for ends in (low, high))
    mass = ndtr(end) - ndtr(start)
    pull = (np.exp(-(start**2) / 2) - np.exp(-(end**2) / 2)) / np.sqrt(2 * np.pi)
    return np.asarray(centre + width * np.where(mass > 1e-9, pull / np.maximum(mass, 1e-9), 0))
