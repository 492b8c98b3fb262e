import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model, preprocessing, svm
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import race_tui
from race_tui import (
    InputError,
    Problem,
    Race,
    ReadOptions,
    Session,
    from_estimators,
    table_from_arrays,
    table_from_frame,
)
from race_tui.models.boxes import Boxes

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3)) * [1, 10, 100] + [0, 50, -300]
SCORE = X[:, 0] + (X[:, 1] - 50) / 10 + RNG.normal(size=60)
LABELS = {2: np.where(SCORE > 0, "yes", "no"), 3: np.array([9, 2, 4])[np.digitize(SCORE, [-1, 1])]}
Logistic = linear_model.LogisticRegression


def bounded_models():
    scalers = (
        preprocessing.StandardScaler(),
        preprocessing.StandardScaler(with_mean=False),
        preprocessing.MinMaxScaler(),
        preprocessing.MaxAbsScaler(),
        preprocessing.RobustScaler(),
    )
    return [
        *(make_pipeline(scaler, linear_model.RidgeClassifier()) for scaler in scalers),
        make_pipeline(preprocessing.MinMaxScaler(), preprocessing.StandardScaler(), Logistic()),
        GridSearchCV(make_pipeline(preprocessing.StandardScaler(), Logistic()), {}, cv=2),
        svm.LinearSVC(dual=False),
        linear_model.SGDClassifier(random_state=0),
        LinearDiscriminantAnalysis(),
        DecisionTreeClassifier(max_depth=3, random_state=0),
    ]


def assert_agrees(field, models, points):
    precise = Boxes.of(field.table).low
    given = np.array(field.table.classes)[field.pool.predict(precise, np.arange(len(precise)))]
    assert given.T.tolist() == [[str(name) for name in m.predict(points)] for m in models]


@pytest.mark.parametrize("classes", LABELS)
def test_all_kinds_together_predict_as_their_estimators(classes):
    others = [KNeighborsClassifier(), svm.SVC(kernel="linear"), RandomForestClassifier(3)]
    models = [model.fit(X / [1, 1, 50], LABELS[classes]) for model in bounded_models() + others]
    points = X[::-1] / [1, 1, 50]
    field = from_estimators(table_from_arrays(points, points, LABELS[classes]), models)
    assert_agrees(field, models, points)


@pytest.mark.parametrize("classes", LABELS)
def test_a_saved_race_of_mixed_kinds_on_open_features_finds_the_best(classes):
    labels = LABELS[classes]
    models = [model.fit(X[:30], labels[:30]) for model in bounded_models()[-5:]]
    points, labels = X[30:], labels[30:]
    table, pool = from_estimators(table_from_arrays(points - 1, points + 2, labels), models)
    with Session.create(Problem(table, pool), path="s.jsonl") as session:
        while session.race.status == "running":
            question = session.snapshot().ranking[0]
            at = pool.layout.features.index(question.column)
            session.answer(question.row, question.column, points[question.row_number, at])
    errors = {f"m{n}": (m.predict(points) != labels).sum() for n, m in enumerate(models, 1)}
    assert errors[Session.open("s.jsonl").snapshot().winner] == min(errors.values())


def frame():
    return pd.DataFrame(X, columns=["a", "b", "c"]).assign(
        flag=SCORE > 0.5,
        colour=np.array(["red", "green", "blue"])[np.arange(60) % 3],
        ward=np.digitize(SCORE, [-1, 0, 1]),
        label=LABELS[2],
    )


def test_frames_are_matched_by_name_with_flags_and_dummies():
    data = frame()
    inputs = pd.get_dummies(data[["colour", "flag", "c", "a"]], drop_first=True)
    models = [linear_model.RidgeClassifier(), DecisionTreeClassifier(max_depth=3)]
    field = from_estimators(table_from_frame(data), [m.fit(inputs, data.label) for m in models])
    assert field.pool.reads_features
    assert_agrees(field, models, inputs)


def test_a_pipeline_that_encodes_categories_gets_them_as_in_the_frame():
    data = frame()
    encoder = preprocessing.OneHotEncoder(handle_unknown="ignore")
    model = make_pipeline(
        make_column_transformer((encoder, ["colour", "ward", "flag"])), Logistic()
    )
    model.fit(data.drop(columns="label"), data.label)
    table = table_from_frame(data, ReadOptions(categories=("ward",)))
    assert_agrees(from_estimators(table, [model]), [model], data)


def test_any_classifier_races_on_labels_but_says_why_not_on_features():
    models = {"near": KNeighborsClassifier(1), "linear": linear_model.RidgeClassifier()}
    models = {name: model.fit(X, LABELS[2]) for name, model in models.items()}
    race = Race(*from_estimators(table_from_arrays(X, X, [None] * 60), models))
    while race.status == "running":
        question = race.snapshot().ranking[0]
        race.answer(question.row, question.column, LABELS[2][question.row_number])
    assert race.snapshot().winner == "near" and race.step < 30
    with pytest.raises(
        InputError, match=r"'near' \(KNeighborsClassifier\) cannot race on the open"
    ):
        from_estimators(table_from_arrays(X, X + 1, LABELS[2]), models)


def test_what_does_not_match_is_named():
    data, ridge = frame()[["a", "b", "label"]], linear_model.RidgeClassifier
    on_text = make_pipeline(CountVectorizer(), ridge()).fit(["one", "two"], ["yes", "no"])
    for models, cause in [
        ([ridge()], "'m1' is not a fitted classifier"),
        ([linear_model.Ridge().fit(X, SCORE)], "not a fitted classifier"),
        ([ridge().fit(X, data.label)], "takes 3 columns, but the table has 2"),
        ([ridge().fit(frame()[["a", "c"]], data.label)], "takes 'c'"),
        ([ridge().fit(X[:, :2], SCORE > 0)], "the class 'False'"),
        ([on_text], "read_predictions"),
        (on_text, "as a list"),
        ([], "1 to 2,000 models"),
    ]:
        with pytest.raises(InputError, match=cause):
            from_estimators(table_from_frame(data), models)


def test_every_public_name_loads():
    assert [getattr(race_tui, name).__name__ for name in race_tui.__all__] == race_tui.__all__
