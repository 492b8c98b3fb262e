"""The learners by name. A session stores the name, and this module knows what it stands for."""

from dataclasses import dataclass
from importlib import import_module
from math import inf
from typing import Any

from race_tui.models.boxes import Layout
from race_tui.support.errors import InputError

LEARNERS = "learners"
"""The name by which a recipe asks for them."""


@dataclass(frozen=True)
class Learner:
    """A scikit-learn classifier with its parameters."""

    classifier: str
    """Its module and class within scikit-learn."""
    parameters: dict[str, Any]
    is_scaled: bool = False
    """Whether its inputs are standardised first."""
    most_classes: float = inf
    most_inputs: float = inf
    """Past either, it takes too long to train and stays out of the race."""

    def build(self) -> Any:
        """An unfitted pipeline."""
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        module, name = self.classifier.split(".")
        classifier = getattr(import_module(f"sklearn.{module}"), name)(**self.parameters)
        return make_pipeline(*([StandardScaler()] if self.is_scaled else []), classifier)

    @property
    def code(self) -> str:
        """The Python expression that builds it."""
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        call = f"{self.classifier.split('.')[1]}({arguments})"
        return f"make_pipeline(StandardScaler(), {call})" if self.is_scaled else call


def _linear(
    classifier: str, most_classes: float = inf, most_inputs: float = inf, **parameters: Any
) -> Learner:
    return Learner(classifier, parameters, True, most_classes, most_inputs)


def _trees(
    classifier: str, most_classes: float = inf, most_inputs: float = inf, **parameters: Any
) -> Learner:
    return Learner(classifier, parameters | {"random_state": 0}, False, most_classes, most_inputs)


_LOGISTIC = "linear_model.LogisticRegression"
_SVM = "svm.LinearSVC"
_DISCRIMINANT = "discriminant_analysis.LinearDiscriminantAnalysis"
_TREE = "tree.DecisionTreeClassifier"
_BOOSTING = "ensemble.GradientBoostingClassifier"

_WIDE = 500
"""Inputs past which only the learners that scale well are trained."""

# Bounds cost more with every tree and leaf, so the ensembles are small. Boosting and SVMs are
# fitted once per class.
CATALOGUE = {
    "logistic": _linear(_LOGISTIC, max_iter=200),
    "logistic-stiff": _linear(_LOGISTIC, C=0.1, max_iter=200),
    "logistic-loose": _linear(_LOGISTIC, C=30, max_iter=200),
    "svm": _linear(_SVM, most_classes=100, most_inputs=_WIDE, dual=False, max_iter=30),
    "svm-stiff": _linear(
        _SVM, most_classes=100, most_inputs=_WIDE, C=0.03, dual=False, max_iter=30
    ),
    "discriminant": _linear(_DISCRIMINANT, most_inputs=_WIDE, solver="lsqr", shrinkage=0.02),
    "forest": _trees("ensemble.RandomForestClassifier", n_estimators=30, max_leaf_nodes=48),
    "extra-trees": _trees(
        "ensemble.ExtraTreesClassifier",
        most_inputs=_WIDE,
        n_estimators=30,
        max_leaf_nodes=64,
        max_features=0.5,
    ),
    "boosting": _trees(
        _BOOSTING,
        most_classes=10,
        n_estimators=30,
        learning_rate=0.25,
        max_features="sqrt",
        # From the classes' shares instead, a rare class's first Newton step is huge.
        init="zero",
    ),
    "stumps": _trees(
        _BOOSTING,
        most_classes=3,
        most_inputs=_WIDE,
        n_estimators=40,
        learning_rate=0.4,
        max_depth=1,
        max_features=0.4,
    ),
    "small-tree": _trees(_TREE, max_depth=3),
    "large-tree": _trees(_TREE, max_depth=8, min_samples_leaf=5),
}


def learners_for(layout: Layout) -> list[str]:
    """The names of those that are quick enough on this many classes and inputs."""
    return [
        name
        for name, learner in CATALOGUE.items()
        if len(layout.classes) <= learner.most_classes and len(layout.inputs) <= learner.most_inputs
    ]


def learner_named(name: str) -> Learner:
    if name not in CATALOGUE:
        raise InputError(
            f"this release has no learner called {name!r}; export the table to train it yourself"
        )
    return CATALOGUE[name]
