"""Choosing among five classifiers from their predictions alone, with no label known at first."""

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from race_tui import Race, Settings
from race_tui.models.boxes import Layout
from race_tui.models.precomputed import PrecomputedPool
from race_tui.table.table import CategoryColumn, Table
from tests.benchmarks.result import Result

REPEATS = 10
STRATEGIES = ("regret", "racing", "committee", "model-selector", "random")


def _predictions(points: np.ndarray, labels: np.ndarray, seed: int) -> tuple[np.ndarray, ...]:
    """Rows by models, and the true labels, of the two thirds that the models have not seen."""
    seen, new, seen_labels, truth = train_test_split(
        points, labels, train_size=1 / 3, random_state=seed
    )
    models = (
        RandomForestClassifier(30, random_state=seed),
        DecisionTreeClassifier(random_state=seed),
        GaussianNB(),
        KNeighborsClassifier(),
        SVC(),
    )
    return np.column_stack([model.fit(seen, seen_labels).predict(new) for model in models]), truth


def _race(predictions: np.ndarray, truth: np.ndarray, settings: Settings) -> tuple[int, float]:
    """The questions to a proof, and the leader's excess errors averaged over all rows' steps."""
    rows, classes = len(truth), tuple(map(str, range(truth.max() + 1)))
    label = CategoryColumn(
        "label", classes, np.ones((rows, len(classes)), dtype=bool), np.ones(rows, dtype=bool)
    )
    table = Table(tuple(map(str, range(rows))), (label,), "label")
    names = tuple(f"m{at}" for at in range(predictions.shape[1]))
    race = Race(table, PrecomputedPool(names, Layout.of(table), predictions), settings)
    errors, excess = (predictions != truth[:, None]).sum(axis=0), 0
    while race.status == "running":
        ranking = race.snapshot().ranking
        excess += errors[ranking.leader] - errors.min()
        race.answer(ranking[0].row, "label", classes[truth[ranking[0].row_number]])
    return race.step, excess / rows


def measure() -> list[Result]:
    totals = np.zeros((len(STRATEGIES), 2))
    for load in (load_breast_cancer, load_digits, load_iris, load_wine):
        for seed in range(REPEATS):
            problem = _predictions(*load(return_X_y=True), seed)
            totals += [_race(*problem, Settings(name, seed=seed)) for name in STRATEGIES]
    return [
        Result(f"predictions: {what}, regret / {name}", totals[0, at] / total[at], 1)
        for at, what in enumerate(("questions", "excess errors"))
        for name, total in zip(STRATEGIES[1:], totals[1:], strict=True)
    ]
