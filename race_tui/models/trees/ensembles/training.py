"""The `forest` and `boosting` families."""

from typing import Any

import msgspec
import numpy as np

from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree
from race_tui.support.arrays import Floats, Ints

TREES = 20
"""Per model, and for boosting per class. A pool holds many models, so each is kept small."""


def train_forest(
    points: Floats, labels: Ints, seed: int, depth: int, weights: Floats | None = None
) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(TREES, max_depth=depth, random_state=seed)
    return train_ensemble(forest, points, labels, weights)


def train_boosting(
    points: Floats, labels: Ints, seed: int, depth: int, weights: Floats | None = None
) -> Any:
    from sklearn.ensemble import GradientBoostingClassifier

    booster = GradientBoostingClassifier(
        n_estimators=TREES,
        learning_rate=0.3,
        max_depth=depth,
        max_features="sqrt",
        random_state=seed,
    )
    return train_ensemble(booster, points, labels, weights)


def train_ensemble(estimator: Any, points: Floats, labels: Ints, weights: Floats | None) -> Any:
    """Fit a scikit-learn ensemble on the layout's inputs, and give its plain data."""
    from race_tui.models.importing.libraries.sklearn_trees import ensemble_of

    classes = np.unique(labels).tolist()
    if len(classes) == 1:
        model = Ensemble([0], [], [0.0], [ScoreTree([0.0])])
    else:
        model = ensemble_of(
            estimator.fit(points, labels, sample_weight=weights),
            list(map(Recoding, range(points.shape[1]))),
        )
    return msgspec.to_builtins(msgspec.structs.replace(model, classes=classes, by_input=True))
