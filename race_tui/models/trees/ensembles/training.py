"""The `forest` and `boosting` families."""

from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree
from race_tui.support.arrays import Floats, Ints

TREES = 20
"""Per model, and for boosting per class. A pool holds many models, so each is kept small."""
_LARGEST_STEP = 1e6
"""In log-odds. A leaf beyond this means that boosting has diverged."""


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
    from race_tui.models.importing.libraries.sklearn_models import model_of

    classes = np.unique(labels).tolist()
    if len(classes) == 1:
        model: Any = Ensemble([0], [], [0.0], [ScoreTree([0.0])])
    else:
        weighing = {"sample_weight": weights}
        fit_stably(lambda **rate: estimator.set_params(**rate).fit(points, labels, **weighing))
        model = model_of(estimator, list(map(Recoding, range(points.shape[1]))))
    return msgspec.to_builtins(msgspec.structs.replace(model, classes=classes, by_input=True))


def fit_stably(fit: Callable[..., Any]) -> Any:
    """The classifier or pipeline that `fit` gives, with its learning rate halved if it diverges."""
    fitted = fit()
    while _has_diverged(last := fitted[-1] if hasattr(fitted, "steps") else fitted):
        fitted = fit(learning_rate=last.learning_rate / 2)
    return fitted


def _has_diverged(fitted: Any) -> bool:
    """Whether this is gradient boosting whose Newton steps have blown up.

    A step divides by p·(1 - p), which is near 0 in a leaf of rare or heavily weighted rows that the
    model is sure of and wrong about. A lower learning rate keeps it from becoming so sure.
    """
    from sklearn.ensemble import GradientBoostingClassifier

    return isinstance(fitted, GradientBoostingClassifier) and not all(
        np.abs(tree.tree_.value).max() * fitted.learning_rate <= _LARGEST_STEP
        for tree in fitted.estimators_.flat
    )
