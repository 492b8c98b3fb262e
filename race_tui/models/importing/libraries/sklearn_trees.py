"""scikit-learn's trees, forests and boosters as an `Ensemble`."""

from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from race_tui.models.importing.portable import UnsupportedError
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree, check_size
from race_tui.support.arrays import Floats

TREE_MODELS = (
    DecisionTreeClassifier,
    ensemble.RandomForestClassifier,
    ensemble.ExtraTreesClassifier,
    ensemble.GradientBoostingClassifier,
    ensemble.HistGradientBoostingClassifier,
)


def ensemble_of(estimator: Any, columns: list[Recoding]) -> Ensemble:
    """Of one of the `TREE_MODELS`. `columns` are those that its trees split on."""
    classes = list(range(len(estimator.classes_)))
    if isinstance(estimator, ensemble.HistGradientBoostingClassifier):
        return _of_histograms(estimator, classes, columns)
    if isinstance(estimator, ensemble.GradientBoostingClassifier):
        return _of_boosting(estimator, classes, columns)
    fitted = [tree.tree_ for tree in getattr(estimator, "estimators_", [estimator])]
    check_size(len(fitted), sum(tree.n_leaves for tree in fitted), len(classes))
    trees = [_tree(tree, tree.value[:, 0], None) for tree in fitted]
    return Ensemble(classes, columns, [0.0] * len(classes), trees, "float32", is_mean=True)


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
