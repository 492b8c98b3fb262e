"""Bayesian multinomial logit by Laplace's approximation. Arrays have the slots first."""

from dataclasses import dataclass

import numpy as np

from race_tui.support.arrays import Floats, Ints

_MOST_STEPS = 12
_CONVERGED = 1.0
"""Newton's method stops once the squared Newton decrement is below this."""
_STEP_SIZES = np.array([1.5, 1, 0.6, 0.3, 0.1], dtype=np.float32)
"""Of the line search."""
NOISE_RATES = np.linspace(0.001, 0.95, 40, dtype=np.float32)
"""Shares of the labels that may be drawn at random, whatever the models say."""


def log_odds(prior: Floats, design: Floats, weights: Floats) -> Floats:
    """Slots by rows. `design` has a line for each slot but the first."""
    odds = prior.copy()
    odds[1:] += design @ weights.astype(np.float32)
    return odds


def softmax(odds: Floats) -> Floats:
    chances = np.exp(np.maximum(odds - odds.max(axis=0), -25))
    return np.asarray(chances / chances.sum(axis=0))


def noise_likelihood(odds: Floats, whitened: Floats, seen: Ints, shares: Floats) -> Floats:
    """Per rate of `NOISE_RATES`, the log likelihood of labels in the slots `seen`.

    Noise falls in each slot by its `shares`. The `odds` were fitted to these labels, so each is
    left out in turn, to first order. `whitened` is the design times the covariance's root.
    """
    chances, is_seen = softmax(odds), seen == np.arange(len(odds))[:, None]
    scores = np.einsum("sr,srd->rd", (is_seen - chances)[1:], whitened)
    left_out = (chances * is_seen).sum(axis=0) * np.exp(-np.vecdot(scores, scores))
    return np.asarray(np.log(left_out + NOISE_RATES[:, None] * (shares[seen] - left_out)).sum(1))


def covariance_root(contrasts: Floats, chances: Floats, scale: Floats | float = 1) -> Floats:
    """An L such that L.T @ L sums the rows' covariances of some quantities, each times `scale`.

    `contrasts` are slots after the first by rows by quantities: the values less the first slot's.
    """
    if len(contrasts) == 1:
        return np.asarray(contrasts[0] * np.sqrt(chances[0] * chances[1] * scale)[:, None])
    mean = np.einsum("sr,srq->rq", chances[1:] / (1 + np.sqrt(chances[0])), contrasts)
    lines = contrasts - mean
    lines *= np.sqrt(chances[1:] * scale)[..., None]
    return np.asarray(lines.reshape(contrasts.shape[0] * contrasts.shape[1], contrasts.shape[2]))


@dataclass(frozen=True, eq=False)
class Normal:
    """A normal distribution of the weights."""

    mean: Floats
    precision: Floats

    def covariance_root(self) -> Floats:
        """An R such that R.T @ R is the covariance."""
        from scipy.linalg.lapack import dtrtri

        root: Floats = dtrtri(np.linalg.cholesky(self.precision), lower=True)[0]
        return root.astype(np.float32)

    def after(self, prior: Floats, design: Floats, seen: Ints) -> "Normal":
        """The posterior, given that each of these rows has its label in the slot `seen`."""
        if not len(seen):
            return self
        is_seen = (seen == np.arange(len(prior))[:, None]).astype(np.float32)
        flat = design.reshape(-1, len(self.mean))
        weights, odds = self.mean, log_odds(prior, design, self.mean)
        for _ in range(_MOST_STEPS):
            chances = softmax(odds)
            lines = covariance_root(design, chances)
            precision = self.precision + lines.T @ lines
            pull = self.precision @ (self.mean - weights)
            slope = (is_seen - chances)[1:].ravel() @ flat + pull
            step = np.linalg.solve(precision, slope)
            change = log_odds(np.zeros_like(odds), design, step)
            tried = odds + _STEP_SIZES[:, None, None] * change
            tried -= tried.max(axis=1, keepdims=True)
            fits = ((tried * is_seen).sum(axis=1) - np.log(np.exp(tried).sum(axis=1))).sum(axis=1)
            fits += _STEP_SIZES * (pull @ step - _STEP_SIZES / 2 * (step @ self.precision @ step))
            best = fits.argmax()
            weights, odds = weights + _STEP_SIZES[best] * step, tried[best]
            if slope @ step < _CONVERGED:
                break
        return Normal(weights, precision)
