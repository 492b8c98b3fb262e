"""Files of models: XGBoost's, LightGBM's and the plain-data one."""

import json
import pickle
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import DMatrix

from race_tui import InputError, Problem, Recipe, Session, read_models, save_models, train_pool
from race_tui.models import families
from race_tui.models.boxes import Boxes
from race_tui.models.importing import model_files
from race_tui.models.importing.saving import export_model
from race_tui.models.trees.ensembles import stored
from race_tui.models.trees.pool import TreePool, train_tree
from tests.cli.running import refusal, run, state
from tests.fitting import (
    NUMBERS,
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

FILES = ["xgb.json", "lgb.txt"]


def with_categoricals(X):
    colours = pd.CategoricalDtype(["blue", "green", "pink", "red"])
    return X.astype({"colour": colours, "ward": pd.CategoricalDtype([3, 7, 9])})


def saved_boosters(X, y):
    models = [xgboost(enable_categorical=True).fit(X, y), lightgbm().fit(X, y)]
    models[0].save_model(FILES[0])
    models[1].booster_.save_model(FILES[1])
    return models


@pytest.mark.parametrize("classes", [2, 3])
def test_boosters_from_their_files_predict_as_in_python_with_and_without_blanks(classes):
    X, y = patients(200, classes=classes, blanks=0.1)
    models = saved_boosters(with_categoricals(X), y)
    for blanks in (0, 0.3):
        new, labels = patients(seed=1, classes=classes, blanks=blanks)
        own = read_models(table_for(new[new.columns[::-1]], labels), FILES, only_labels=blanks > 0)
        assert own.pool.names == ("xgb", "lgb") and own.pool.reads_features == (not blanks)
        assert predictions(own) == own_predictions(models, with_categoricals(new))


def test_dart_and_early_stopping_predict_as_whatever_wrote_the_file():
    X, y = patients()
    X, table = X[NUMBERS], table_for(X, y)
    dart = xgboost(n_estimators=20, booster="dart", rate_drop=0.3).fit(X, y)
    stopped = xgboost(n_estimators=60, learning_rate=1, early_stopping_rounds=20)
    stopped.fit(X[:60], y[:60], eval_set=[(X[60:], y[60:])], verbose=False)
    files = {"dart.json": dart, "best.json": stopped, "all.json": stopped.get_booster()}
    for file, model in files.items():
        model.save_model(file)
    with_all = (stopped.get_booster().predict(DMatrix(X)) > 0.5).astype(int).astype(str)
    expected = [*own_predictions([dart, stopped], X), with_all.tolist()]
    assert predictions(read_models(table, list(files))) == expected and expected[1] != expected[2]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("known", [0, 120])
def test_a_boosters_numbers_are_never_taken_for_classes_that_start_at_one(classes, known):
    X, y = patients(classes=classes)
    X, y = X[NUMBERS], y + 1
    models = [lightgbm().fit(X, y), forest().fit(X, y)]
    models[0].booster_.save_model("lgb.txt")
    save_models(models[1:], "forest.json", X)
    table = table_for(X, [str(c) if at < known and c < 3 else None for at, c in enumerate(y)])
    for files in (["lgb.txt", "forest.json"], ["lgb.txt"])[: 1 + bool(known)]:
        with pytest.raises(InputError, match="knows its classes only as 0, 1"):
            read_models(table, files)
    own = read_models(table, ["lgb.txt", "forest.json"], model_classes=range(1, classes + 1))
    assert predictions(own) == own_predictions(models, X)


@pytest.mark.parametrize("first_ward", [0, 1])
def test_lightgbms_list_of_categories_is_not_given_to_another_column(first_ward):
    stage, ward = np.random.default_rng(0).integers(4, size=(2, 200))
    X = pd.DataFrame({"stage": pd.Categorical(stage + 1, ordered=True), "ward": ward + first_ward})
    y = (stage > 1) ^ (ward % 2)
    model = lightgbm().fit(X, y, categorical_feature=["ward"])
    model.booster_.save_model("lgb.txt")
    with pytest.raises(InputError, match=r"which features its lists|does not know the category"):
        read_models(table_for(X, y), "lgb.txt")


def test_files_that_windows_has_saved_again_read_alike(tmp_path):
    X, y = patients()
    models = saved_boosters(X[NUMBERS], y)
    for file, encoding in zip(FILES, ("utf-8-sig", "utf-16"), strict=True):
        text = (tmp_path / file).read_text()
        (tmp_path / file).write_text(text.replace("\n", " \r\n"), encoding)
    assert predictions(read_models(table_for(X, y), FILES)) == own_predictions(models, X[NUMBERS])


def test_saved_pipelines_keep_their_imputed_values_and_missing_directions():
    X, y = patients(blanks=0.1)
    lasts = [LogisticRegression(), DecisionTreeClassifier(), xgboost()]
    models = [prepared(last, sparse_threshold=1).fit(X, y) for last in lasts]
    models += [histograms(categorical_features=["colour", "ward"]).fit(X, y)]
    save_models(dict(zip("abcd", models, strict=True)), "models.json", X)
    for blanks in (0, 0.3):
        new, labels = patients(seed=1, blanks=blanks)
        new.loc[:3, "colour"] = "mauve"
        own = read_models(table_for(new, labels), "models.json", only_labels=blanks > 0)
        assert own.pool.names == tuple("abcd") and predictions(own) == own_predictions(models, new)


def test_what_cannot_be_saved_or_take_a_blank_is_named():
    X, y = patients()
    with pytest.raises(InputError, match=r"KNeighborsClassifier.*cannot be saved"):
        save_models([KNeighborsClassifier().fit(X[NUMBERS], y)], "near.json", X)
    save_models([LogisticRegression().fit(X[NUMBERS], y)], "bare.json", X)
    with pytest.raises(InputError, match="cannot take a blank in 'age'"):
        read_models(table_for(*patients(blanks=0.1)), "bare.json", only_labels=True)
    with pytest.raises(InputError, match="already exists"):
        save_models([forest().fit(X[NUMBERS], y)], "bare.json", X)


def test_a_frame_names_the_features_of_a_model_fitted_on_its_array():
    X, y = patients()
    model = forest().fit(X[NUMBERS].to_numpy(), y)
    save_models([model], "named.json", X[NUMBERS])
    own = read_models(table_for(X[X.columns[::-1]], y), "named.json")
    assert predictions(own) == own_predictions([model], X[NUMBERS].to_numpy())


def test_unnamed_features_are_taken_in_order_unless_the_thresholds_contradict_it():
    X, y = patients()
    saved_boosters(X[NUMBERS].to_numpy(), y)
    for file in FILES:
        assert "in order: age, dose mg" in read_models(table_for(X[NUMBERS], y), file).notes[0]
        with pytest.raises(InputError, match="seem not to be the table's in order"):
            read_models(table_for(X[NUMBERS[::-1]], y), file)


@pytest.mark.parametrize("family", ["svm", "tree", "forest", "boosting"])
def test_an_export_reads_back_on_a_table_with_other_orders(family, tmp_path):
    X, y = patients(classes=3)
    table = table_for(X.assign(colour=X.colour.mask(X.index < 9)), y)
    pool = train_pool(table, Recipe(family, size=2))
    export_model(pool, 1, tmp_path / "winner.json")
    own = read_models(table_for(X[X.columns[::-1]][:8:-1], y[:8:-1]), "winner.json")
    expected = pool.predict(Boxes.of(table).low[9:], np.arange(9, len(table)))[::-1, 1]
    assert own.pool.names == ("m2",) and own.pool.kind_of(0) == pool.kind_of(1)
    assert predictions(own) == [np.array(table.classes)[expected].tolist()]


def test_only_a_json_file_gets_json(tmp_path):
    table = table_for(*patients())
    export_model(train_pool(table, Recipe("tree", size=1)), 0, tmp_path / "rules.csv")
    assert (tmp_path / "rules.csv").read_text(encoding="utf-8").startswith("if ")
    with pytest.raises(InputError, match=r"export it to .*winner\.json"):
        export_model(train_pool(table, Recipe("forest", size=1)), 0, tmp_path / "winner.csv")
    assert not list(tmp_path.glob("winner.*"))


def test_a_kind_registered_at_run_time_saves_reopens_and_exports(monkeypatch, tmp_path):
    class Stumps(TreePool):
        kind = "stump"

        def take(self, models):
            return Stumps(**vars(super().take(models)))

    table = table_for(*patients(30, blanks=0.1))
    with monkeypatch.context() as patch:
        patch.setitem(families.FAMILIES, "stump", families.Family("stump", Stumps, train_tree))
        pool = train_pool(table, Recipe("stump", size=3, depth=1))
        Session.create(Problem(table, pool), path="s.jsonl").close()
        assert Session.open("s.jsonl").snapshot().pool.kind_of(0) == "stump"
        export_model(pool, 2, tmp_path / "stump.json")
        assert read_models(table, "stump.json").pool.to_data() == pool.to_data()[2:]
    with pytest.raises(InputError, match="unknown kind of model 'stump'"):
        Session.open("s.jsonl")


def test_a_pickle_is_never_loaded_whatever_its_name(tmp_path):
    X, y = patients()
    model = LogisticRegression().fit(X[NUMBERS], y)
    for protocol in (0, 2, 5):
        (tmp_path / f"p{protocol}.json").write_bytes(pickle.dumps(model, protocol))
    for name, how in {"a.bin": 0, "b.bin": 3, "c.joblib.gz": 3, "d.bz2": 3, "e.xz": 3}.items():
        joblib.dump(model, name, compress=how)
    for file in [*tmp_path.glob("p?.json"), *tmp_path.glob("[a-e].*")]:
        with pytest.raises(InputError, match=r"is a pickle.*save_models"):
            read_models(table_for(X, y), file)


def test_damaged_and_oversized_files_are_named(tmp_path, monkeypatch):
    X, y = patients()
    table, models = table_for(X, y), saved_boosters(X[NUMBERS], y)
    save_models(models, "plain.json", X)
    xgb, lgb, plain = ((tmp_path / name).read_text() for name in (*FILES, "plain.json"))
    for text, cause in [
        (xgb[: len(xgb) // 2], "damaged.*: Input data was truncated"),
        (xgb.replace('"left_children":[1,', '"left_children":[0,'), "tree 1 is damaged"),
        (xgb.replace("binary:logistic", "reg:squarederror"), "does not give a class"),
        (lgb[: len(lgb) // 3], "cut short"),
        (re.sub(r"(?s)Tree=5.*(end of trees)", r"\1", lgb), "trees are missing"),
        (lgb[:-200], "cut short"),
        (lgb.replace("split_feature=", "split_feature=9", 1), "damaged"),
        (lgb.replace("leaf_value=", "leaf_count="), "has no 'leaf_value'"),
        (plain.replace('"version":1', '"version":2'), "has version 2"),
        (plain.replace('"feature":1', '"feature":7'), "unknown feature"),
        (re.sub(r'"version":\[.*?\]', '"version":[3,99,0]', xgb), "XGBoost 3.99.0"),
        (xgb.replace('"tree_info"', '"scale":2,"tree_info"'), "unknown field `scale`"),
        (xgb.replace('"num_class"', '"shift":"1","num_class"', 1), "unknown field `shift`"),
        (xgb.replace('"default_left"', '"parents"'), "missing required field `default_left`"),
        (xgb.replace('"tree_info"', '"num_class":2,"tree_info"'), "unknown field `num_class`"),
        (lgb.replace("version=v4", "version=v5"), "LightGBM v5"),
        (lgb.replace("\nshrinkage=", "\nscale=2\nshrinkage=", 1), "unknown field `scale`"),
        (plain.replace('"start"', '"scale":2,"start"'), "unknown field `scale`"),
        (plain.replace('"leaves"', '"scale":2,"leaves"'), "unknown field `scale`"),
        (json.dumps(models[1].booster_.dump_model()), "not what save_models"),
        ('{"weights": [1, 2]}', "not what save_models"),
    ]:
        (tmp_path / "bad.model").write_text(text)
        with pytest.raises(InputError, match=f"bad.model: .*{cause}"):
            read_models(table, "bad.model")
    saved_boosters(with_categoricals(X), y)
    old = json.loads((tmp_path / FILES[0]).read_text()) | {"version": [2, 1, 0]}
    (tmp_path / "old.json").write_text(json.dumps(old))
    with pytest.raises(InputError, match="what its categories' codes mean"):
        read_models(table, "old.json")
    models[0].save_model("binary.ubj")
    with pytest.raises(InputError, match="binary format"):
        read_models(table, "binary.ubj")
    monkeypatch.setattr(stored, "MAX_TREES", 5)
    for file in (*FILES, "plain.json"):
        with pytest.raises(InputError, match="6 trees, and the limit is 5"):
            read_models(table, file)
    monkeypatch.setattr(model_files, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="too many bytes"):
        read_models(table, FILES[0])


def test_files_of_every_format_race_from_the_command_line_and_the_winner_reads_back(tmp_path):
    X, y = patients()
    models = [*saved_boosters(with_categoricals(X), y), prepared(forest()).fit(X, y)]
    save_models({"forest": models[2]}, "plain.json", X)
    (tmp_path / "rule.csv").write_text(
        "model,class,intercept,age,dose mg,colour=red,ward=3\nold,ill,-90,1,,,"
    )
    truth, labels = patients(20, seed=3)
    names = np.array(["well", "ill"])
    truth.assign(label=names[labels]).to_csv("truth.csv", index=False)
    patients(20, seed=3, blanks=0.2)[0].assign(label=names[labels]).to_csv("data.csv", index=False)
    files = " ".join(f"--models {file}" for file in (*FILES, "plain.json", "rule.csv"))
    command = f"simulate data.csv --truth truth.csv {files}"
    assert "--model-classes" in refusal(command)
    end = state(f"{command} --model-classes well,ill --save s.jsonl")
    given = [with_categoricals(truth)] * 2 + [truth]
    errors = [
        (model.predict(rows) != labels).sum() for model, rows in zip(models, given, strict=True)
    ]
    errors = dict(zip(["xgb", "lgb", "forest", "old"], [*errors, labels.sum()], strict=True))
    assert errors[end["winner"]] == min(errors.values())
    run("export s.jsonl --model winner.json")
    again = state("ask truth.csv --models winner.json")
    assert again["models"][0]["risk"] == [min(errors.values())] * 2
    command = command.replace("--models rule.csv", "--model-classes well,ill --only-labels")
    blind = state(command)
    assert blind["status"] == "proven"


def test_an_ensemble_of_an_earlier_formats_session_exports(tmp_path):
    problem = Session.open(Path(__file__).parents[2] / "sessions/example-ensembles.jsonl").problem
    export_model(problem.pool, 0, tmp_path / "old.json")
    points, rows = Boxes.of(problem.table).high.clip(max=1e9), np.arange(len(problem.table))
    again = read_models(problem.table, "old.json").pool
    assert (again.predict(points, rows) == problem.pool.predict(points, rows)[:, :1]).all()


def test_weights_add_no_category_and_take_no_blank(tmp_path):
    (tmp_path / "rule.csv").write_text("model,class,intercept,colour=red\nm,1,-1,2\n")
    X = pd.DataFrame({"colour": ["red", "green"]})
    assert read_models(table_for(X, [1, 0]), "rule.csv").pool.layout.categories == (
        ("red", "green"),
    )
    with pytest.raises(InputError, match="cannot take a blank in 'colour'"):
        read_models(table_for(X.mask(X == "green"), [1, 0]), "rule.csv", only_labels=True)
