"""Row terms, head-to-head counts, confusion ranges and point rows against brute force."""

from itertools import product

import numpy as np
import pytest

from race_tui.models.boxes import Layout
from race_tui.models.loss import NO_CLASS, Loss
from race_tui.models.precomputed import PrecomputedPool
from race_tui.race.knowledge import Knowledge
from race_tui.race.places import value_columns
from race_tui.race.proof.confusion import confusion
from race_tui.race.proof.row_terms import RowTerms
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.table.table import Table
from tests import brute
from tests.making import (
    PENALTIES,
    RANDOM_MODELS,
    options,
    pool_of,
    random_penalties,
    random_problem,
)

EXACT_KINDS = [("linear", 2), ("tree", 3)]
KINDS = [*EXACT_KINDS, ("linear", 4), ("mixed", 3)]


def problem(kind, classes, form, rows=6, seed=0):
    """The knowledge, the truth, and a function that gives the present rows for brute force."""
    rng = np.random.default_rng(seed)
    table, truth = random_problem(
        rng, rows, numbers=1, categories=1, classes=classes, unbounded=0.1
    )
    models = [RANDOM_MODELS[kind](rng, Layout.of(table), grid=False) for _ in range(4)]
    penalties, costs = random_penalties(rng, table.classes, form)
    loss = Loss.of(table, penalties)
    knowledge = Knowledge(table, pool_of(table, models), loss, "exact")
    return (
        knowledge,
        truth,
        lambda: [brute.BruteRow(knowledge.table, row, models, costs) for row in range(rows)],
    )


def reveal(knowledge, truth, rows):
    columns = list(enumerate(value_columns(truth)))
    edits = [(row, at, column.cell(row)) for row in rows for at, column in columns]
    knowledge.change(edits, knowledge.standing.eliminations, 1)


@pytest.mark.parametrize("form", PENALTIES)
@pytest.mark.parametrize(("kind", "classes"), KINDS)
def test_row_terms_hold_every_difference_and_follow_the_answers(kind, classes, form):
    knowledge, truth, brute_rows = problem(kind, classes, form)
    terms = RowTerms(knowledge)
    for revealed in ([], [1, 4]):
        reveal(knowledge, truth, revealed)
        rows, (lowest, highest) = brute_rows(), terms.of(2)
        least = np.array([[row.term(k, 2) for k in range(4)] for row in rows])
        most = np.array([[-row.term(2, k) for k in range(4)] for row in rows])
        assert ((lowest <= least) & (most <= highest)).all()
        assert (lowest == least).all() or (kind, classes) not in EXACT_KINDS
        assert (lowest[revealed] == highest[revealed]).all()
        assert (lowest.sum(axis=0) == knowledge.standing.pairs[:, 2]).all()


def ranges_over_completions(outcomes, classes):
    """From each row's possible (label, prediction) pairs: counts, recall and precision."""
    counts = []
    for completion in product(*outcomes):
        counts.append(np.zeros((classes, classes + 1), dtype=int))
        np.add.at(counts[-1], tuple(zip(*completion, strict=True)), 1)
    counts = np.array(counts)
    hits = counts.diagonal(axis1=1, axis2=2)
    with np.errstate(invalid="ignore"):
        shares = hits / counts.sum(axis=2), hits / counts.sum(axis=1)[:, :-1]
    spans = [np.column_stack([np.fmin.reduce(each), np.fmax.reduce(each)]) for each in shares]
    return counts.min(axis=0), counts.max(axis=0), *spans


def assert_confusion(found, expected):
    for name, ends in zip(("low", "high", "recall", "precision"), expected, strict=True):
        np.testing.assert_array_equal(getattr(found, name), ends)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("kind", "classes"), KINDS)
def test_confusion_ranges_are_those_of_all_completions(kind, classes, seed):
    knowledge, truth, brute_rows = problem(kind, classes, "errors", seed=seed)
    reveal(knowledge, truth, range(3))
    for model in range(4):
        found = confusion(knowledge, model)
        expected = ranges_over_completions(
            [row.outcomes((model,)) for row in brute_rows()], classes
        )
        assert ((found.low <= expected[0]) & (expected[1] <= found.high)).all()
        limit = knowledge.pool.take(np.array([model])).case_limit
        if (kind, classes) in EXACT_KINDS or not limit.loose_rows(knowledge.boxes).any():
            assert_confusion(found, expected)


