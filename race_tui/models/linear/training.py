"""The `svm` and `logistic` families."""

from typing import Any

import numpy as np

from race_tui.models.linear.pool import linear_model
from race_tui.support.arrays import Floats, Ints

_LARGE = 200_000
"""From this many rows times inputs, an SVM is fitted with a looser tolerance."""
_RARE = 0.1
"""The share of rows below which a category counts as rare."""


def train_svm(
    points: Floats, labels: Ints, seed: int, depth: int, weights: Floats | None = None
) -> Any:
    from sklearn.svm import LinearSVC

    # On a large table the last digits take over half the time, and do not improve the model.
    tolerance = 1e-2 if points.size > _LARGE else 1e-4
    return train_linear(LinearSVC(dual=False, max_iter=30, tol=tolerance), points, labels, weights)


def train_logistic(
    points: Floats, labels: Ints, seed: int, depth: int, weights: Floats | None = None
) -> Any:
    from sklearn.linear_model import LogisticRegression

    return train_linear(LogisticRegression(max_iter=300), points, labels, weights)


def train_linear(
    estimator: Any, points: Floats, labels: Ints, weights: Floats | None = None
) -> Any:
    """Fit on standardised inputs, and give the model's plain data in the table's units."""
    classes = np.unique(labels).tolist()
    if len(classes) == 1:
        return linear_model(classes, np.empty((0, 0)), np.empty(0))
    most, mean, spread = points.max(axis=0), points.mean(axis=0), points.std(axis=0)
    # The spread of tiny values underflows to 0, and that of a constant can round to more.
    varies = (points.min(axis=0) < most) & (spread > 0)
    spread = np.where(varies, spread, 1)
    # A rare category is scaled but not centred: the SVM's solver skips zeros, and most values are.
    is_rare = (most == 1) & (np.count_nonzero(points, axis=0) < _RARE * len(points))
    centre = np.where(is_rare, 0, mean)
    weighing = {} if weights is None else {"sample_weight": weights}
    estimator.fit((points - centre) / np.where(varies, spread, np.inf), labels, **weighing)
    # A weight that is only the solver's rounding error would let an unbounded cell flip the model.
    slopes = np.atleast_2d(estimator.coef_).round(9) / spread
    return linear_model(classes, slopes, estimator.intercept_.round(9) - slopes @ centre)
