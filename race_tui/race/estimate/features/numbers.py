"""Open numbers guessed from the rest of their row, by one normal distribution per class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.estimate.features.normal_scores import NormalScores
from race_tui.support.arrays import Bools, Floats, Ints

_FITTING_ROUNDS = 6
_FARTHEST = 4.0
"""In normal scores: where an unbounded cell is taken to end."""
_GRID = (np.arange(16) + 0.5) / 16
_ENTRIES_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class _Guess:
    """The open numbers of some rows that have equally many, in normal scores."""

    rows: Ints
    columns: Ints
    mean: Floats
    covariance: Floats


class NumberGuess:
    """Fitted to `boxes` by expectation-maximisation. It works on normal scores."""

    def __init__(self, boxes: Boxes) -> None:
        self._inputs = np.flatnonzero(boxes.layout.is_number)
        self._normal_scores = NormalScores(boxes)
        low, high = self._scores(boxes)
        filled = (low + high) / 2
        scatter = np.diag(((high - low) ** 2).sum(axis=0) / 12)
        for _ in range(_FITTING_ROUNDS):
            self._fit(filled, boxes.labels, scatter)
            scatter = np.zeros_like(scatter)
            for guess in self._guesses(low, high, boxes.labels):
                filled[guess.rows[:, None], guess.columns] = guess.mean
                pairs = guess.columns[:, :, None], guess.columns[:, None]
                np.add.at(scatter, pairs, guess.covariance)

    def _fit(self, filled: Floats, labels: Bools, scatter: Floats) -> None:
        known = labels & (labels.sum(axis=1, keepdims=True) == 1)
        overall = filled.mean(axis=0)
        # Three imagined average rows keep a rare class's mean modest.
        self._means = overall + known.T @ (filled - overall) / (known.sum(axis=0)[:, None] + 3)
        residuals = filled - self._expected(labels)
        covariance = (residuals.T @ residuals + scatter) / len(labels)
        self._precision = np.linalg.inv(_shrunk(covariance, len(labels)))

    def _expected(self, labels: Bools) -> Floats:
        return np.asarray(labels @ self._means / labels.sum(axis=1, keepdims=True))

    def _scores(self, boxes: Boxes) -> tuple[Floats, Floats]:
        low, high = (ends[:, self._inputs] for ends in (boxes.low, boxes.high))
        is_open = low < high
        low, high = self._normal_scores.forward(low), self._normal_scores.forward(high)
        low = np.where(is_open, np.maximum(low, np.minimum(high - 1, -_FARTHEST)), low)
        high = np.where(is_open, np.minimum(high, np.maximum(low + 1, _FARTHEST)), high)
        low, high = low.clip(-8, 8), high.clip(-8, 8)
        return low, np.where(is_open, np.maximum(high, low + 1e-3), high)

    def _guesses(self, low: Floats, high: Floats, labels: Bools) -> Iterator[_Guess]:
        if not (is_open := low < high).any():
            return
        expected = self._expected(labels)
        pull = ((expected - low) * ~is_open) @ self._precision
        widths = is_open.sum(axis=1)
        for width in np.unique(widths[widths > 0]).tolist():
            alike = np.flatnonzero(widths == width)
            for rows in np.array_split(alike, 1 + len(alike) * width**2 // _ENTRIES_AT_ONCE):
                columns = np.nonzero(is_open[rows])[1].reshape(len(rows), width)
                at = rows[:, None], columns
                precision = self._precision[columns[:, :, None], columns[:, None]]
                ends = low[at] - expected[at], high[at] - expected[at]
                mean, covariance = _cut_normal(precision, pull[at], *ends)
                yield _Guess(rows, columns, mean + expected[at], covariance)

    def centre(self, boxes: Boxes, points: Floats) -> Floats:
        """Fill the open numbers of `points` (rows by inputs) with one best guess each.

        The labels are not looked at. It gives all of the rows' numbers as normal scores.
        """
        low, high = self._scores(boxes)
        scores = low.copy()
        for guess in self._guesses(low, high, np.ones_like(boxes.labels)):
            scores[guess.rows[:, None], guess.columns] = guess.mean
            self._put(guess, guess.mean[..., None], boxes, points[:, None])
        return scores

    def draw(self, boxes: Boxes, noise: Floats, picks: Ints, points: Floats) -> None:
        """Fill the open numbers of `points` (rows by samples by inputs).

        `noise` is standard normal, with a line per number. `picks` are rows by samples: which of
        its columns each sample takes.
        """
        for guess in self._guesses(*self._scores(boxes), boxes.labels):
            picked = noise[guess.columns[..., None], picks[guess.rows][:, None]]
            drawn = guess.mean[..., None] + np.linalg.cholesky(guess.covariance) @ picked
            self._put(guess, drawn, boxes, points)

    def _put(self, guess: _Guess, scores: Floats, boxes: Boxes, points: Floats) -> None:
        rows, inputs = guess.rows[:, None], self._inputs[guess.columns]
        values = self._normal_scores.back(scores, guess.columns[..., None])
        ends = boxes.low[rows, inputs, None], boxes.high[rows, inputs, None]
        points[rows, :, inputs] = values.clip(*ends)


def _shrunk(covariance: Floats, rows: int) -> Floats:
    """Correlations count for less the more of them chance alone could explain."""
    variances = np.diag(covariance) + 0.01
    squared = (covariance**2 / variances / variances[:, None])[~np.eye(len(variances), dtype=bool)]
    by_chance = (len(squared) / rows + 1e-9) / (squared.sum() + 1e-9)
    shrinkage = np.clip(by_chance**2, 0.03, 1)
    return np.asarray((1 - shrinkage) * covariance + np.diag(shrinkage * variances + 0.01))


def _cut_normal(
    precision: Floats, pull: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """The moments of normal distributions cut to boxes, by expectation propagation."""
    identity, grid = np.eye(low.shape[1]), low[..., None] + (high - low)[..., None] * _GRID
    cell_precision = 12 / (high - low) ** 2
    cell_pull = cell_precision * (low + high) / 2
    for is_last in (False, False, True):
        covariance = np.linalg.inv(precision + cell_precision[..., None] * identity)
        mean = (covariance @ (pull + cell_pull)[..., None])[..., 0]
        if is_last:
            break
        variance = np.diagonal(covariance, axis1=1, axis2=2)
        rest_precision, rest_pull = 1 / variance - cell_precision, mean / variance - cell_pull
        density = grid * (rest_pull[..., None] - rest_precision[..., None] * grid / 2)
        density = np.exp(density - density.max(axis=2, keepdims=True))
        density /= density.sum(axis=2, keepdims=True)
        cut_mean = (density * grid).sum(axis=2)
        cut_variance = (density * (grid - cut_mean[..., None]) ** 2).sum(axis=2)
        cut_variance += ((high - low) / len(_GRID)) ** 2 / 12
        cell_precision = np.maximum(1 / cut_variance - rest_precision, 0)
        cell_pull = cut_mean * (rest_precision + cell_precision) - rest_pull
    return mean, covariance
