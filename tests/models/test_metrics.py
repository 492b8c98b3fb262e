"""Metrics agree with scikit-learn, and their slopes with finite differences."""

import numpy as np
import pytest

from race_tui import Settings
from race_tui.models.loss import Loss
from race_tui.models.metrics import METRICS, metric_for
from race_tui.support.errors import InputError
from tests.making import table_of
from tests.scoring import reference_score

CLASSES = tuple("abcd")


@pytest.mark.parametrize("name", METRICS)
def test_scores_are_scikit_learns_also_with_absent_classes_and_rows_without_a_class(name):
    rng = np.random.default_rng(0)
    labels, predictions = rng.integers(4, size=(40, 5)), rng.integers(-1, 4, size=(40, 5))
    confusions = np.zeros((40, 4, 5), dtype=int)
    np.add.at(confusions, (np.arange(40)[:, None], labels, predictions), 1)
    expected = [reference_score(name, *pair, 1) for pair in zip(labels, predictions, strict=True)]
    assert metric_for(name, "b", CLASSES).score(confusions) == pytest.approx(expected)


@pytest.mark.parametrize("name", METRICS)
def test_the_slope_is_the_derivative_by_each_count(name):
    metric = metric_for(name, "b", CLASSES)
    confusions = np.random.default_rng(0).uniform(1, 9, (3, 4, 5))
    nudged = confusions[:, None, None] + 1e-6 * np.eye(20).reshape(4, 5, 4, 5)
    change = metric.score(nudged) - metric.score(confusions)[:, None, None]
    assert metric.slope(confusions) == pytest.approx(change / 1e-6, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "positive", "cause"),
    [("f1", None, "name one of"), ("f1", "z", "no class"), ("auc", None, "no .auc.")],
)
def test_what_cannot_be_scored_is_refused(name, positive, cause):
    with pytest.raises(InputError, match=cause):
        metric_for(Settings(metric=name).metric, positive, CLASSES)


def test_a_loss_under_a_metric_is_in_points_and_takes_no_penalties():
    table = table_of([[(0, 0)]], [[0, 1]])
    metric = metric_for("f1", "B", table.classes)
    loss = Loss.of(table, metric=metric)
    whole = loss.greatest(table.label.possible)
    assert loss.describe(whole // 100) == "1 point of F1 on b"
    assert loss.describe(whole // 3) == "33.3 points of F1 on b"
    assert not list(loss.stated())
    with pytest.raises(InputError, match="weighs the mistakes"):
        Loss.of(table, {"a": 2}, metric)
