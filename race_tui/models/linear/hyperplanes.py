"""The weights of linear models, and the classes that they give."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from race_tui.support.arrays import Bools, Floats, Ints, first_equal
from race_tui.support.exact import as_written

ABSENT = -1
"""The rank of a class that a model has no score for."""
ROUNDING = 1e-11
"""A generous bound on a score's rounding error, relative to the size of its terms."""
_SCORES_AT_ONCE = 100_000
_TINY = 1e-30
"""Added to sizes, to cover products that underflow."""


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
        return first_equal(part.tobytes() for part in parts.T)

    @cached_property
    def _sizes(self) -> Floats:
        return np.abs(self.weights)

    @cached_property
    def _with_intercepts(self) -> tuple[Floats, Floats]:
        """The weights with the intercept as a first input, and their largest size in any class."""
        intercepts = np.where(self.ranks == ABSENT, -np.inf, self.intercepts)
        sizes = np.vstack([np.abs(self.intercepts).max(axis=0), self._sizes.max(axis=1)]) + _TINY
        return np.concatenate([intercepts[None], self.weights]), sizes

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
        """Points by models. Where rounding leaves doubt, fractions decide."""
        classes, models = self.ranks.shape
        best = np.empty((len(points), models), dtype=np.int16)
        # One product gives both how many classes contend and the sum of their numbers.
        tally = np.array([np.ones(classes), np.arange(classes)], dtype=np.float32)
        step = max(16, _SCORES_AT_ONCE // (classes * models))
        for start in range(0, len(points), step):
            contends = self._contenders(some := points[start : start + step])
            found = tally @ contends.astype(np.float32)
            best[start : start + step] = found[:, 1] * (is_sure := found[:, 0] == 1)
            for point, model in zip(*np.divmod(np.flatnonzero(~is_sure), models), strict=True):
                close = np.flatnonzero(contends[point, :, model])
                best[start + point, model] = self._exact_best(model, close, some[point])
        return best

    @np.errstate(over="ignore", invalid="ignore")
    def _contenders(self, points: Floats) -> Bools:
        """Points by classes by models: whether it may score highest."""
        weights, sizes = self._with_intercepts
        # Most inputs that stand for categories are 0 throughout a few rows.
        if not (used := np.append(True, (points != 0).any(axis=0))).all():
            points, weights, sizes = points.compress(used[1:], axis=1), weights[used], sizes[used]
        inputs = np.column_stack([np.ones(len(points)), points])
        rounding = 2 * ROUNDING * ((np.abs(inputs) + _TINY) @ sizes)
        scores = (inputs @ weights.reshape(len(weights), -1)).reshape(-1, *weights.shape[1:])
        return np.asarray(scores >= (scores.max(axis=1) - rounding)[:, None])

    def _exact_best(self, model: int, classes: Ints, point: Floats) -> int:
        by_rank = sorted(classes.tolist(), key=lambda of_class: self.ranks[of_class, model])
        return int(max(by_rank, key=lambda of_class: self.exact_score(model, of_class, point)))


def _apply(weights: Floats, intercepts: Floats, points: Floats) -> Floats:
    # One product per point: a single large one would round in a way that depends on the batch.
    flat = points[:, None] @ weights.reshape(len(weights), intercepts.size)
    flat += intercepts.ravel()
    return flat.reshape(len(points), *intercepts.shape)