def predictions_problem(rng, rows, classes, models):
    possible = (rng.random((rows, classes)) < rng.random((rows, 1)) ** 2) | np.eye(
        classes, dtype=bool
    )[rng.integers(classes, size=rows)]
    label = options("label", [f"c{at}" for at in range(classes)], possible)
    table = Table(tuple(map(str, range(rows))), (label,), "label")
    predictions = rng.integers(NO_CLASS, classes, (rows, models)).astype(np.int16)
    names = tuple(f"m{at}" for at in range(models))
    return table, PrecomputedPool(names, Layout.of(table), predictions), predictions


@pytest.mark.parametrize("form", [*PENALTIES, "a few pairs"])
@pytest.mark.parametrize("classes", [2, 3, 5, 12])
def test_open_labels_are_exact_also_where_a_model_gives_no_class(classes, form):
    rng = np.random.default_rng(classes)
    table, pool, predictions = predictions_problem(rng, 40, classes, 7)
    penalties, costs = random_penalties(rng, table.classes, form)
    if form == "a few pairs":
        penalties["c1", "c0"] = costs[1, 0] = 5
    costs = np.column_stack([costs, costs.max(axis=1)])
    losses = [costs[row][:, given] for row, given in zip(table.label.possible, predictions)]  # noqa: B905
    differences = [of_row[:, :, None] - of_row[:, None] for of_row in losses]

    snapshot = Race(table, pool, Settings("racing", penalties=penalties)).snapshot()
    standing, leader = snapshot.standing, snapshot.ranking.leader
    assert snapshot.is_exact
    assert (standing.low == sum(of_row.min(axis=0) for of_row in losses)).all()
    assert (standing.high == sum(of_row.max(axis=0) for of_row in losses)).all()
    assert (standing.pairs == sum(of_row.min(axis=0) for of_row in differences)).all()
    for question in snapshot.ranking:
        moves = np.ptp(differences[question.row_number][:, :, leader], axis=0) > 0
        assert question.narrows == (np.ptp(losses[question.row_number][:, leader]) > 0)
        assert question.separates == tuple(pool.names[k] for k in standing.undominated if moves[k])


def test_a_row_without_a_class_is_a_miss_that_predicts_nothing():
    table, pool, predictions = predictions_problem(np.random.default_rng(1), 7, 3, 5)
    knowledge = Knowledge(table, pool, Loss.of(table), "exact")
    assert (predictions == NO_CLASS).any()
    for model, given in enumerate(predictions.T):
        labels = map(np.flatnonzero, table.label.possible)
        outcomes = [[(y, one) for y in some] for some, one in zip(labels, given, strict=True)]
        assert_confusion(confusion(knowledge, model), ranges_over_completions(outcomes, 3))


@pytest.mark.parametrize(("kind", "classes"), KINDS)
def test_the_standing_if_a_cell_were_set_is_the_one_that_setting_it_gives(kind, classes):
    knowledge, truth, _ = problem(kind, classes, "matrix")
    for row, position in zip(knowledge.questions.row, knowledge.questions.position, strict=True):
        edit, before = (row, position, value_columns(truth)[position].cell(row)), knowledge.standing
        foreseen = knowledge.standing_if(*edit)
        assert knowledge.standing is before
        knowledge.change([edit], before.eliminations, 1)
        for name in ("low", "high", "pairs", "undominated"):
            assert getattr(foreseen, name).tolist() == getattr(knowledge.standing, name).tolist()


@pytest.mark.parametrize(("kind", "classes"), EXACT_KINDS)
def test_a_row_whose_cases_take_several_batches_has_the_same_bounds(kind, classes, monkeypatch):
    whole = problem(kind, classes, "errors", rows=12)[0].standing
    monkeypatch.setattr("race_tui.race.proof.bounds._PAIRS_AT_ONCE", 1)
    split = problem(kind, classes, "errors", rows=12)[0].standing
    np.testing.assert_equal(
        (split.low, split.high, split.pairs), (whole.low, whole.high, whole.pairs)
    )
