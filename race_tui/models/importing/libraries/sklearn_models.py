"""What scikit-learn's classifiers compute: `Weights`, or an `Ensemble` of trees."""

from typing import Any

import numpy as np
from sklearn import discriminant_analysis, ensemble, linear_model, svm
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from race_tui.models.importing.portable import UnsupportedError, Weights
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree, check_size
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
_FORESTS = (DecisionTreeClassifier, ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier)


def model_of(estimator: Any, columns: list[Recoding]) -> Ensemble | Weights:
    """`columns` are those that reach the estimator."""
    classes = list(range(len(estimator.classes_)))
    if isinstance(estimator, ensemble.HistGradientBoostingClassifier):
        return _of_histograms(estimator, classes, columns)
    if isinstance(estimator, ensemble.GradientBoostingClassifier):
        return _of_boosting(estimator, classes, columns)
    # With more than two classes, libsvm votes pair by pair.
    is_libsvm = isinstance(estimator, svm.SVC | svm.NuSVC) and len(classes) == 2
    if isinstance(estimator, _HIGHEST_SCORE) or (is_libsvm and estimator.kernel == "linear"):
        return _of_linear(estimator, classes, columns)
    if not isinstance(estimator, _FORESTS):
        raise UnsupportedError("it is neither a linear model nor made of trees")
    fitted = [tree.tree_ for tree in getattr(estimator, "estimators_", [estimator])]
    check_size(len(fitted), sum(tree.n_leaves for tree in fitted), len(classes))
    trees = [_tree(tree, tree.value[:, 0], None) for tree in fitted]
    return Ensemble(classes, columns, [0.0] * len(classes), trees, "float32", is_mean=True)


def _of_linear(estimator: Any, classes: list[int], columns: list[Recoding]) -> Weights:
    coef = estimator.coef_
    dense = np.atleast_2d(coef.toarray() if hasattr(coef, "toarray") else coef).astype(float)
    weights, intercepts = dense.tolist(), (np.zeros(len(dense)) + estimator.intercept_).tolist()
    zeros = [0.0] * dense.shape[1]
    if len(weights) == len(classes):
        return Weights(classes, columns, weights, intercepts)
    if not isinstance(estimator, _HIGHEST_SCORE):
        # libsvm gives a score of exactly 0 to the second class.
        return Weights([1, 0], columns, [*weights, zeros], [*intercepts, 0.0])
    return Weights(classes, columns, [zeros, *weights], [0.0, *intercepts])


def _tree(tree: Any, values: Floats, score: int | None) -> ScoreTree:
    children = tree.children_left, tree.children_right
    return ScoreTree.of_nodes(
        children, tree.feature, tree.threshold, tree.missing_go_to_left, values, score
    )


def _of_boosting(estimator: Any, classes: list[int], columns: list[Recoding]) -> Ensemble:
    init = estimator.init_
    if init != "zero" and not (isinstance(init, DummyClassifier) and init.strategy == "prior"):
        raise UnsupportedError("its boosting starts from another model")
    stages = estimator.estimators_
    check_size(stages.size, sum(tree.tree_.n_leaves for tree in stages.flat))
    start = estimator._raw_predict_init(np.zeros((1, len(columns)), np.float32))[0].tolist()
    unscored = len(classes) - len(start)
    trees = [
        _tree(tree.tree_, estimator.learning_rate * tree.tree_.value[:, 0], score)
        for stage in stages
        for score, tree in enumerate(stage, unscored)
    ]
    # Of two classes, the second wins from a score of 0 up.
    start = [-5e-324] * unscored + start
    return Ensemble(classes, columns, start, trees, "float32", takes_missing=False)


def _of_histograms(estimator: Any, classes: list[int], columns: list[Recoding]) -> Ensemble:
    predictors = [predictor for stage in estimator._predictors for predictor in stage]
    check_size(len(predictors), sum(predictor.get_n_leaf_nodes() for predictor in predictors))
    start = estimator._baseline_prediction.ravel().tolist()
    unscored = len(classes) - len(start)
    trees = [_histogram_tree(p, unscored + at % len(start)) for at, p in enumerate(predictors)]
    return Ensemble(classes, columns, [0.0] * unscored + start, trees)


def _histogram_tree(predictor: Any, score: int) -> ScoreTree:
    nodes = predictor.nodes
    left, right = (np.where(nodes["is_leaf"], -1, nodes[s].astype(int)) for s in ("left", "right"))
    codes_left = {}
    for node in np.flatnonzero(nodes["is_categorical"] & (left >= 0)).tolist():
        words = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]]
        codes_left[node] = np.flatnonzero(words[:, None] >> np.arange(32) & 1).tolist()
    return ScoreTree.of_nodes(
        (left, right),
        nodes["feature_idx"],
        nodes["num_threshold"],
        nodes["missing_go_to_left"],
        nodes["value"],
        score,
        codes_left,
    )
