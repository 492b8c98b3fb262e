"""Ensembles and pipelines against their libraries' own `predict`."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, preprocessing
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from race_tui import (
    InputError,
    Problem,
    Race,
    Session,
    from_estimators,
    read_table,
    table_from_arrays,
)
from race_tui.models.boxes import Boxes, Layout
from race_tui.models.families import pool_from_data
from race_tui.models.importing.libraries import fitted
from race_tui.models.trees.ensembles import stored
from race_tui.table.table import OTHER
from tests.fitting import (
    NUMBERS,
    WORDS,
    forest,
    histograms,
    lightgbm,
    own_predictions,
    patients,
    predictions,
    prepared,
    table_for,
    xgboost,
)


def assert_imported_alike(models, X, y, kinds):
    own = from_estimators(table_for(X, y), models)
    assert {own.pool.kind_of(model) for model in range(len(models))} == kinds
    assert predictions(own) == own_predictions(models, X)
    return own


def at_thresholds(model, points):
    """The points with one input moved onto each of its cuts, and onto the next float."""
    splits = model.nodes.splits
    cuts = np.unique(np.column_stack([splits.input, splits.cut])[np.isfinite(splits.cut)], axis=0)
    cuts = np.vstack([cuts, np.column_stack([cuts[:, 0], np.nextafter(cuts[:, 1], np.inf)])])
    moved = np.repeat(points, len(cuts), axis=0)
    tested, values = np.tile(cuts, (len(points), 1)).T
    moved[np.arange(len(moved)), tested.astype(int)] = values
    return moved


@pytest.mark.parametrize("classes", [2, 3])
def test_scores_at_thresholds_and_on_blanks_are_the_librarys(classes):
    X, y = patients(classes=classes, blanks=0.1)
    X = X[[*NUMBERS, "ward"]].to_numpy()
    boosting = ensemble.GradientBoostingClassifier(n_estimators=6)
    models = [
        forest(max_depth=4),
        ensemble.ExtraTreesClassifier(4, max_depth=4, random_state=0),
        make_pipeline(SimpleImputer(), StandardScaler(), boosting),
        make_pipeline(preprocessing.MinMaxScaler(clip=True), histograms()),
        xgboost(),
        xgboost(missing=0),
        xgboost(booster="dart", rate_drop=0.5, num_parallel_tree=2),
        make_pipeline(preprocessing.RobustScaler(), xgboost(tree_method="exact", gamma=2)),
        lightgbm(),
        lightgbm(zero_as_missing=True),
        lightgbm(use_missing=False),
    ]
    table, pool = from_estimators(table_from_arrays(X, labels=y), [m.fit(X, y) for m in models])
    for model, ours in zip(models, pool.models, strict=True):
        points = np.vstack([X, at_thresholds(ours, X[:6])])
        given = np.array(table.classes)[ours.nodes.predict(points)]
        assert given.tolist() == own_predictions([model], points)[0]
        scores = ours.nodes.scores(points).astype(float)
        odds = scores if ours.nodes.ensemble.is_mean else np.exp(scores)
        assert np.allclose(odds / odds.sum(axis=1)[:, None], model.predict_proba(points), atol=1e-5)


def test_a_cell_that_holds_zero_reaches_where_a_missing_zero_goes():
    X = np.linspace(-1, 1, 21).round(1).repeat(5)[:, None]
    model = xgboost(missing=0).fit(X, (X[:, 0] == 0) | (X[:, 0] > 0.55))
    table = table_from_arrays([[-0.3], [0.1]], [[0.3], [0.3]], [0, 0])
    standing = Race(*from_estimators(table, [model])).snapshot().standing
    assert (standing.low[0], standing.high[0]) == (0, 1)


def test_early_stopping_leaves_out_the_late_trees():
    X, y = patients()
    X = X[NUMBERS]
    model = xgboost(n_estimators=60, learning_rate=1, early_stopping_rounds=20)
    model.fit(X[:60], y[:60], eval_set=[(X[60:], y[60:])], verbose=False)
    own = assert_imported_alike([model], X, y, {"ensemble"})
    assert len(own.pool.to_data()[0]["trees"]) == model.best_iteration + 1 < 20


@pytest.mark.parametrize("classes", [2, 3])
def test_splits_on_categories(classes):
    X, y = patients(200, classes=classes, blanks=0.1)
    X = X.astype({"colour": "category", "ward": pd.CategoricalDtype([3, 7, 9])})
    models = [histograms(), xgboost(enable_categorical=True, max_cat_to_onehot=1), lightgbm()]
    whole = X.dropna()[::-1]
    own = assert_imported_alike([m.fit(X, y) for m in models], whole, y[whole.index], {"ensemble"})
    assert all(any("codes_left" in tree for tree in m["trees"]) for m in own.pool.to_data())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "encoder",
    [
        OneHotEncoder(handle_unknown="ignore", drop="first"),
        OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=3, sparse_output=False),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, min_frequency=10),
        preprocessing.TargetEncoder(),
    ],
)
def test_encoders_in_front_of_each_kind(encoder):
    X, y = patients(blanks=0.1)
    lasts = [LogisticRegression(), DecisionTreeClassifier(max_depth=4), xgboost()]
    models = [prepared(last, encoder, sparse_threshold=1).fit(X, y) for last in lasts]
    new, labels = patients(60, seed=1)
    new.loc[:5, "colour"], new.loc[3:8, "ward"] = "mauve", 4
    own = from_estimators(table_for(new[new.columns[::-1]], labels), models)
    assert own.pool.reads_features and predictions(own) == own_predictions(models, new)


def test_column_transformers_by_position_with_a_remainder_and_dropped_columns():
    X, y = patients()
    X = X.assign(note=[f"seen on the {row}th day by the night shift" for row in range(len(X))])
    parts = [
        ("words", OneHotEncoder(), [1]),
        ("none", "drop", [4]),
        ("same", "passthrough", slice(2, 3)),
    ]
    by_position = ColumnTransformer(
        parts, remainder=StandardScaler(), transformer_weights={"same": 3}
    )
    models = [
        make_pipeline(by_position, SelectKBest(k=5), LogisticRegression()).fit(X, y),
        make_pipeline(make_column_transformer((KNNImputer(), NUMBERS)), forest()).fit(X, y),
    ]
    assert_imported_alike(models, X, y, {"linear", "ensemble"})
    assert from_estimators(table_for(X.drop(columns="note"), y), models).pool.reads_features


def test_columns_are_followed_past_an_unsupported_step_beside_them():
    X, y = patients()
    parts = (preprocessing.PowerTransformer(), ["age"]), (OneHotEncoder(), ["colour"])
    model = make_pipeline(make_column_transformer(*parts), SelectKBest(k=4), forest()).fit(X, y)
    assert_imported_alike([model], X, y, {"predictions"})
    own = from_estimators(table_for(X[["colour", "age"]], y), [model])
    assert predictions(own) == own_predictions([model], X)
    with pytest.raises(InputError, match="takes 'age'"):
        from_estimators(table_for(X[["colour"]], y), [model])
    with pytest.raises(InputError, match="does not know the category 'mauve'"):
        from_estimators(table_for(X.replace({"pink": "mauve"}), y), [model])


def test_a_blank_may_be_a_category_that_only_the_encoder_knows_or_that_none_does():
    X, y = patients()
    model = prepared(LogisticRegression()).fit(X, y)
    new = X[X.colour == "red"][:8].astype({"ward": float})
    new.iloc[0, [1, 3]] = np.nan
    table, pool = from_estimators(table_for(new, y[new.index]), [model])
    colours, wards = (table.column(name).cell(0).names for name in WORDS)
    assert colours == {"red", "green", "blue", "pink", OTHER} and wards == {"3", "7", "9", OTHER}
    assert pool.kind_of(0) == "linear"


def test_flags_with_blanks_reach_an_encoder_as_the_objects_that_it_met():
    X, y = patients(blanks=0.1)
    X = X[NUMBERS].assign(old=(X.age > 55).astype(object).mask(X.age.isna()))
    columns = make_column_transformer((OneHotEncoder(), ["old"]), remainder="passthrough")
    models = [make_pipeline(columns, xgboost()).fit(X, y)]
    assert from_estimators(table_for(X, y), models).pool.reads_features
    own = from_estimators(table_for(X, y), models, only_labels=True)
    assert predictions(own) == own_predictions(models, X)


def test_a_leading_passthrough_still_matches_columns_by_name():
    X, y = patients()
    model = make_pipeline("passthrough", DecisionTreeClassifier(max_depth=3)).fit(
        X[NUMBERS[::-1]], y
    )
    own = from_estimators(table_for(X[NUMBERS], y), [model])
    assert own.pool.kind_of(0) == "tree"
    assert predictions(own) == own_predictions([model], X[NUMBERS[::-1]])


def test_an_array_of_dummies_is_refused_and_a_frame_of_them_is_matched():
    X, y = patients()
    dummies = pd.get_dummies(X, dtype=float)
    with pytest.raises(InputError, match="Fit it on a data frame"):
        from_estimators(table_for(X, y), [RidgeClassifier().fit(dummies.to_numpy(), y)])
    models, shown = (
        [RidgeClassifier().fit(dummies, y), lightgbm().fit(dummies, y)],
        X.colour != "pink",
    )
    with pytest.raises(InputError, match=r"colour_pink.*write colour=CATEGORY"):
        from_estimators(table_for(X[shown], y[shown]), models)
    own = from_estimators(table_for(X.astype({"colour": "category"})[shown], y[shown]), models)
    assert own.pool.reads_features and predictions(own) == own_predictions(models, dummies[shown])


def test_a_linear_svc_gives_a_score_of_zero_to_its_second_class():
    X, y = np.array([[0.0, 1], [1, 0], [0, 0], [1, 1]]), ["no", "yes", "no", "no"]
    model = SVC(kernel="linear").fit(X[:2], y[:2])
    own = from_estimators(table_from_arrays(X, labels=y), [model])
    assert own.pool.reads_features and predictions(own) == [["no", "yes", "yes", "yes"]]


class Cautious(LogisticRegression):
    def decision_function(self, X):
        return super().decision_function(X) - 1


class Mirrored(StandardScaler):
    def transform(self, X):
        return -super().transform(X)


@pytest.mark.parametrize("model", [Cautious(), make_pipeline(Mirrored(), RidgeClassifier())])
def test_a_subclass_with_a_rule_of_its_own_races_only_by_its_predictions(model):
    X, y = patients()
    X = X[NUMBERS]
    assert_imported_alike([model.fit(X, y)], X, y, {"predictions"})
    with pytest.raises(InputError, match="only_labels=True"):
        from_estimators(table_for(X.mask(X > 60), y), [model])


def test_an_import_that_differs_only_beside_its_boundary_is_caught(monkeypatch):
    X, y = patients()
    X = X[NUMBERS]
    for model in (LogisticRegression(), DecisionTreeClassifier(max_depth=3)):
        table = table_for(X.mask(X > 60), y)
        assert from_estimators(table, [model.fit(X, y)]).pool.reads_features
        with monkeypatch.context() as patch:
            shifted = fitted.Recoding
            patch.setattr(fitted, "Recoding", lambda at, of=shifted: of(at, (("add", 1e-3),)))
            with pytest.raises(InputError, match="differs from its own predict"):
                from_estimators(table, [model])


def test_an_encoder_gets_its_own_spelling_or_refuses_two_that_a_table_merges():
    X, y = patients()
    odd = X.replace({"red": "Red ", "green": " GREEN"})
    models = [prepared(last).fit(odd, y) for last in (LogisticRegression(), KNeighborsClassifier())]
    models.append(ensemble.VotingClassifier([("only", models[0])]).fit(odd, y))
    odd.assign(label=y).to_csv("odd.csv", index=False)
    own = from_estimators(read_table("odd.csv").table, models)
    assert predictions(own) == own_predictions(models, odd)
    assert predictions(from_estimators(table_for(X, y), models)) == own_predictions(models, X)
    both = X.replace({"green": "RED"})
    with pytest.raises(InputError, match="tells 'RED' from 'red'"):
        from_estimators(table_for(both, y), [prepared(RidgeClassifier()).fit(both, y)])


@pytest.mark.filterwarnings("ignore")
def test_what_cannot_be_read_rightly_is_named(monkeypatch):
    X, y = patients()
    several, blanks = np.column_stack([y, 1 - y, X.age > 50]), patients(blanks=0.1)[0]
    strict, coded = prepared(forest(), OneHotEncoder()).fit(X, y), prepared(forest()).fit(X, y)
    logged = make_pipeline(
        make_column_transformer((preprocessing.PowerTransformer(), NUMBERS)), forest()
    )
    for table, models, cause in [
        (X, [RidgeClassifier().fit(X[NUMBERS], several)], "several labels"),
        (X, [RidgeClassifier().fit(X[NUMBERS], several[:, 1:])], "several labels"),
        (blanks, [MLPClassifier(2, max_iter=1).fit(X[NUMBERS], several)], "several labels"),
        (X.replace({"pink": "mauve"}), [strict], "does not know the category 'mauve'"),
        (X.assign(colour=X.colour.str[0]), [coded], "does not know the category"),
        (blanks, [coded, forest().fit(X[["ward"]], y)], "takes 'ward' as a number"),
        (blanks, [logged.fit(X, y)], "step .PowerTransformer"),
        (blanks, [lightgbm(linear_tree=True).fit(X[NUMBERS], y)], "linear_tree"),
    ]:
        with pytest.raises(InputError, match=cause):
            from_estimators(table_for(table, y), models)
    monkeypatch.setattr(stored, "MAX_LEAVES", 50)
    with pytest.raises(InputError, match="leaves, and the limit is 50"):
        from_estimators(table_for(blanks, y), [coded])


def test_with_only_labels_any_model_takes_the_blanks_as_it_will_in_use():
    X, y = patients(blanks=0.2)
    models = [prepared(last).fit(X, y) for last in (KNeighborsClassifier(), RidgeClassifier())]
    labels = np.where(np.arange(len(y)) % 2, y, None)
    own = from_estimators(table_for(X, labels), models, only_labels=True)
    assert predictions(own) == own_predictions(models, X)
    assert {question.column for question in Race(*own).snapshot().ranking} == {"label"}
    assert own.table.column("colour").texts == tuple(X.colour.fillna("?"))
    order = [own.table.classes.index(name) for name in "01"]
    evidence = own.pool.probabilities(np.arange(len(y)))[:, :, order]
    assert (
        np.allclose(evidence[:, 0], models[0].predict_proba(X)) and np.isnan(evidence[:, 1]).all()
    )
    near = KNeighborsClassifier().fit(X[NUMBERS].fillna(0), y)
    with pytest.raises(InputError, match="put an imputer in front"):
        from_estimators(table_for(X, labels), [near], only_labels=True)


def test_numbered_classes_are_named_by_the_user_and_never_guessed():
    X, y = patients()
    table, model = table_for(X, np.array(["well", "ill"])[y]), xgboost().fit(X[NUMBERS], y)
    with pytest.raises(InputError, match=r"only as 0, 1(.|\n)*model_classes="):
        from_estimators(table, [model])
    own = from_estimators(table, [model], model_classes=["well", "ill"])
    assert predictions(own) == [np.array(["well", "ill"])[model.predict(X[NUMBERS])].tolist()]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_saved_race_of_pipelines_ends_at_the_best_on_the_true_table(classes):
    X, y = patients(classes=classes, blanks=0.05)
    lasts = [
        forest(),
        xgboost(),
        lightgbm(),
        LogisticRegression(),
        DecisionTreeClassifier(max_depth=2),
    ]
    models = [prepared(last).fit(X, y) for last in lasts]
    truth, labels = patients(25, seed=2, classes=classes)
    table = table_for(patients(25, seed=2, classes=classes, blanks=0.25)[0], labels)
    with Session.create(Problem(*from_estimators(table, models)), path="s.jsonl") as session:
        while session.race.status == "running":
            question = session.snapshot().ranking[0]
            session.answer(
                question.row, question.column, str(truth[question.column][question.row_number])
            )
    errors = {f"m{n}": (m.predict(truth) != labels).sum() for n, m in enumerate(models, 1)}
    end = Session.open("s.jsonl").snapshot()
    assert errors[end.winner] == min(errors.values()) and 0 < end.step < table.open_cells


def test_an_estimator_fitted_on_a_layouts_inputs_becomes_its_plain_data():
    table = table_for(*patients(classes=3))
    boxes = Boxes.of(table)
    rows, labels = np.flatnonzero(~boxes.labels[:, 0]), boxes.labels.argmax(axis=1)
    models = [
        make_pipeline(StandardScaler(), LogisticRegression()),
        DecisionTreeClassifier(),
        histograms(),
    ]
    data = [
        fitted.estimator_data(m.fit(boxes.low[rows], labels[rows]), boxes.layout) for m in models
    ]
    assert [model["kind"] for model in data] == ["linear", "tree", "ensemble"]
    given = pool_from_data(data, Layout.of(table)).predict(boxes.low, np.arange(len(table)))
    assert given.T.tolist() == [model.predict(boxes.low).tolist() for model in models]
