"""Trained models take the penalties into account."""

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

from race_tui import Race, Recipe, Settings, table_from_arrays, train_pool
from race_tui.models.examples import Examples
from race_tui.models.families import FAMILIES, Family
from race_tui.models.learners.training import train_learner
from race_tui.models.linear import LinearPool, train_linear
from race_tui.models.loss import Loss
from race_tui.session.endings import retrained_model
from tests.cli.running import run, save, state
from tests.making import random_penalties

BY_CLASS = {"a": 10}
MATRIX = {"a:c": 20, "b:c": 20, "c:a": 20}
"""Only b is a safe guess, which no weight per true class can say."""


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 600, p=[0.35, 0.2, 0.45])
    points = rng.normal(size=(600, 2)) + np.array([[-0.5, 0], [0, 0.3], [0.5, 0]])[labels]
    return table_from_arrays(points, labels=np.array(list("abc"))[labels])


def loss_of(pool, table, penalties):
    return Race(table, pool, Settings(penalties=penalties)).standing.low[0]


def train_ridge(points, labels, seed, depth):
    return train_linear(RidgeClassifier(), points, labels)


@pytest.mark.parametrize("penalties", [BY_CLASS, MATRIX])
@pytest.mark.parametrize("family", [*FAMILIES, "unweighted"])
def test_pools_and_retrained_models_lose_less(table, family, penalties, monkeypatch):
    monkeypatch.setitem(FAMILIES, "unweighted", Family("ridge model", LinearPool, train_ridge))
    recipe = Recipe(family, size=1, depth=2)
    unaware = loss_of(train_pool(table, recipe), table, penalties)
    for model in (
        train_pool(table, recipe, penalties=penalties),
        retrained_model(table, recipe, Loss.of(table, penalties)),
    ):
        assert loss_of(model, table, penalties) < 0.6 * unaware


@pytest.mark.parametrize("penalties", [BY_CLASS, MATRIX])
@pytest.mark.parametrize("name", ["logistic", "discriminant", "small-tree"])
def test_learners_lose_less(table, name, penalties):
    aware, unaware = (train_learner(name, table, Loss.of(table, p)) for p in (penalties, None))
    assert loss_of(aware, table, penalties) < 0.6 * loss_of(unaware, table, penalties)


def test_the_class_of_most_weight_is_that_of_least_penalty(table):
    rng = np.random.default_rng(0)
    for _ in range(50):
        penalties, costs = random_penalties(rng, table.classes, "matrix")
        labels = rng.integers(3, size=20)
        examples = Examples.under(Loss.of(table, penalties), np.zeros((20, 1)), labels)
        totals = costs[labels].sum(axis=0)
        assert totals[np.bincount(examples.labels, examples.weights).argmax()] == totals.min()


def test_equal_penalties_change_no_model(table):
    recipe, doubled = Recipe("forest", size=1), dict.fromkeys("abc", 2)
    assert train_pool(table, recipe, penalties=doubled).to_data() == (
        train_pool(table, recipe).to_data()
    )


def test_the_commands_train_under_the_races_penalties():
    save(t="x,status\n" + "1,well\n1,well\n1,ill\n5,well\n" * 4, new="x\n1\n")
    run("ask t.csv --family tree --pool-size 1 --penalty ill=5 --save s.jsonl")
    for option in ("", "--retrain"):
        assert state(f"predict s.jsonl new.csv {option}")["predictions"][0]["classes"] == ["ill"]
