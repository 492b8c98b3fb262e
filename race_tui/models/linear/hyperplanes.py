"""The weights of linear models, and the classes that they give."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from race_tui.support.arrays import Floats, Ints
from race_tui.support.exact import as_written

ABSENT = -1
"""The rank of a class that a model has no score for."""
ROUNDING = 1e-11
"""A generous bound on a score's rounding error, relative to the size of its terms."""
_SCORES_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """A model scores each class as weights · inputs + intercept, and gives the highest."""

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
    def _gap_rounding(self) -> Floats:
        """What the intercept, then each input, adds to the error of a gap between two scores."""
        sizes = np.vstack([np.abs(self.intercepts).max(axis=0), self._sizes.max(axis=1)])
        return np.asarray(2 * ROUNDING * sizes)

    def scores(self, points: Floats) -> Floats:
        """Points by classes by models. Not even the last bits depend on the other points."""
        return _apply(self.weights, self.intercepts, points)

    def rounding(self, sizes: Floats) -> Floats:
        """How far `scores` may be off at points whose inputs are at most `sizes` from zero."""
        return ROUNDING * _apply(self._sizes, np.abs(self.intercepts), sizes)

    def exact_score(self, model: int, of_class: int, point: Floats) -> Fraction:
        """With every number taken as the decimal that was written."""
        weights = self.weights[:, of_class, model]
        terms = (as_written(w) * as_written(x) for w, x in zip(weights, point, strict=True) if w)
        return sum(terms, as_written(self.intercepts[of_class, model]))

    def predict(self, points: Floats) -> Ints:
        """Points by models. Scores too close to tell apart are compared in fractions."""
        best = np.empty((len(points), self.ranks.shape[1]), dtype=np.int16)
        intercepts = np.where(self.ranks == ABSENT, -np.inf, self.intercepts).ravel()
        weights = self.weights.reshape(-1, self.ranks.size)
        classes = np.arange(len(self.ranks), dtype=np.int16)[:, None]
        step = max(32, _SCORES_AT_ONCE // self.ranks.size)
        for start in range(0, len(points), step):
            part = points[start : start + step]
            # Most inputs that stand for categories are 0 throughout a few rows.
            used = np.flatnonzero(part.any(axis=0))
            scores = part[:, used] @ (weights if len(used) == len(weights) else weights[used])
            scores += intercepts
            scores = scores.reshape(len(part), *self.ranks.shape)
            rounding = np.abs(part[:, used]) @ self._gap_rounding[used + 1] + self._gap_rounding[0]
            contenders = scores >= (scores.max(axis=1) - rounding)[:, None]
            best[start : start + step] = (contenders * classes).max(axis=1)
            if np.count_nonzero(contenders) > rounding.size:
                for point, model in np.argwhere(contenders.sum(axis=1) > 1):
                    close = np.flatnonzero(contenders[point, :, model])
                    best[start + point, model] = self._exact_best(model, close, part[point])
        return best

    def _exact_best(self, model: int, classes: Ints, point: Floats) -> int:
        by_rank = sorted(classes.tolist(), key=lambda of_class: self.ranks[of_class, model])
        return int(max(by_rank, key=lambda of_class: self.exact_score(model, of_class, point)))


def _apply(weights: Floats, intercepts: Floats, points: Floats) -> Floats:
    # One product per point: a single large one would round in a way that depends on the batch.
    flat = points[:, None] @ weights.reshape(len(weights), intercepts.size)
    flat += intercepts.ravel()
    return flat.reshape(len(points), *intercepts.shape)
