"""Open labels guessed from the known ones, by linear discriminant analysis."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.race.estimate.votes import known_labels
from race_tui.support.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class LabelGuess:
    weights: Floats
    """Classes by clues."""
    intercepts: Floats

    @classmethod
    def fit(cls, clues: Floats, labels: Bools, usual: Floats) -> Self:
        """`clues` are rows by columns on about a unit scale; `labels` are classes by rows.

        `usual` is how common each class is, from `class_counts`.
        """
        rows = np.flatnonzero(labels.sum(axis=0) == 1)
        clues, known = clues.take(rows, axis=0), labels.take(rows, axis=1).astype(clues.dtype)
        counts, sums = known.sum(axis=1), (known @ clues).astype(float)
        scatter = clues.T @ clues - sums.T @ (sums / np.maximum(counts, 1)[:, None])
        # With few rows for their clues, the clues are taken as nearly independent.
        prior = clues.shape[1] / 2 + 2
        covariance = (scatter + prior * np.eye(len(scatter))) / (len(rows) + prior)
        means = sums / (counts + 1)[:, None]
        weights = np.linalg.solve(covariance, means.T).T
        intercepts = np.log(usual + 1) - (weights * means).sum(axis=1) / 2
        return cls(weights.astype(np.float32), intercepts.astype(np.float32))

    def evidence(self, clues: Floats) -> Floats:
        """Classes by rows, as log odds."""
        return np.asarray(self.weights @ clues.T + self.intercepts[:, None])


def class_counts(labels: Bools) -> Floats:
    return np.asarray(known_labels(labels).sum(axis=1, dtype=float))


def chances(evidence: Floats, possible: Bools) -> Floats:
    """Classes by rows. No possible class is ruled out, however sure the evidence."""
    evidence = evidence - np.float32(1e9) * ~possible
    odds = (np.exp(np.maximum(evidence - evidence.max(axis=0), -30)) + np.float32(0.05)) * possible
    return np.asarray(odds / odds.sum(axis=0))
