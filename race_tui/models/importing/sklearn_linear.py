"""The weights of a fitted scikit-learn linear classifier, with its scalers folded in."""

from typing import Any

import numpy as np
from sklearn import discriminant_analysis, linear_model, preprocessing, svm
from sklearn.pipeline import Pipeline

from race_tui.support.arrays import Floats

# These predict the class with the highest coef_ · x + intercept_. Having coef_ is not enough.
_HIGHEST_SCORE = (
    discriminant_analysis.LinearDiscriminantAnalysis,
    linear_model.LogisticRegression,
    linear_model.Perceptron,
    getattr(linear_model, "PassiveAggressiveClassifier", linear_model.SGDClassifier),
    linear_model.RidgeClassifier,
    linear_model.RidgeClassifierCV,
    linear_model.SGDClassifier,
    svm.LinearSVC,
)


def linear_parts(estimator: Any) -> tuple[Floats, Floats] | None:
    """Weights (scores by inputs) and intercepts, or None if the estimator is not linear."""
    *before, last = _steps(estimator)
    if not _is_linear(last):
        return None
    dense = last.coef_.toarray() if hasattr(last.coef_, "toarray") else last.coef_
    weights = np.atleast_2d(np.array(dense, dtype=float))
    intercepts = np.zeros(len(weights)) + last.intercept_
    for scaler in reversed(before):
        scaling = _scaling(scaler)
        if scaling is None:
            return None
        weights, intercepts = weights * scaling[0], intercepts + (weights * scaling[1]).sum(axis=1)
    return weights, intercepts


def _steps(estimator: Any) -> list[Any]:
    if not isinstance(estimator, Pipeline):
        return [estimator]
    kept = (step for _, step in estimator.steps if step not in (None, "passthrough"))
    return [inner for step in kept for inner in _steps(step)]


def _is_linear(estimator: Any) -> bool:
    if isinstance(estimator, svm.SVC | svm.NuSVC):
        # With more classes these vote pair by pair.
        return bool(estimator.kernel == "linear" and len(estimator.classes_) == 2)
    return isinstance(estimator, _HIGHEST_SCORE)


def _scaling(step: Any) -> tuple[Any, Any] | None:
    """The factor and the shift of a step that computes factor · x + shift."""
    if isinstance(step, preprocessing.MinMaxScaler) and not step.clip:
        return step.scale_, step.min_
    if isinstance(step, preprocessing.MaxAbsScaler) and not getattr(step, "clip", False):
        return 1 / step.scale_, 0.0
    if isinstance(step, preprocessing.StandardScaler):
        centre = step.mean_ if step.with_mean else 0.0
    elif isinstance(step, preprocessing.RobustScaler):
        centre = step.center_ if step.with_centering else 0.0
    else:
        return None
    factor = 1.0 if step.scale_ is None else 1 / step.scale_
    return factor, -centre * factor
