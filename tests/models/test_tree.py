"""Trees against scikit-learn's own predictions."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from race_tui.models.importing.estimators import from_estimators
from race_tui.models.trees.ensembles.recoding import last_at_most
from race_tui.race.race import Race
from tests.making import pool_of, table_of


def fitted(values):
    labels = np.arange(len(values)) % 2
    return DecisionTreeClassifier().fit(np.sort(values)[:, None], np.array(["a", "b"])[labels])


def near_thresholds(tree):
    for threshold in tree.tree_.threshold[tree.tree_.feature >= 0]:
        last_left = last_at_most(np.array([threshold]), (), np.float32)[0]
        for centre in (threshold, float(np.float32(threshold)), last_left):
            yield from (np.nextafter(centre, -np.inf), centre, np.nextafter(centre, np.inf))


def test_points_at_thresholds_go_where_scikit_learn_sends_them():
    rng = np.random.default_rng(0)
    tree = fitted(np.r_[rng.normal(size=30) * 10.0 ** rng.integers(-2, 7, 30), 0.1, 0.2, 2, 3])
    points = np.array(list(near_thresholds(tree)))[:, None]
    _, pool = from_estimators(table_of([[(0, 0)]], [0]), [tree])
    predicted = np.array(["a", "b"])[pool.predict(points, np.zeros(len(points), int))[:, 0]]
    assert predicted.tolist() == tree.predict(points).tolist()


def test_a_cell_that_ends_at_a_threshold_is_open_exactly_when_its_ends_differ():
    tree = fitted(np.array([0.1, 0.2]))
    for end in near_thresholds(tree):
        for cell in ((0.0, end), (end, 1.0)):
            losses = sorted(tree.predict(np.array(cell)[:, None]) != "a")
            race = Race(*from_estimators(table_of([[cell]], [0]), [tree]))
            assert list(race.snapshot().runner(0).risk) == losses


def test_a_tree_reads_as_rules():
    _, pool = from_estimators(table_of([[(0, 0)]], [0]), [fitted(np.array([1.0, 2, 4]))])
    assert pool.describe(0) == ["if x1 <= 1.5: a", "else:", "  if x1 <= 3.0: b", "  else: a"]


def test_splits_that_change_no_class_are_left_out_of_the_rules():
    nodes = [
        {"input": 0, "threshold": 1.0, "left": 1, "right": 2},
        {"input": 0, "threshold": 0.5, "left": 3, "right": 4},
        *({"class": at} for at in (1, 0, 0)),
    ]
    pool = pool_of(table_of([[(0, 2)]], [0]), [{"kind": "tree", "nodes": nodes}])
    assert pool.describe(0) == ["if x1 <= 1.0: a", "else: b"]


@pytest.mark.parametrize(
    "damage", [{"left": 0}, {"right": -1}, {"right": 3}, {"input": 1}, {"threshold": np.nan}]
)
def test_damaged_nodes_are_refused(damage):
    nodes = [{"input": 0, "left": 1, "right": 2} | damage, {"class": 0}, {"class": 1}]
    with pytest.raises(ValueError, match=r"not a tree|unknown input|damaged"):
        pool_of(table_of([[(0, 2)]], [0]), [{"kind": "tree", "nodes": nodes}])
