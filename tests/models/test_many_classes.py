"""Linear models of more classes than brute force can follow, and a kind that knows no penalties."""

import numpy as np
import pytest

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.linear import bounds
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.models.study import Study
from race_tui.models.trees.pieces import PieceStudy
from race_tui.models.trees.pool import TreePool
from race_tui.race.proof.bounds import bounds_of_rows
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.table.convert import table_from_arrays
from tests import brute
from tests.making import play, pool_of, random_linear, random_penalties, random_problem, random_tree


def similar_linear_models(rng, layout, count):
    first = random_linear(rng, layout, grid=False)["scores"]
    return [
        {
            "kind": "linear",
            "scores": [
                score | {"weights": (score["weights"] + 0.2 * rng.normal(size=3)).round(4).tolist()}
                for score in first
            ],
        }
        for _ in range(count)
    ]


def six_class_problem(form, unbounded):
    rng = np.random.default_rng(4)
    table, _ = random_problem(rng, 25, numbers=3, classes=6, unbounded=unbounded)
    pool = pool_of(table, similar_linear_models(rng, Layout.of(table), 10))
    penalties, costs = random_penalties(rng, table.classes, form)
    return pool, Loss.of(table, penalties), Boxes.of(table), costs


def row_by_row(pool, loss, boxes):
    return [bounds_of_rows(pool, loss, boxes.take(row), row)[0] for row in np.c_[: len(boxes)]]


@pytest.mark.parametrize("unbounded", [0, 0.3])
@pytest.mark.parametrize("form", ["errors", "matrix"])
def test_no_sampled_point_passes_a_bound_and_few_bounds_are_loose(form, unbounded):
    pool, loss, boxes, costs = six_class_problem(form, unbounded)
    rng, reached = np.random.default_rng(0), []
    for row, found in enumerate(row_by_row(pool, loss, boxes)):
        low, high = boxes.low[row].clip(-30, 30), boxes.high[row].clip(-30, 30)
        points = low + (high - low) * rng.uniform(-0.2, 1.2, (3000, 3)).clip(0, 1)
        scores = np.einsum("pi,icm->pcm", points, pool.planes.weights) + pool.planes.intercepts
        given = np.where(pool.planes.ranks < 0, -np.inf, scores).argmax(axis=1)
        losses = costs[boxes.labels[row]][:, given].reshape(-1, len(pool))
        terms = (losses[:, :, None] - losses[:, None]).min(axis=0)
        assert ((found.low <= losses) & (losses <= found.high)).all()
        assert (found.pairs <= terms).all()
        reached.append((found.pairs == terms).mean())
    assert np.mean(reached) > (0.9 if form == "errors" else 0.5)


@pytest.mark.parametrize("unbounded", [0, 0.3])
def test_neither_the_batch_nor_the_screen_of_points_changes_a_bound(unbounded, monkeypatch):
    pool, loss, boxes, _ = six_class_problem("errors", unbounded)
    together = bounds_of_rows(pool, loss, boxes, np.arange(len(boxes)))[0]
    monkeypatch.setattr(
        bounds, "seen_ahead", lambda c: np.zeros((len(c.cases), 10, 10), dtype=bool)
    )
    assert (sum(each.pairs for each in row_by_row(pool, loss, boxes)) == together.pairs).all()


def test_trees_beside_linear_models_stay_safe_past_a_hundred_classes():
    rng = np.random.default_rng(0)
    low = rng.uniform(-3, 0, (101, 2))
    table = table_from_arrays(low, low + 3, range(101))
    # The models know only three classes, so that both kinds are unsure on those rows.
    few = Layout.of(table_from_arrays(low[:3], labels=range(3)))
    pool = pool_of(table, [make(rng, few, grid=False) for make in (random_linear, random_tree) * 3])
    for row, found in enumerate(row_by_row(pool, Loss.of(table), Boxes.of(table))[:3]):
        points = rng.uniform(low[row], low[row] + 3, (500, 2))
        losses = 1 * (pool.predict(points, np.full(500, row)) != row)
        assert (found.pairs <= (losses[:, :, None] - losses[:, None]).min(axis=0)).all()


def test_a_kind_with_only_the_required_methods_is_safe_under_a_matrix(monkeypatch):
    for name in ("can_predict", "pieces"):
        monkeypatch.setattr(PieceStudy, name, getattr(Study, name))
    monkeypatch.setattr(TreePool, "lists_pieces", Pool.lists_pieces)
    rng = np.random.default_rng(0)
    table, truth = random_problem(rng, 12, classes=4, unbounded=0.1)
    models = [random_tree(rng, Layout.of(table), grid=False) for _ in range(5)]
    penalties, costs = random_penalties(rng, table.classes, "matrix")
    snapshots = play(Race(table, pool_of(table, models), Settings(penalties=penalties)), truth)
    rows = [brute.BruteRow(table, row, models, costs) for row in range(len(table))]
    pairs = [[sum(row.term(k, other) for row in rows) for other in range(5)] for k in range(5)]
    assert not snapshots[0].is_exact
    assert (snapshots[0].standing.pairs <= pairs).all()
    assert (snapshots[0].standing.pairs < pairs).any()
    losses = brute.errors(truth, models, costs)
    assert losses[snapshots[-1].ranking.leader] == losses.min()


@pytest.mark.parametrize("scale", [1e-60, 1e-42, 1, 1e45, 1e90])
def test_predictions_are_exact_at_near_ties_and_extreme_weights(scale):
    rng = np.random.default_rng(0)
    table, _ = random_problem(rng, 1, numbers=3, classes=6)
    models = [random_linear(rng, Layout.of(table), grid=True) for _ in range(5)]
    for score in (score for model in models for score in model["scores"]):
        score["intercept"] *= scale
        score["weights"] = [weight * scale for weight in score["weights"]]
    points = rng.integers(-2, 3, (60, 3)) + rng.choice([0, 1e-8, -1e-14, 1e-50], (60, 3))
    expected = [[brute.predict(m, list(map(brute.exact, at))) for m in models] for at in points]
    assert pool_of(table, models).predict(points, np.zeros(60, dtype=int)).tolist() == expected
