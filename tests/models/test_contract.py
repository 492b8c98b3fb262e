"""Every kind of model against brute force."""

import copy
import json

import numpy as np
import pytest

from race_tui.models.boxes import Layout
from race_tui.models.families import FAMILIES, pool_from_data, pool_to_data
from race_tui.models.training import Recipe, train_pool
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.table.table import NumberColumn
from tests import brute
from tests.making import PENALTIES, RANDOM_MODELS, play, pool_of, random_penalties, random_problem

SHAPES = {
    "boxes": {},
    "three numbers": {"numbers": 3},
    "unbounded": {"unbounded": 0.3},
    "categories": {"numbers": 1, "categories": 2, "unbounded": 0.1},
    "three classes": {"classes": 3, "unbounded": 0.1},
    "four classes": {"classes": 4, "numbers": 1, "categories": 1, "unbounded": 0.1},
    "labels only": {"classes": 4, "numbers": 0, "categories": 1},
}
ROUNDS = 4


def must_be_exact(table, models):
    """What docs/method.md promises under any penalties, whatever the pool says of itself."""
    kinds = {model["kind"] for model in models}
    if not any(column.open.any() for column in table.features if isinstance(column, NumberColumn)):
        return True
    return kinds == {"tree"} or (kinds == {"linear"} and len(table.classes) == 2)


def check_against_brute_force(table, models, *, effects_are_exact):
    rows = [brute.BruteRow(table, row, models) for row in range(len(table))]
    rng = np.random.default_rng(table.open_cells)
    for form in PENALTIES:
        penalties, costs = random_penalties(rng, table.classes, form)
        for row in rows:
            row.costs = costs
        settings = Settings("racing", penalties=penalties)
        snapshot = Race(table, pool_of(table, models), settings).snapshot()
        assert snapshot.loss.units.tolist() == costs.tolist()
        assert snapshot.is_exact or not must_be_exact(table, models)
        check_bounds(snapshot, rows, high_is_exact=form != "matrix")
        if snapshot.is_exact:
            check_effects(snapshot, rows, effects_are_exact)


def check_bounds(snapshot, rows, *, high_is_exact):
    everyone = range(len(snapshot.pool))
    low, high = np.array([[row.risk(model) for model in everyone] for row in rows]).sum(axis=0).T
    pairs = np.array([[sum(row.term(k, l) for row in rows) for l in everyone] for k in everyone])  # noqa: E741
    standing = snapshot.standing
    if high_is_exact or snapshot.is_exact:
        assert standing.high.tolist() == high.tolist()
    if not snapshot.is_exact:
        assert (standing.high >= high).all()
        assert (standing.low <= low).all()
        assert (standing.pairs <= pairs).all()
        return
    assert standing.low.tolist() == low.tolist()
    assert standing.pairs.tolist() == pairs.tolist()
    assert standing.regret.tolist() == (-pairs).max(axis=0).tolist()
    assert standing.undominated.tolist() == [k for k in everyone if pairs[k].max() <= 0]


def check_effects(snapshot, rows, effects_are_exact):
    table, pool, standing = snapshot.table, snapshot.pool, snapshot.standing
    leader, columns = snapshot.ranking.leader, [column.name for column in table.columns]
    assert len(snapshot.ranking) == table.open_cells
    for question in snapshot.ranking:
        row, position = rows[question.row_number], columns.index(question.column)
        narrows = row.narrows(leader, position)
        rivals = (k for k in standing.undominated if k != leader)
        separates = {pool.names[k] for k in rivals if row.separates(k, leader, position)}
        if effects_are_exact:
            assert (question.narrows, set(question.separates)) == (narrows, separates)
        else:
            assert question.narrows >= narrows
            assert set(question.separates) >= separates


def rounds(shape):
    return range(1 if shape == "three numbers" else ROUNDS)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", RANDOM_MODELS)
def test_bounds_and_effects_in_general_position(kind, shape):
    for seed in rounds(shape):
        rng = np.random.default_rng(seed)
        table, _ = random_problem(rng, 3, **SHAPES[shape])
        models = [RANDOM_MODELS[kind](rng, Layout.of(table), grid=False) for _ in range(4)]
        check_against_brute_force(table, models, effects_are_exact=True)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", RANDOM_MODELS)
def test_ties_zero_weights_and_copies_on_an_integer_grid(kind, shape):
    for seed in rounds(shape):
        rng = np.random.default_rng(seed)
        table, _ = random_problem(rng, 3, grid=True, **SHAPES[shape])
        models = [RANDOM_MODELS[kind](rng, Layout.of(table), grid=True) for _ in range(3)]
        proportional = copy.deepcopy(models[1])
        for score in proportional.get("scores", ()):
            score["intercept"] /= 10
            score["weights"] = [weight / 10 for weight in score["weights"]]
        models += [models[0], proportional]
        check_against_brute_force(table, models, effects_are_exact=kind == "tree")


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_trained_family(family, classes):
    rng = np.random.default_rng(classes)
    table, truth = random_problem(rng, 8, categories=1, classes=classes, unbounded=0.1)
    pool = train_pool(table, Recipe(family, size=4))
    models = json.loads(json.dumps(pool_to_data(pool)))
    assert pool_to_data(pool_from_data(models, pool.layout)) == models
    assert all(pool.describe(model) for model in range(len(pool)))
    check_against_brute_force(table.take(np.arange(3)), models, effects_are_exact=False)

    for form in ("errors", "matrix"):
        penalties, costs = random_penalties(rng, table.classes, form)
        end = play(Race(table, pool, Settings(penalties=penalties)), truth)[-1]
        losses = brute.errors(truth, models, costs)
        assert losses[pool.names.index(end.winner)] == losses.min()


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", RANDOM_MODELS)
def test_whole_races_never_lose_a_best_model(kind, classes, grid):
    for seed, form in enumerate(("errors", "errors", *PENALTIES)):
        rng = np.random.default_rng(seed)
        table, truth = random_problem(
            rng, 10, categories=1, classes=classes, grid=grid, unbounded=0.15
        )
        models = [RANDOM_MODELS[kind](rng, Layout.of(table), grid) for _ in range(8)]
        penalties, costs = random_penalties(rng, table.classes, form)
        errors = brute.errors(truth, models, costs)
        snapshots = play(Race(table, pool_of(table, models), Settings(penalties=penalties)), truth)
        for standing in (snapshot.standing for snapshot in snapshots):
            assert standing.is_undominated[errors == errors.min()].all()
            assert ((standing.low <= errors) & (errors <= standing.high)).all()
            assert (standing.pairs <= errors[:, None] - errors).all()
        assert snapshots[-1].status == "proven"
        assert errors[snapshots[-1].ranking.leader] == errors.min()
