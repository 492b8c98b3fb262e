"""Likely values of open features, for training and for the estimate. They never enter a proof.

They come from a Gaussian copula, with one mean per class and a shared covariance.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Self

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.support.arrays import Bools, Floats, Ints

_FITTING_ROUNDS = 6
_FITTED_ROWS = 2_000
_FARTHEST = 4.0
"""In normal scores: where an unbounded cell is taken to end."""
_GRID = (np.arange(16) + 0.5) / 16
_ENTRIES_AT_ONCE = 500_000
_STEP = 0.5
_KNOTS = np.arange(-5, 6) * _STEP


@dataclass(frozen=True, eq=False)
class _Posterior:
    """Of the open numbers of some rows that have equally many, in normal scores."""

    rows: Ints
    columns: Ints
    mean: Floats
    covariance: Floats


class Filling:
    """Fitted by expectation-maximisation. A row's values then depend on that row alone.

    Numbers are jointly normal in normal scores, and an open cell truncates that distribution.
    Categories are independent of them.
    """

    def __init__(self, boxes: Boxes, rng: np.random.Generator) -> None:
        self.observed_range = boxes.observed_range()
        if len(boxes) > _FITTED_ROWS:
            boxes = boxes.take(np.sort(rng.choice(len(boxes), _FITTED_ROWS, replace=False)))
        self._is_category = ~boxes.layout.is_number
        shares = boxes.within(*self.observed_range).middles() * self._is_category
        self._shares = np.where(self._is_category, boxes.low, 0).mean(axis=0)
        """Among precise cells, so that a category which no row shows stays at 0 in training."""
        self._category_counts = boxes.labels.T @ shares + shares.mean(axis=0) + 1e-3
        """Classes by inputs, smoothed."""
        self._inputs = np.flatnonzero(boxes.layout.is_number)
        self._normal_scores = NormalScores(boxes)
        low, high = self._scores(boxes)
        filled = (low + high) / 2
        scatter = np.diag(((high - low) ** 2).sum(axis=0) / 12)
        for _ in range(_FITTING_ROUNDS):
            self._fit(filled, boxes.labels, scatter)
            scatter = np.zeros_like(scatter)
            for guess in self._posteriors(low, high, boxes.labels):
                filled[guess.rows[:, None], guess.columns] = guess.mean
                pairs = guess.columns[:, :, None], guess.columns[:, None]
                np.add.at(scatter, pairs, guess.covariance)

    @classmethod
    def of(cls, boxes: Boxes) -> Self:
        """Fitted without the labels, so that its guesses cannot leak one into training."""
        return cls(replace(boxes, labels=np.ones_like(boxes.labels)), np.random.default_rng(0))

    def _fit(self, filled: Floats, labels: Bools, scatter: Floats) -> None:
        known = labels & (labels.sum(axis=1, keepdims=True) == 1)
        overall = filled.mean(axis=0)
        # Class means shrink towards the overall mean, with a prior of three rows.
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

    def _posteriors(self, low: Floats, high: Floats, labels: Bools) -> Iterator[_Posterior]:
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
                mean, covariance = _truncated_moments(precision, pull[at], *ends)
                yield _Posterior(rows, columns, mean + expected[at], covariance)

    def points(self, boxes: Boxes) -> Floats:
        """Rows by inputs: one best guess per row."""
        return self.centres(boxes)[0]

    def centres(self, boxes: Boxes) -> tuple[Floats, Floats]:
        """The best guesses, and the same on about a unit scale. The rows' labels are not read.

        A number is at its posterior mean, within the observed range if its cell allows. An open
        category is shared among its options by their frequencies.
        """
        seen, (low, high) = boxes.within(*self.observed_range), self._scores(boxes)
        points, scores = seen.low.copy(), low.copy()
        for guess in self._posteriors(low, high, np.ones_like(boxes.labels)):
            scores[guess.rows[:, None], guess.columns] = guess.mean
            self._put(guess, guess.mean[..., None], seen, points[:, None])
        for feature in boxes.layout.category_features:
            part = boxes.layout.slices[feature]
            odds = boxes.high[:, part] * self._shares[part]
            odds = np.where(odds.any(axis=1, keepdims=True), odds, boxes.high[:, part])
            points[:, part] = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-30)
        categories = 2 * (points - self._shares)[:, self._is_category]
        return points, np.hstack([scores.clip(-3, 3), categories])

    def draw(self, boxes: Boxes, normals: Floats, uniforms: Floats, picks: Ints) -> Floats:
        """Completions, as rows by samples by inputs.

        The noise has a line per number, and per feature. `picks` are rows by samples: which of its
        columns each sample takes.
        """
        points = np.repeat(boxes.low[:, None], picks.shape[1], axis=1)
        for guess in self._posteriors(*self._scores(boxes), boxes.labels):
            picked = normals[guess.columns[..., None], picks[guess.rows][:, None]]
            drawn = guess.mean[..., None] + np.linalg.cholesky(guess.covariance) @ picked
            self._put(guess, drawn, boxes, points)
        for feature in boxes.layout.category_features:
            part = boxes.layout.slices[feature]
            weights = boxes.labels @ self._category_counts[:, part] * boxes.high[:, part]
            chosen = choose(weights[:, None], uniforms[feature, picks])
            points[:, :, part] = chosen[..., None] == np.arange(part.stop - part.start)
        return points

    def _put(self, guess: _Posterior, scores: Floats, boxes: Boxes, points: Floats) -> None:
        rows, inputs = guess.rows[:, None], self._inputs[guess.columns]
        values = self._normal_scores.back(scores, guess.columns[..., None])
        ends = boxes.low[rows, inputs, None], boxes.high[rows, inputs, None]
        points[rows, :, inputs] = values.clip(*ends)


def choose(weights: Floats, uniforms: Floats) -> Ints:
    """An option for each uniform number. The last axis of `weights` is the options."""
    below = np.cumsum(weights, axis=-1)
    return np.asarray((below < below[..., -1:] * uniforms[..., None]).sum(axis=-1))


def _shrunk(covariance: Floats, rows: int) -> Floats:
    """Shrunk towards its diagonal, by the share of the squared correlations that is noise."""
    variances = np.diag(covariance) + 0.01
    squared = (covariance**2 / variances / variances[:, None])[~np.eye(len(variances), dtype=bool)]
    by_chance = (len(squared) / rows + 1e-9) / (squared.sum() + 1e-9)
    shrinkage = np.clip(by_chance**2, 0.03, 1)
    return np.asarray((1 - shrinkage) * covariance + np.diag(shrinkage * variances + 0.01))


def _truncated_moments(
    precision: Floats, pull: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """The moments of truncated multivariate normals, by expectation propagation.

    `pull` is the precision times the mean. Each cell has one Gaussian site, which is matched to
    the moments of its cavity distribution on a grid over the cell.
    """
    identity, grid = np.eye(low.shape[1]), low[..., None] + (high - low)[..., None] * _GRID
    site_precision = 12 / (high - low) ** 2
    site_pull = site_precision * (low + high) / 2
    for is_last in (False, False, True):
        covariance = np.linalg.inv(precision + site_precision[..., None] * identity)
        mean = (covariance @ (pull + site_pull)[..., None])[..., 0]
        if is_last:
            break
        variance = np.diagonal(covariance, axis1=1, axis2=2)
        cavity_precision, cavity_pull = 1 / variance - site_precision, mean / variance - site_pull
        density = grid * (cavity_pull[..., None] - cavity_precision[..., None] * grid / 2)
        density = np.exp(density - density.max(axis=2, keepdims=True))
        density /= density.sum(axis=2, keepdims=True)
        cut_mean = (density * grid).sum(axis=2)
        cut_variance = (density * (grid - cut_mean[..., None]) ** 2).sum(axis=2)
        cut_variance += ((high - low) / len(_GRID)) ** 2 / 12
        site_precision = np.maximum(1 / cut_variance - cavity_precision, 0)
        site_pull = cut_mean * (cavity_precision + site_precision) - cavity_pull
    return mean, covariance


class NormalScores:
    """Per number column, a monotone map to a standard normal: linear between its quantiles."""

    def __init__(self, boxes: Boxes) -> None:
        numbers, seen = boxes.layout.is_number, boxes.within(*boxes.observed_range())
        low, high = seen.low[:, numbers], seen.high[:, numbers]
        least, span = low.min(axis=0), np.ptp(np.vstack([low, high]), axis=0)
        span = np.where(span > 1e-100, np.maximum(span, 1e-9 * np.abs(least)), 1 + np.abs(least))
        shares = np.linspace(0, 1, 5)[:, None, None]
        values = (low + shares * (high - low)).reshape(5 * len(low), -1)
        # A wide cell says little about the column's shape.
        weights = np.tile(1 / (1 + 10 * ((high - low) / span) ** 2), (5, 1))
        levels = [NormalDist().cdf(knot) for knot in _KNOTS]
        self._knots = np.empty((len(span), len(_KNOTS)))
        for at, (column, weight) in enumerate(zip(values.T, weights.T, strict=True)):
            order, mean = np.argsort(column), np.average(column, weights=weight)
            below = (np.cumsum(weight[order]) - weight[order] / 2) / weight.sum()
            spread = max(np.average((column - mean) ** 2, weights=weight) ** 0.5, span[at] / 100)
            quantiles = np.interp(levels, below, column[order])
            # A little of the straight line keeps the map rising where values repeat.
            self._knots[at] = 0.95 * quantiles + 0.05 * (mean + spread * _KNOTS)

    def forward(self, values: Floats) -> Floats:
        """Rows by number columns."""
        piece = (values[:, :, None] > self._knots[:, 1:-1]).sum(axis=2)
        columns = np.arange(len(self._knots))
        start, end = self._knots[columns, piece], self._knots[columns, piece + 1]
        return np.asarray(_KNOTS[piece] + _STEP * (values - start) / (end - start))

    def back(self, scores: Floats, columns: Ints) -> Floats:
        place = (scores - _KNOTS[0]) / _STEP
        piece = place.clip(0, len(_KNOTS) - 2).astype(int)
        start, end = self._knots[columns, piece], self._knots[columns, piece + 1]
        return np.asarray(start + (place - piece) * (end - start))
