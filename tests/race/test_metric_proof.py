"""Bounds on F1 and the other metrics, against every completion."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from race_tui.models.boxes import Layout
from race_tui.models.loss import FULL_SCORE, Loss
from race_tui.models.metrics import METRICS, metric_for
from race_tui.models.precomputed import PrecomputedPool
from race_tui.race.knowledge import Knowledge
from race_tui.race.places import value_columns
from race_tui.support.errors import InputError
from tests.brute import BruteRow
from tests.making import linear, pool_of, random_mixed, random_problem, table_of
from tests.scoring import reference_score

RATIOS = [name for name, metric in METRICS.items() if not metric.is_additive]


def knowing(table, pool, name, **more):
    loss = Loss.of(table, metric=metric_for(name, "b", table.classes))
    return Knowledge(table, pool, loss, "exact", **more)


def label_race(labels, predictions, classes):
    table = table_of([[(0, 0)]] * len(labels), labels, classes)
    names = tuple(f"m{at}" for at in range(predictions.shape[1]))
    return table, PrecomputedPool(names, Layout.of(table), predictions.astype(np.int16))


def scores_of(name, completions, classes):
    """Completions by models. `completions` are by rows by the label and each model's class."""
    completions = np.array(completions)
    count, _, width = completions.shape
    confusions = np.zeros((count, width - 1, classes, classes + 1))
    places = np.arange(count)[:, None, None], np.arange(width - 1)
    np.add.at(confusions, (*places, completions[..., :1], completions[..., 1:]), 1)
    scores = metric_for(name, "b", tuple("abcdef"[:classes])).score(confusions)
    # scikit-learn is too slow for them all, so it checks the completion with the widest lead.
    widest = np.ptp(scores, axis=1).argmax()
    labels, first = completions[widest].T[:2]
    assert scores[widest, 0] == pytest.approx(reference_score(name, labels, first, 1))
    return scores


def slack(standing, scores):
    """In units, by how much each bound is wider than the completions need."""
    losses = FULL_SCORE * (1 - scores)
    pairs = (losses[:, :, None] - losses[:, None]).min(axis=0)
    ends = losses.min(axis=0) - standing.low, standing.high - losses.max(axis=0)
    return np.concatenate([*ends, (pairs - standing.pairs).ravel()])


@cache
def open_label_case(seed):
    """Some classes are on no row or from no model, and some predictions are no class."""
    rng = np.random.default_rng(seed)
    classes, rows = rng.integers(2, 5), rng.integers(1, 8)
    labels = [rng.permutation(classes)[: rng.choice([1, 2, 2, 3])].tolist() for _ in range(rows)]
    predictions = rng.integers(-(seed % 2), rng.integers(1, classes + 1), (rows, 4))
    completions = [np.column_stack([chosen, predictions]) for chosen in product(*labels)]
    return label_race(labels, predictions, classes), completions, classes


@pytest.mark.parametrize("name", RATIOS)
def test_on_open_labels_the_bounds_are_safe_and_for_f1_exact(name):
    for seed in range(60):
        (table, pool), completions, classes = open_label_case(seed)
        knowledge = knowing(table, pool, name)
        found = slack(knowledge.standing, scores_of(name, completions, classes))
        assert found.min() > -1e-3
        assert knowledge.is_exact or name != "f1"
        assert found.max() < 1.001 or not knowledge.is_exact


def test_f1_is_exact_where_the_worst_count_of_positives_is_no_extreme():
    rng, inside = np.random.default_rng(0), 0
    kinds = np.array([[1, 1], [1, 0], [0, 1], [0, 0]])
    for _ in range(150):
        positive, negative, open_ = rng.integers([[12], [30], [14]], size=(3, 4))
        positive, negative = positive * (rng.random(4) < 0.6), negative * (rng.random(4) < 0.6)
        counts = np.concatenate([positive, negative, open_])
        labels = [[[1], [0], [0, 1]][at // 4] for at in np.arange(12).repeat(counts)]
        table, pool = label_race(labels, np.tile(kinds, (3, 1)).repeat(counts, axis=0), 2)
        true = positive + np.indices(open_ + 1).reshape(4, -1).T
        sizes = true.sum(axis=1, keepdims=True) + (positive + negative + open_) @ kinds
        scores = 2 * true @ kinds / np.maximum(sizes, 1)
        assert np.abs(slack(knowing(table, pool, "f1").standing, scores) - 0.5).max() < 0.501
        worst = true[(scores[:, 1] - scores[:, 0]).argmin()] - positive
        inside += ((worst > 0) & (worst < open_)).any()
    assert inside


@pytest.mark.parametrize("seed", range(12))
def test_on_open_features_they_are_safe_at_every_answer_and_exact_at_the_end(seed):
    rng, classes = np.random.default_rng(seed), 2 + seed % 2
    table, truth = random_problem(rng, 4, numbers=1, categories=1, classes=classes, grid=True)
    models = [random_mixed(rng, Layout.of(table), True) for _ in range(3)]
    races = {name: knowing(table, pool_of(table, models), name) for name in RATIOS}
    questions = races["f1"].questions
    cells = zip(questions.row.tolist(), questions.position.tolist(), strict=True)
    edits = [(row, at, value_columns(truth)[at].cell(row)) for row, at in cells]
    for batch in (edits[:0], edits[::3], edits[1::3], edits[2::3]):
        for knowledge in races.values():
            list(knowledge.change_in_turn(batch, knowledge.standing.eliminations, 1))
        rows = [BruteRow(knowledge.table, row, models).outcomes((0, 1, 2)) for row in range(4)]
        completions = list(product(*rows))
        found = np.array(
            [slack(races[name].standing, scores_of(name, completions, classes)) for name in RATIOS]
        )
        assert found.min() > -1e-3
    assert found.max() < 1.001 and not knowledge.unsettled.any()


@pytest.mark.parametrize("name", RATIOS)
def test_models_that_open_features_move_together_stay_level(name):
    table = table_of([[(-1, 1)], [(-1, 1)], [(2, 2)], [(-2, -2)]], [0, 1, 1, 0])
    standing = knowing(table, pool_of(table, [linear(0, 1), linear(0, 2)]), name).standing
    assert not standing.pairs.any() and (standing.low < standing.high).all()


def test_a_model_that_raises_every_false_alarm_of_another_cannot_beat_it():
    table = table_of([[(-1, 1)], [(2, 2)]], [0, 1])
    pairs = knowing(table, pool_of(table, [linear(0, 1), linear(-0.5, 1)]), "f1").standing.pairs
    assert pairs[0, 1] == 0 > pairs[1, 0]


def test_saved_tallies_give_the_same_standing():
    (table, pool), _, _ = open_label_case(3)
    first = knowing(table, pool, "macro-f1")
    again = knowing(table, pool, "macro-f1", saved=first.to_arrays())
    assert (again.standing.pairs == first.standing.pairs).all() and first.standing.pairs.any()


def test_too_many_pairs_are_refused():
    table, pool = label_race([[0, 1]], np.zeros((1, 501)), 4)
    with pytest.raises(InputError, match="at most 500 models"):
        knowing(table, pool, "macro-f1")
