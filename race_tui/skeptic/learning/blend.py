"""The ensemble's default members. All of them together cost about as much as one fit."""

from functools import cached_property

import numpy as np
from scipy.special import logit

from race_tui.skeptic.learning.ensemble import member_chances, row_weights
from race_tui.skeptic.learning.forecast import FOLDS, MOST_ROWS_CHECKED, Scores, probability, sides
from race_tui.skeptic.learning.regressors import KernelRidge, LeafAverages
from race_tui.support.arrays import Floats, Ints
from race_tui.support.progress import Progress

_ROWS_AT_ONCE = 256
_QUANTILES = 64
_NEWTON_STEPS = 8
_FIRST_BLEND = np.array([3.0, 3.0, 1.0, 0.0])
"""The weights of the forest, the kernel, the label's own log odds, and a constant."""
_POOLED_RIDGE = np.array([0.3, 0.3, 3.0, 3.0])
"""Ridge penalties on those weights: in the fit to all labels, and then in each label's own."""
_LABEL_RIDGE = np.array([0.5, 0.5, 30.0, 10.0])


class BlendMembers:
    """A forest and a kernel regression, stacked on their held-out predictions.

    `labels` is rows by labels, with NaN where one is missing.
    """

    def __init__(
        self, X: Floats, labels: Floats, count: int, rng: np.random.Generator, progress: Progress
    ) -> None:
        progress("fitting", 0, 1)
        self._quantiles = np.quantile(X, np.linspace(0, 1, _QUANTILES), axis=0).T
        self.known = (~np.isnan(labels)).sum(axis=0)
        means = (np.nansum(labels, axis=0) + 0.5) / (self.known + 1)
        self._base = logit(means)
        self._weights = weights = np.vstack([np.ones(len(X)), row_weights(count, len(X), rng)])
        seed, scaled = int(rng.integers(2**31)), self._scaled(X)
        self._forest = LeafAverages(scaled, labels - means, weights, seed)
        self._kernel = KernelRidge(scaled, labels - means, weights, seed, progress)

        labelled = np.flatnonzero(~np.isnan(labels).all(axis=1))
        self._checked = rng.permutation(labelled)[:MOST_ROWS_CHECKED]
        self._truth = labels[self._checked]
        self._held_out = np.zeros((2, len(weights), *self._truth.shape), dtype=np.float32)
        for first in range(0, len(self._checked), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            self._held_out[0, :, part] = self._forest.held_out(self._checked[part])
            self._held_out[1, :, part] = self._kernel.held_out(self._checked[part])
        self._blend = self._fitted_blend(np.arange(len(self._checked)))

    def log_odds(self, X: Floats) -> Floats:
        scaled = self._scaled(X)
        return self._blended(
            self._blend, self._forest.predict(scaled), self._kernel.predict(scaled)
        )

    def cross_validate(self, caution: float, progress: Progress) -> Scores:
        chances = member_chances(self._held_out_log_odds, self.known, caution)
        intervals = np.stack([chances.min(axis=0), chances.max(axis=0)], axis=-1)
        return Scores.of(sides(intervals), self._truth)

    @cached_property
    def _held_out_log_odds(self) -> Floats:
        """`log_odds` for the checked rows, each from regressions and a blend fitted without it."""
        folds = np.arange(len(self._checked)) % FOLDS
        log_odds = np.empty_like(self._held_out[0, 1:])
        for fold in range(FOLDS):
            blend = self._fitted_blend(np.flatnonzero(folds != fold))
            log_odds[:, fold::FOLDS] = self._blended(blend, *self._held_out[:, :, fold::FOLDS])
        return log_odds

    def _scaled(self, X: Floats) -> Floats:
        """A quantile transform with mid-ranks, scaled to variance 1 if the values are distinct."""
        scaled = np.empty(X.shape)
        for at, quantiles in enumerate(self._quantiles):
            values, first, ties = np.unique(quantiles, return_index=True, return_counts=True)
            scaled[:, at] = np.interp(X[:, at], values, (first + ties / 2) / _QUANTILES)
        return np.asarray(scaled * np.sqrt(12))

    def _blended(self, blend: Floats, forest: Floats, kernel: Floats) -> Floats:
        """The members' log odds, centred on those of the unweighted fit."""
        of_forest, of_kernel, of_base, constant = blend[:, :, None]
        log_odds = of_forest * forest + of_kernel * kernel + of_base * self._base + constant
        return np.asarray(log_odds[0] + log_odds[1:] - log_odds[1:].mean(axis=0))

    def _fitted_blend(self, rows: Ints) -> Floats:
        """Terms by members by labels. Each label's weights shrink towards the pooled ones."""
        forest, kernel = self._held_out[:, 0, rows]
        terms = np.stack(np.broadcast_arrays(forest, kernel, self._base, 1.0), axis=-1)
        terms, truth = terms.swapaxes(0, 1), self._truth[rows].T
        pooled = _Logistic(
            terms.reshape(1, -1, 4), truth.reshape(1, -1), _FIRST_BLEND, _POOLED_RIDGE
        )
        by_label = _Logistic(terms, truth, pooled.fit()[0], _LABEL_RIDGE)
        blend = by_label.fit()
        # Each member reweights the blend too, so that the spread includes the base rate's.
        steps = by_label.newton_steps(blend, self._weights[:, self._checked[rows]])
        return np.asarray((blend[..., None] + steps).transpose(1, 2, 0))


class _Logistic:
    """Many small logistic regressions at once, with a `ridge` penalty towards `start`.

    `terms` is problems by rows by terms, and `truth` problems by rows, with NaN for no row.
    """

    def __init__(self, terms: Floats, truth: Floats, start: Floats, ridge: Floats) -> None:
        self._terms, self._start, self._ridge = terms, start, ridge
        self._is_known, self._truth = ~np.isnan(truth), np.nan_to_num(truth)

    def fit(self) -> Floats:
        """Problems by terms."""
        problems, rows, _ = self._terms.shape
        fit = np.tile(self._start, (problems, 1))
        cost, lengths = self._costs(fit), np.ones((problems, 1))
        for _ in range(_NEWTON_STEPS):
            trial = fit + lengths * self.newton_steps(fit, np.ones((1, rows)))[..., 0]
            # Backtrack where the cost rose.
            is_better = (trial_cost := self._costs(trial)) <= cost
            fit[is_better], cost[is_better] = trial[is_better], trial_cost[is_better]
            lengths = np.where(is_better[:, None], 1, lengths / 4)
        return fit

    def newton_steps(self, fit: Floats, weights: Floats) -> Floats:
        """Problems by terms by weightings: a step from `fit`, for each row of `weights`."""
        terms, chances = self._terms.mT, probability(self._log_odds(fit))
        slopes = (terms * ((self._truth - chances) * self._is_known)[:, None]) @ weights.T
        slopes -= (self._ridge * (fit - self._start))[..., None]
        curvature = (terms * (chances * (1 - chances) * self._is_known)[:, None]) @ self._terms
        return np.asarray(np.linalg.solve(curvature + np.diag(self._ridge), slopes))

    def _log_odds(self, fit: Floats) -> Floats:
        return (self._terms @ fit[..., None])[..., 0]

    def _costs(self, fit: Floats) -> Floats:
        log_odds = self._log_odds(fit)
        misfit = (np.logaddexp(0, log_odds) - self._truth * log_odds) * self._is_known
        return np.asarray(misfit.sum(axis=1) + (fit - self._start) ** 2 @ self._ridge / 2)
