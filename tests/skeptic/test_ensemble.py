import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from race_tui.skeptic import EnsembleCredalClassifier, NaiveCredalClassifier, Scores
from race_tui.skeptic.learning import regressors
from race_tui.skeptic.learning.ensemble import row_weights
from race_tui.skeptic.learning.predictor import ModelChoice, fit_predictor
from race_tui.support.errors import InputError
from race_tui.support.progress import unwatched
from race_tui.table.convert import table_from_arrays, table_from_frame
from race_tui.table.options import ReadOptions

NAN = np.nan


def sample(rows, seed=0):
    """A label that is linear in the features, one that is not, and one that is noise."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    signals = np.c_[3 * X[:, 0], 6 * X[:, 1] * X[:, 2], np.zeros(rows)]
    return X, (signals + rng.logistic(size=(rows, 3)) > 0).astype(float)


def width(model, X):
    return np.diff(model.predict_intervals(X)).mean()


@pytest.fixture(scope="module")
def model():
    return EnsembleCredalClassifier().fit(*sample(400))


def test_it_answers_where_there_is_a_signal_and_errs_less_than_naive_bayes(model):
    X, y = sample(500, seed=1)
    answered = ~np.isnan(model.predict(X))
    assert answered[:, :2].mean() > 0.6 and answered[:, 2].mean() < 0.3
    naive = NaiveCredalClassifier().fit(*sample(400))
    ours, theirs = (Scores.of(each.predict(X)[:, :2], y[:, :2]) for each in (model, naive))
    assert ours.pooled_error < 0.5 * theirs.pooled_error


@pytest.mark.parametrize("estimator", [None, LogisticRegression()])
def test_intervals_widen_as_labels_get_scarce(estimator):
    X, y = sample(400)
    widths = []
    for known in (400, 60, 10, 0):
        labels = np.where(np.arange(400) < known, y[:, 0], NAN)
        widths.append(width(EnsembleCredalClassifier(estimator, members=8).fit(X, labels), X[:99]))
    assert widths == sorted(widths) and widths[0] < 0.25 and widths[-1] == 1


def test_a_higher_caution_holds_the_interval_of_a_lower_one(model):
    X, _ = sample(200, seed=1)
    ends = [model.set_params(caution=each).predict_intervals(X) for each in (0, 0.5, 4, 1)]
    precise, bold, wary, usual = np.array(ends) * [-1, 1]
    assert (precise <= bold).all() and (bold < usual).all() and (usual < wary).all()
    assert not np.diff(ends[0]).any()


def test_an_imprecise_cell_covers_its_ends_and_a_blank_covers_both_sides(model):
    rest = [1.0, 1.0]
    ends = model.predict_intervals([[0.4, *rest], [1.7, *rest]])
    (ranged,) = model.predict_intervals(table_from_arrays([[0.4, *rest]], [[1.7, *rest]]))
    assert (ranged[:, 0] <= ends[..., 0] + 1e-6).all() and (
        ranged[:, 1] >= ends[..., 1] - 1e-6
    ).all()
    assert ranged[0, 0] > 0.5
    np.testing.assert_array_equal(model.predict([[NAN, *rest]])[0, :2], [NAN, 1])


def test_each_rows_set_has_the_predicted_intervals(model):
    X, _ = sample(140, seed=2)
    X[::7, 1] = NAN
    marginals = [credal.marginals for credal in model.credal_sets(X)]
    np.testing.assert_allclose(marginals, model.predict_intervals(X))
    np.testing.assert_allclose(marginals[133:134], model.predict_intervals(X[133:134]), atol=1e-5)


def test_categories_are_matched_by_name_and_an_unseen_one_is_undecided():
    def table(*colours):
        return table_from_frame(pd.DataFrame({"colour": colours}), ReadOptions(labelled=False))

    model = EnsembleCredalClassifier().fit(
        table(*["red", "blue"] * 10, "red|blue"), [1, 0] * 10 + [1]
    )
    predicted = model.predict(table("blue", "green", "red", "red|blue", ""))
    np.testing.assert_array_equal(predicted, [0, NAN, 1, NAN, NAN])


def test_a_blank_covers_the_rarest_of_many_categories():
    def table(*towns):
        return table_from_frame(pd.DataFrame({"town": towns}), ReadOptions(labelled=False))

    towns = [f"town{at}" for at in range(12)] * 12 + ["rare"] * 10
    model = EnsembleCredalClassifier().fit(table(*towns), [town == "rare" for town in towns])
    np.testing.assert_array_equal(model.predict(table("town3", "rare", "")), [0, 1, NAN])


@pytest.mark.parametrize(
    "estimator",
    [
        KNeighborsClassifier(),
        DecisionTreeClassifier(max_features=2),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
)
def test_any_probabilistic_classifier_supplies_members(estimator):
    X, y = sample(150)
    y[:50, 0], y[:, 2] = NAN, 0
    model = EnsembleCredalClassifier(estimator, members=6).fit(X, y)
    new, truth = sample(200, seed=1)
    intervals = model.predict_intervals(new)
    scores = Scores.of(model.predict(new)[:, :1], truth[:, :1])
    assert scores.pooled_error < 0.2 and 0.4 < scores.completeness < 0.98
    assert (intervals[:, 2, 1] < 0.05).all() and (np.diff(intervals) > 0).all()
    np.testing.assert_array_equal(clone(model).fit(X, y).predict_intervals(new), intervals)


def test_a_classifier_without_probabilities_is_refused():
    with pytest.raises(InputError, match="LinearSVC gives no probabilities"):
        EnsembleCredalClassifier(LinearSVC()).fit(*sample(20))


def test_one_row_and_constant_features_decide_nothing():
    model = EnsembleCredalClassifier().fit([[1.0, NAN]], [[1, NAN]])
    assert np.isnan(model.predict([[1.0, 2.0], [1e30, NAN]])).all()


def test_the_kernels_shortcuts_agree_with_fitting_again():
    X, y = sample(30)
    targets = np.where(np.arange(30)[:, None] % [3, 4, 4] == 1, NAN, y - 0.5)
    nudges = 1 + 1e-4 * (row_weights(1, 30, np.random.default_rng(0)) - 1)
    ridge = regressors.KernelRidge(X, targets, np.vstack([np.ones(30), nudges]), 0, unwatched)
    basis = ridge._basis

    def refitted(weights, label):
        weighted = basis.T * weights * ~np.isnan(targets[:, label])
        gram = weighted @ basis + regressors._PENALTY * np.eye(basis.shape[1])
        return basis @ np.linalg.solve(gram, weighted @ np.nan_to_num(targets[:, label]))

    held_out = ridge.held_out(np.arange(30))
    for row, label in [(0, 0), (5, 0), (6, 2)]:
        assert held_out[0, row, label] == pytest.approx(refitted(np.arange(30) != row, label)[row])
    # A member is pulled by the held-out residuals, which are the larger, so it moves further.
    moved, exact = (
        np.diff(ridge.predict(X)[..., 0], axis=0)[0],
        refitted(nudges, 0) - refitted(1, 0),
    )
    assert np.corrcoef(moved, exact)[0, 1] > 0.9 and moved.std() > exact.std()


@pytest.mark.parametrize("name", ["ensemble", "naive"])
def test_the_cross_validated_error_is_that_of_new_rows(name):
    # Many useless features let a model fit its training rows far better than new ones.
    X, y = sample(1500)
    X = np.c_[X, np.random.default_rng(1).normal(size=(1500, 30))]
    choice = ModelChoice.implied(name, 0.25, None, False)
    train, new = table_from_arrays(X[:600]), table_from_arrays(X[600:])
    predictor = fit_predictor(choice, train, y[:600], new)
    actual = Scores.of(predictor.forecast(0.25).predictions().values, y[600:])
    assert predictor.cross_validate(0.25, unwatched).pooled_error == pytest.approx(
        actual.pooled_error, abs=0.05
    )
