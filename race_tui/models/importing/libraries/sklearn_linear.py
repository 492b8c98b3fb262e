"""The weights of scikit-learn's linear classifiers."""

from typing import Any

import numpy as np
from sklearn import discriminant_analysis, linear_model, svm

from race_tui.models.importing.portable import Weights
from race_tui.models.trees.ensembles.recoding import Recoding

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
_LIBSVM = (svm.SVC, svm.NuSVC)


def is_linear(estimator: Any) -> bool:
    if isinstance(estimator, _LIBSVM):
        # With more classes these vote pair by pair.
        return bool(estimator.kernel == "linear" and len(estimator.classes_) == 2)
    return isinstance(estimator, _HIGHEST_SCORE)


def weights_of(estimator: Any, columns: list[Recoding]) -> Weights:
    coef = estimator.coef_
    dense = np.atleast_2d(coef.toarray() if hasattr(coef, "toarray") else coef).astype(float)
    weights, intercepts = dense.tolist(), (np.zeros(len(dense)) + estimator.intercept_).tolist()
    classes, zeros = list(range(len(estimator.classes_))), [0.0] * dense.shape[1]
    if len(weights) == len(classes):
        return Weights(classes, columns, weights, intercepts)
    if isinstance(estimator, _LIBSVM):
        # libsvm gives a score of exactly 0 to the second class.
        return Weights([1, 0], columns, [*weights, zeros], [*intercepts, 0.0])
    return Weights(classes, columns, [zeros, *weights], [0.0, *intercepts])
