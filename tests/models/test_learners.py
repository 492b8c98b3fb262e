"""Learners: who judges which row, whole races, and the model that is handed back."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from race_tui import (
    InputError,
    Problem,
    Race,
    Recipe,
    Session,
    Settings,
    read_table,
    table_from_arrays,
    table_from_frame,
    train_pool,
)
from race_tui.models.boxes import Boxes, Layout
from race_tui.models.families import pool_from_data, pool_to_data
from race_tui.models.filling import Filling
from race_tui.models.learners import training
from race_tui.models.learners.catalogue import CATALOGUE, Learner, learners_for
from race_tui.models.learners.estimator import learner_estimator
from race_tui.models.loss import Loss
from race_tui.models.prediction import predicted
from race_tui.models.trees.ensembles.training import train_ensemble
from race_tui.race.strategies import STRATEGIES
from race_tui.session.prepare import prepare
from race_tui.session.spec import RaceSpec
from race_tui.table.table import TextColumn
from tests import brute
from tests.cli.running import refusal, run, state
from tests.making import PENALTIES, RANDOM_MODELS, play, pool_of, random_penalties, random_problem

LEARNERS = Recipe("learners")
IN_THE_LINES = (
    make_pipeline,
    StandardScaler,
    LogisticRegression,
    LinearSVC,
    LinearDiscriminantAnalysis,
    DecisionTreeClassifier,
    RandomForestClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
)


@pytest.fixture
def few_learners(monkeypatch):
    """One of each kind, for speed."""
    few = {name: CATALOGUE[name] for name in ("logistic", "large-tree")}
    few["forest"] = replace(CATALOGUE["forest"], parameters={"n_estimators": 3, "random_state": 0})
    for name in list(CATALOGUE):
        monkeypatch.delitem(CATALOGUE, name)
    for name, learner in few.items():
        monkeypatch.setitem(CATALOGUE, name, learner)


def clinic(rows=60, blank=0.15, seed=0):
    """A frame with blanks among its numbers, categories and labels."""
    rng = np.random.default_rng(seed)
    age, ward = rng.integers(20, 80, rows), rng.choice(["east", "west", "north"], rows)
    level = (age / 20 + rng.normal(size=rows)).round(2)
    is_ill = level + (ward == "east") + rng.normal(size=rows) / 2 > 3
    frame = pd.DataFrame(
        {"age": age, "ward": ward, "level": level, "status": np.where(is_ill, "ill", "well")}
    )
    return frame.mask(rng.random(frame.shape) < blank)


def out_of_fold_losses(pool, truth, costs=None):
    """By brute force, from the plain data."""
    models, rows = pool_to_data(pool), []
    for row, fold in enumerate(models[0]["folds"]):
        rows.append(brute.BruteRow(truth, row, [m["copies"][int(fold)] for m in models], costs))
    return np.array([sum(row.risk(model)[0] for row in rows) for model in range(len(pool))])


def test_on_random_labels_the_winner_errs_by_chance():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 80))
    table = table_from_arrays(points, labels=rng.integers(2, size=60))
    assert Race(table, train_pool(table, Recipe(size=1))).standing.low.min() == 0
    learners = train_pool(table, LEARNERS)
    assert len(learners) == 12
    assert Race(table, learners).standing.low.min() >= 18


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("recipe", [LEARNERS, Recipe("svm", size=3)])
def test_huge_and_tiny_columns_overflow_nothing(recipe, few_learners):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(30, 3)) * [1, 1e29, 1e-200]
    blanked = np.where(rng.random(points.shape) < 0.3, np.nan, points)
    table = table_from_arrays(blanked, labels=points[:, 0] > 0)
    ranking = Race(table, train_pool(table, recipe)).snapshot().ranking[:20]
    assert np.isfinite([question.score for question in ranking]).all()


def test_a_rows_label_does_not_reach_the_copy_that_judges_it(few_learners, monkeypatch):
    frame = clinic().dropna(subset="status").reset_index(drop=True)
    rows = np.arange(len(frame))
    monkeypatch.setattr(training, "_deal", lambda *_: (rows % 5, rows))
    swapped = frame["status"].map({"ill": "well", "well": "ill"})
    changed = frame.assign(status=frame["status"].mask(rows % 5 == 3, swapped))
    before, after = (train_pool(table_from_frame(f), LEARNERS).copies for f in (frame, changed))
    is_same = [one.to_data() == other.to_data() for one, other in zip(before, after, strict=True)]
    assert is_same == [False, False, False, True, False]


def test_every_copy_meets_a_rare_class_when_the_rows_are_capped():
    labels = np.repeat([0, 1, -1], [997, 3, 500])
    folds, order = training._deal(labels, np.random.default_rng(0))
    assert sorted(order) == list(range(1000))
    assert np.bincount(folds[labels < 0]).tolist() == [100] * 5
    assert all(1 in labels[order[folds[order] != fold][:20]] for fold in range(5))


def test_guesses_follow_the_row_and_stay_in_their_cells():
    rng = np.random.default_rng(0)
    true = rng.normal(size=(300, 1)) + 0.1 * rng.normal(size=(300, 3))
    low, high = true.copy(), true.copy()
    low[:40, 0] = high[:40, 0] = np.nan
    low[40:80, 1], high[40:80, 1] = 1, 1.5
    boxes = Boxes.of(table_from_arrays(low, high, ["a"] * 300))
    points = Filling.of(boxes).points(boxes)
    assert ((boxes.low <= points) & (points <= boxes.high)).all()
    assert np.abs(points - true)[:40, 0].mean() < 0.2


@pytest.mark.parametrize("kind", ["tree", "mixed"])
@pytest.mark.parametrize("form", PENALTIES)
def test_bounds_are_those_of_each_rows_own_copy(kind, form):
    rng = np.random.default_rng(len(kind + form))
    table, _ = random_problem(rng, 30, categories=1, classes=3, unbounded=0.1)
    copies = [[RANDOM_MODELS[kind](rng, Layout.of(table), False) for _ in "abcd"] for _ in "abc"]
    folds = rng.integers(3, size=len(table))
    stored = {"kind": "out-of-fold", "folds": "".join(map(str, folds))}
    pool = pool_of(table, [stored | {"copies": list(own)} for own in zip(*copies, strict=True)])
    settings = Settings("racing", penalties=random_penalties(rng, table.classes, form)[0])
    whole = Race(table, pool, settings).standing
    parts = [
        Race(table.take(np.flatnonzero(folds == fold)), pool_of(table, copy), settings).standing
        for fold, copy in enumerate(copies)
    ]
    for bound in ("low", "high", "pairs"):
        assert (getattr(whole, bound) == sum(getattr(part, bound) for part in parts)).all()


@pytest.mark.parametrize(("seed", "strategy"), list(enumerate(STRATEGIES)))
def test_the_winner_is_best_out_of_fold_on_the_true_table(few_learners, seed, strategy):
    rng = np.random.default_rng(seed)
    table, truth = random_problem(rng, 26, categories=1, classes=3, unbounded=0.1)
    table = table.with_column(table.label.with_cells({r: truth.label.cell(r) for r in range(12)}))
    penalties, costs = random_penalties(rng, table.classes, PENALTIES[seed % 3])
    pool = train_pool(table, replace(LEARNERS, seed=seed), penalties=penalties)
    snapshots = play(Race(table, pool, Settings(strategy, penalties=penalties)), truth)
    losses = out_of_fold_losses(pool, truth, costs)
    assert losses[pool.names.index(snapshots[-1].winner)] == losses.min()
    for snapshot in snapshots:
        assert ((snapshot.standing.low <= losses) & (losses <= snapshot.standing.high)).all()


def test_the_pool_fits_no_other_rows_and_damage_is_refused(few_learners):
    table = table_from_frame(clinic())
    pool = train_pool(table, LEARNERS)
    with pytest.raises(InputError, match="other rows"):
        Race(table.take(np.arange(59)), pool)
    models = pool_to_data(pool)
    for damage in ({"folds": "5" * 60}, {"copies": []}):
        with pytest.raises(ValueError, match="same folds"):
            pool_from_data([model | damage for model in models], pool.layout)


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_line_the_estimator_and_the_plain_model_are_one_model(name):
    rng = np.random.default_rng(1)
    points, new = rng.normal(size=(2, 80, 4))
    labels = (points[:, :3] + rng.normal(size=(80, 3))).argmax(axis=1) * 5 + 3
    table = table_from_arrays(points, labels=labels)
    built = eval(CATALOGUE[name].code, {each.__name__: each for each in IN_THE_LINES})
    expected = built.fit(points, labels).predict(new)
    assert (learner_estimator(name, table, Loss.of(table)).predict(new) == expected).all()
    plain = predicted(training.train_learner(name, table, Loss.of(table)), table_from_arrays(new))
    assert [table.classes[at] for at in plain.possible.argmax(axis=1)] == list(map(str, expected))


def test_the_estimator_takes_the_users_own_frame(few_learners):
    frame, new = clinic(), clinic(200, seed=1).dropna(subset="status")
    table = table_from_frame(frame)
    with Session.create(Problem(table, train_pool(table, LEARNERS)), path="s.jsonl") as session:
        assert session.estimator()[-1].get_params() == (
            CATALOGUE[session.snapshot().leader].build()[-1].get_params()
        )
        model = pickle.loads(pickle.dumps(session.estimator("logistic")))
        with pytest.raises(InputError, match="choose from logistic"):
            session.estimator("m1")
    classes, rows = model.predict(new), new.drop(columns="status")
    assert (classes == new["status"]).mean() > 0.75
    assert (model.predict(rows[["level", "ward", "age"]]) == classes).all()
    assert (model.predict(rows.to_numpy()) == classes).all()
    assert clone(model).fit(rows, new["status"]).score(rows, new["status"]) > 0.75
    odd = pd.DataFrame({"age": ["20-29", None], "ward": ["south", None], "level": ["<1", ">6"]})
    assert model.predict(odd).tolist() == ["well", "ill"]
    with pytest.raises(InputError, match="age, ward, level"):
        model.predict(np.zeros((2, 2)))


def test_ask_races_learners_and_hands_back_one_that_knows_the_answers(few_learners):
    frame = clinic()
    frame.to_csv("clinic.csv", index=False)
    start = state("ask clinic.csv --save s.jsonl")
    assert start["loss"] == "out-of-fold errors"
    assert [model["name"] for model in start["models"]] == list(CATALOGUE)

    # A class that no copy has met, on rows that are easy to tell apart.
    with Session.open("s.jsonl", write=True) as session:
        for row in frame.dropna().index[:6] + 1:
            session.answer(str(row), "level", 50, correct=True)
            session.answer(str(row), "status", "critical", correct=True)
        session.set_limits(session.race.step, 0)
    new = clinic(30, blank=0, seed=1)
    new.loc[0, "level"] = 50
    new.to_csv("new.csv", index=False)
    said = state("predict s.jsonl new.csv")
    classes = [each["classes"][0] for each in said["predictions"]]
    assert classes[0] == "critical"
    assert Session.open("s.jsonl").estimator().predict(new).tolist() == classes

    run("export s.jsonl --model m.json --report r.md")
    new.assign(status=classes).to_csv("said.csv", index=False)
    assert state("ask said.csv --models m.json")["models"][0]["risk"] == [0, 0]
    line = CATALOGUE[said["model"]].code
    assert line in run("inspect s.jsonl").out
    assert line == state("inspect s.jsonl")["leader_code"]
    assert line in Path("r.md").read_text(encoding="utf-8").replace("\\", "")
    assert "out-of-fold" in run("replay s.jsonl").out


def test_when_ask_races_the_publications_pool(few_learners):
    frame = clinic(30, blank=0)
    frame.to_csv("whole.csv", index=False)
    for options in ("--pool-size 2", "--family tree --pool-size 2", "--dominance published"):
        assert state(f"ask whole.csv {options}")["loss"] == "training errors"
    assert "fixed list" in refusal("ask whole.csv --family learners --pool-size 5")
    frame.assign(status=frame["status"].mask(frame.index >= 9)).to_csv("few.csv", index=False)
    ended = run("ask few.csv")
    assert "the table has 9. So 100 SVMs race instead" in ended.err
    assert "training errors" in ended.out


@pytest.mark.parametrize(
    ("classes", "inputs", "has_svm"), [(100, 500, True), (101, 2, False), (2, 501, False)]
)
def test_slow_learners_sit_out_on_many_classes_or_inputs(classes, inputs, has_svm):
    table = table_from_arrays(np.zeros((classes, inputs)), labels=range(classes))
    names = learners_for(Layout.of(table))
    assert ("svm" in names) == ("svm-stiff" in names) == has_svm
    assert {"logistic", "forest"} <= set(names)


def test_a_class_with_one_label_races_but_no_single_class_or_all_different_ones(few_learners):
    points = np.arange(12.0)[:, None]
    lone = table_from_arrays(points, labels=[0] * 11 + [1])
    assert Race(lone, train_pool(lone, LEARNERS)).standing.low.min() == 1
    for labels in (range(12), [0] * 11 + [{0, 1}]):
        with pytest.raises(InputError, match="two classes, and three of one"):
            train_pool(table_from_arrays(points, labels=labels), LEARNERS)


def test_simulations_and_experiments_take_learners(few_learners):
    options = "iris --family learners --train-share 0.3 --alpha 0.1 --penalty virginica=30"
    ended = state(f"simulate {options}")
    assert ended["test_accuracy"]["winner"] > 0.6
    (trial,) = state(f"experiment {options} --strategy regret --repeats 1 --jobs 1")["runs"]
    assert trial["questions"] == ended["step"]
    assert trial["accuracy"]["winner"] == ended["test_accuracy"]["winner"]


def test_folds_keep_a_group_together(few_learners):
    """Each patient has a random label and five near copies, which a leak would memorise."""
    rng = np.random.default_rng(0)
    patient = rng.permutation(np.arange(60).repeat(5))
    points = rng.normal(size=(60, 4))[patient] + 0.001 * rng.normal(size=(300, 4))
    table = table_from_arrays(points, labels=rng.integers(2, size=60)[patient])
    who = TextColumn("who", tuple(map(str, patient)), "groups")
    grouped = replace(table, columns=(*table.columns, who), group_name="who")
    pool = train_pool(grouped, LEARNERS)
    assert len(set(zip(patient, pool.folds, strict=True))) == 60
    assert np.bincount(pool.folds).tolist() == [60] * 5
    leaky = Race(table, train_pool(table, LEARNERS)).snapshot().standing.high.min()
    assert leaky < 50 and Race(grouped, pool).snapshot().standing.low.min() > 100
    with pytest.raises(InputError, match="two groups"):
        train_pool(
            grouped.take(np.flatnonzero(patient == 0).repeat(2)).with_column(
                table.label.take(np.arange(10))
            ),
            LEARNERS,
        )


@pytest.fixture
def unsteady(few_learners, monkeypatch):
    """A rate at which boosting diverges on iris, and a learner that scikit-learn refuses."""
    boosting = {"n_estimators": 4, "learning_rate": 20, "max_depth": 1, "random_state": 0}
    monkeypatch.setitem(CATALOGUE, "wild", Learner("ensemble.GradientBoostingClassifier", boosting))
    monkeypatch.setitem(CATALOGUE, "refused", Learner("svm.LinearSVC", {"C": -1}))


def test_a_learner_that_cannot_be_trained_leaves_with_a_note(unsteady):
    problem = prepare(RaceSpec("iris", models=LEARNERS))
    assert problem.pool.names == ("logistic", "large-tree", "forest", "wild")
    assert "failed" in problem.notes[-1] and "refused" in problem.notes[-1]


def test_boosting_is_slowed_until_it_is_steady(unsteady):
    table = read_table("iris").table
    boxes = Boxes.of(table)
    assert learner_estimator("wild", table, Loss.of(table))[-1].learning_rate < 20
    wild = CATALOGUE["wild"].build()[-1]
    data = train_ensemble(wild, boxes.low, boxes.labels.argmax(axis=1), None)
    raced = train_pool(table, LEARNERS).to_data()[-1]["copies"]
    trees = [tree for model in (data, *raced) for tree in model["trees"]]
    assert max(np.abs(tree["leaves"]).max() for tree in trees) <= 1e6
