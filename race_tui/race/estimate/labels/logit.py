"""Bayesian multinomial logit by Laplace's approximation. Arrays have the slots first."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.support.arrays import Floats, Ints

_MOST_STEPS = 12
_CLOSE_ENOUGH = 1.0
"""Newton's method stops after a step of this squared length, in standard deviations."""
_STEP_SIZES = np.array([1.5, 1, 0.6, 0.3, 0.1], dtype=np.float32)
_STANDOUT_SIZES = np.array([0.0, 1.0, 2.0])
"""In log odds: the extra weight that one model's vote may have. All are equally likely."""


def log_odds(prior: Floats, design: Floats, weights: Floats) -> Floats:
    """Slots by rows. `design` has a line for each slot but the first."""
    odds = prior.copy()
    odds[1:] += design @ weights.astype(np.float32)
    return odds


def softmax(odds: Floats) -> Floats:
    chances = np.exp(np.maximum(odds - odds.max(axis=0), -25))
    return np.asarray(chances / chances.sum(axis=0))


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
            fits = (tried * is_seen).sum(axis=(1, 2)) - np.log(np.exp(tried).sum(axis=1)).sum(
                axis=1
            )
            fits += _STEP_SIZES * (pull @ step - _STEP_SIZES / 2 * (step @ self.precision @ step))
            best = fits.argmax()
            weights, odds = weights + _STEP_SIZES[best] * step, tried[best]
            if slope @ step < _CLOSE_ENOUGH:
                break
        return Normal(weights, precision)


@dataclass(frozen=True, eq=False)
class Posterior:
    """The weights, allowing that one model's vote counts for much more than the rest.

    A normal prior is slow to believe that, yet among real models it is common. So the prior is a
    mixture over which model stands out and how far. The weights are `mean + root.T @ x`, where x
    is standard normal plus one of the `shifts`.
    """

    mean: Floats
    root: Floats
    shifts: Floats
    """Components by directions. Their mean is 0."""
    chances: Floats
    """Per component."""

    @classmethod
    def of(cls, normal: Normal, standouts: Floats, doubt: Floats) -> Self:
        """`normal` came from a standard normal prior, which each component moves by a standout.

        `doubt` is each model's prior chance of being the one.
        """
        from scipy.linalg.lapack import dtrtri

        root = dtrtri(np.linalg.cholesky(normal.precision), lower=True)[0]
        moves, sizes = root @ standouts, _STANDOUT_SIZES[:, None]
        learned = (standouts**2).sum(axis=0) - (moves**2).sum(axis=0)
        evidence = sizes * (normal.mean @ standouts) - sizes**2 / 2 * learned
        chances = (np.exp(evidence - evidence.max()) * doubt).ravel()
        chances /= chances.sum()
        shifts = (sizes[..., None] * moves.T).reshape(len(chances), -1)
        centre = chances @ shifts
        arrays = normal.mean + centre @ root, root, shifts - centre, chances
        return cls(*(array.astype(np.float32) for array in arrays))

    def draw(self, slopes: Floats, noise: Floats) -> Floats:
        """Draws by quantities: how far they lie from their mean, given their slopes in the weights.

        `slopes` are directions by quantities, and `noise` is draws by directions.
        """
        uniforms = (np.arange(len(noise)) + 0.5) / len(noise)
        components = np.searchsorted(np.cumsum(self.chances[:-1]), uniforms)
        return np.asarray((noise + self.shifts[components]) @ (self.root @ slopes))

    def covariance_with(self, slopes: Floats) -> Floats:
        """Directions by quantities: the covariance of the weights with each quantity."""
        plain = self.root @ slopes
        mixed = self.shifts.T @ (self.chances[:, None] * (self.shifts @ plain))
        return np.asarray(self.root.T @ (plain + mixed))
