from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from race_tui.experiments.skeptic.comparisons import partial_abstention, rejection
from race_tui.skeptic import NaiveCredalClassifier, Scores, TooLargeError
from race_tui.skeptic.learning.binning import learn_bins
from race_tui.skeptic.learning.counts import Counts
from race_tui.skeptic.learning.naive import NaiveForecast
from race_tui.support.errors import InputError
from race_tui.table.convert import table_from_arrays, table_from_frame
from race_tui.table.options import ReadOptions
from tests.skeptic import brute_force

NAN = np.nan


def sample(seed, rows=14, features=2, labels=3):
    """Features with the values 0, 1 and 2, and blanks among both features and labels."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (rows, features)).astype(float)
    y = rng.integers(0, 2, (rows, labels)).astype(float)
    X[rng.random(X.shape) < 0.1] = y[rng.random(y.shape) < 0.2] = NAN
    X[:3] = np.arange(3)[:, None]
    return X, y


def defined_interval(X, bins, label, query, s):
    """The bounds on P(label = 1), by counting rows one at a time."""
    s, eta = Fraction(str(s)), Fraction(1, 1000)

    def joint(value, extra):
        rows = X[label == value]
        product = len(rows) + extra
        for column, count, cell in zip(rows.T, bins, query, strict=True):
            seen = int((~np.isnan(column)).sum())
            if not np.isnan(cell):
                hits = int((column == cell).sum())
                share = (hits + extra) / (seen + s) if seen + s else Fraction(1, count)
                product *= (1 - eta) * share + eta / count
        return product

    return joint(1, 0) / (joint(1, 0) + joint(0, s)), joint(1, s) / (joint(1, s) + joint(0, 0))


@pytest.mark.parametrize("s", [0, 0.3, 2])
def test_each_label_follows_the_formula_ties_included(s):
    for seed in range(12):
        X, y = sample(seed)
        model = NaiveCredalClassifier(s).fit(X, y)
        expected = np.array(
            [[defined_interval(X, (3, 3), own, row, s) for own in y.T] for row in X]
        )
        decided = np.where(2 * expected[..., 0] > 1, 1, np.where(2 * expected[..., 1] < 1, 0, NAN))
        np.testing.assert_allclose(model.predict_intervals(X), expected.astype(float))
        np.testing.assert_array_equal(model.predict(X), decided)
        exact = [credal.marginals for credal in model.credal_sets(X)]
        np.testing.assert_array_equal(exact, expected.astype(float))


@pytest.mark.parametrize("s", [0, 1])
def test_a_chain_adds_the_earlier_labels_as_features(s):
    X, y = sample(1, rows=30)
    nodes = {
        prefix: defined_interval(
            np.hstack([X, y[:, : len(prefix)]]),
            (3, 3, *[2] * len(prefix)),
            y[:, len(prefix)],
            [*X[0], *map(float, prefix)],
            s,
        )
        for prefix in brute_force.prefixes(3)
    }
    risk = brute_force.risks(brute_force.tree_corners(nodes, 3))
    (tree,) = NaiveCredalClassifier(s, chain=True).fit(X, y).credal_sets(X[:1])
    losses = [[float(min(own)), float(max(own))] for own in risk.values()]
    np.testing.assert_allclose(tree.expected_losses(list(risk)), losses, atol=1e-7)
    assert list(tree.decide()) == brute_force.criteria(risk)["maximal"]


def test_in_a_chain_a_settled_label_informs_those_before_it():
    X, y = sample(2, rows=30, labels=2)
    table = table_from_arrays(X)
    tree = NaiveForecast(Counts(table.features, y), table, 1, chain=True).credal_set(
        0, np.r_[NAN, 1]
    )
    first = defined_interval(np.c_[X, y[:, 1]], (3, 3, 2), y[:, 0], [*X[0], 1], 1)
    np.testing.assert_allclose(tree.marginals, np.array([first, (1, 1)], dtype=float), atol=1e-8)


@pytest.mark.parametrize("chain", [False, True])
def test_evidence_that_cancels_is_a_tie(chain):
    # Both classes have the same counts in another order, so only rounding could tell them apart.
    rng = np.random.default_rng(0)
    for _ in range(10):
        hits = np.sort(rng.integers(1, 20, 80))
        X = np.vstack([np.arange(20)[:, None] < own for own in (hits, hits[::-1])])
        model = NaiveCredalClassifier(0, chain=chain).fit(X, [0] * 20 + [1] * 20)
        assert np.isnan(model.predict([[1] * 80, [0] * 80])).all()


def test_many_features_do_not_underflow_into_confidence():
    rng = np.random.default_rng(0)
    X, y = rng.random((60, 900)), rng.integers(0, 2, 60)
    assert np.isnan(NaiveCredalClassifier().fit(X, y).predict(rng.random((5, 900)))).all()


@pytest.mark.parametrize("s", [0, 1])
def test_a_label_that_was_never_seen_is_undecided(s):
    model = NaiveCredalClassifier(s).fit([[0], [1]], [[NAN, 0], [NAN, 1]])
    assert model.predict_intervals([[0]])[0, 0].tolist() == [0, 1]
    assert next(model.credal_sets([[0]])).outer[0] == "*"


def test_an_imprecise_cell_gets_what_holds_for_all_its_values():
    X, y = sample(3, rows=40)
    model = NaiveCredalClassifier().fit(X, y)
    each = model.predict_intervals([[0, 2], [1, 2]])
    query = table_from_arrays([[0, 2]], [[1, 2]])
    expected = np.column_stack([each[..., 0].min(axis=0), each[..., 1].max(axis=0)])
    np.testing.assert_allclose(model.predict_intervals(query)[0], expected)
    np.testing.assert_allclose(next(model.credal_sets(query)).marginals, expected)


def test_categories_are_matched_by_name():
    def table(*colours):
        return table_from_frame(pd.DataFrame({"colour": colours}), ReadOptions(labelled=False))

    model = NaiveCredalClassifier().fit(table(*["red", "blue"] * 10), [1, 0] * 10)
    predicted = model.predict(table("blue", "green", "red", "red|blue"))
    np.testing.assert_array_equal(predicted, [0, NAN, 1, NAN])


@pytest.mark.parametrize(
    ("low", "high", "sizes"),
    [
        (np.arange(60) ** 3, None, [10] * 6),
        ([0] + [1] * 59, None, [1, 59]),
        ([10, 20, 20, 30], [20, 30, 30, 40], [1, 2, 1]),
        ([NAN, 1, 8, NAN], [0.5, 1, NAN, NAN], [1, 1, 1]),
    ],
)
def test_bins_hold_equally_many_rows_and_keep_ranges_whole(low, high, sizes):
    (column,) = table_from_arrays(np.c_[low], None if high is None else np.c_[high]).features
    assert learn_bins(column, 6).possible(column).sum(axis=0).tolist() == sizes


def test_scikit_learn_can_clone_and_tune_it():
    X = pd.DataFrame({"x": np.arange(60) % 6})
    y = pd.DataFrame({"high": X.x > 2, "odd": X.x % 2 == 1})
    search = GridSearchCV(NaiveCredalClassifier(), {"s": [100, 1]}, cv=2).fit(X, y)
    assert search.best_params_ == {"s": 1}
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
    assert next(search.best_estimator_.credal_sets(X)).labels == ("high", "odd")
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_).predict(X)


def test_bad_calls_name_their_cause():
    with pytest.raises(InputError, match="row 2, label 1: -1 is not binary"):
        NaiveCredalClassifier().fit([[0], [1]], [1, -1])
    with pytest.raises(InputError, match="s must be"):
        NaiveCredalClassifier(NAN).fit([[0]], [1])
    with pytest.raises(InputError, match="no known label"):
        NaiveCredalClassifier().fit([[0]], [1]).score([[0]], [NAN])
    with pytest.raises(TooLargeError, match="Binary relevance"):
        NaiveCredalClassifier(chain=True).fit([[0]], np.ones((1, 40)))


def test_incorrectness_flatters_silence_and_pooled_error_does_not():
    scores = Scores.of(
        np.array([[1, 0], [NAN, NAN], [1, 1]]), np.array([[1, 1], [0, 0], [NAN] * 2])
    )
    assert (scores.incorrectness, scores.completeness, scores.pooled_error) == (0.25, 0.5, 0.5)


def test_rejection_keeps_the_surest_answers():
    np.testing.assert_array_equal(rejection(np.array([[-3, 1], [0.5, 2]]), 2), [[0, NAN], [NAN, 1]])


@pytest.mark.parametrize("price", [0.1, 0.3, 0.5])
def test_partial_abstention_minimises_its_cost(price):
    log_odds = np.random.default_rng(0).normal(0, 2, (30, 4))
    masks = np.array([[value == "1" for value in mask] for mask in brute_force.vectors(4)])
    left = 4 - masks.sum(axis=1)
    costs = 1 / (1 + np.exp(abs(log_odds))) @ masks.T + price * left * 4 / (4 + left)
    answered = masks[costs.argmin(axis=1)]
    predicted = partial_abstention(log_odds, answered.sum())
    np.testing.assert_array_equal(predicted, np.where(answered, log_odds > 0, NAN))
