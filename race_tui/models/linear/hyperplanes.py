"""The weights of linear models, and the classes that they give."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from race_tui.support.arrays import Floats, Ints
from race_tui.support.exact import as_written

ABSENT = -1
ROUNDING = 1e-11
"""A generous bound on a score's rounding error, relative to the size of its terms."""


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    weights: Floats
    """Inputs by classes by models."""
    intercepts: Floats
    """Classes by models."""
    ranks: Ints
    """Classes by models. Among equal scores the lowest rank wins; ABSENT never does."""

    def take(self, models: Ints) -> "Hyperplanes":
        return Hyperplanes(
            self.weights.take(models, axis=2), self.intercepts[:, models], self.ranks[:, models]
        )

    @cached_property
    def twins(self) -> Ints:
        """For each model, the first that is identical to it."""
        parts = np.vstack(
            [self.weights.reshape(-1, self.ranks.shape[1]), self.intercepts, self.ranks]
        )
        first: dict[bytes, int] = {}
        return np.array([first.setdefault(part.tobytes(), at) for at, part in enumerate(parts.T)])

    @cached_property
    def _sizes(self) -> Floats:
        return np.abs(self.weights)

    @cached_property
    def _summed_rounding(self) -> Floats:
        """Over all classes: the intercept and then each input, by models."""
        sizes = np.vstack([np.abs(self.intercepts).sum(axis=0), self._sizes.sum(axis=1)])
        return np.asarray(ROUNDING * sizes)

    def scores(self, points: Floats) -> Floats:
        """Points by classes by models."""
        return _apply(self.weights, self.intercepts, points)

    def rounding(self, sizes: Floats) -> Floats:
        """How far `scores` may be off at points whose inputs are at most `sizes` from zero."""
        return ROUNDING * _apply(self._sizes, np.abs(self.intercepts), sizes)

    def exact_score(self, model: int, of_class: int, point: Floats) -> Fraction:
        weights = self.weights[:, of_class, model]
        terms = (as_written(w) * as_written(x) for w, x in zip(weights, point, strict=True) if w)
        return sum(terms, as_written(self.intercepts[of_class, model]))

    def predict(self, points: Floats) -> Ints:
        scores = self.scores(points)
        scores[:, self.ranks == ABSENT] = -np.inf
        rounding = np.abs(points) @ self._summed_rounding[1:] + self._summed_rounding[0]
        contenders = scores >= (scores.max(axis=1) - rounding)[:, None]
        best = np.zeros((len(points), scores.shape[2]), dtype=np.int16)
        for of_class in range(1, scores.shape[1]):
            np.maximum(best, contenders[:, of_class] * np.int16(of_class), out=best)
        if np.count_nonzero(contenders) > best.size:
            for point, model in np.argwhere(contenders.sum(axis=1) > 1):
                close = np.flatnonzero(contenders[point, :, model])
                best[point, model] = self._exact_best(model, close, points[point])
        return best

    def _exact_best(self, model: int, classes: Ints, point: Floats) -> int:
        by_rank = sorted(classes.tolist(), key=lambda of_class: self.ranks[of_class, model])
        return int(max(by_rank, key=lambda of_class: self.exact_score(model, of_class, point)))


def _apply(weights: Floats, intercepts: Floats, points: Floats) -> Floats:
    flat = points @ weights.reshape(len(weights), intercepts.size)
    flat += intercepts.ravel()
    return flat.reshape(len(points), *intercepts.shape)
