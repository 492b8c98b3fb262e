"""Files of predictions as pandas, R, Hugging Face and spreadsheets write them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from race_tui import InputError, Race, ReadOptions, Settings, read_predictions, read_table
from race_tui.models.boxes import Layout
from race_tui.models.families import pool_from_data, pool_to_data
from race_tui.models.loss import NO_CLASS, Loss
from race_tui.session.prepare import prepare
from race_tui.session.spec import PredictionsFile, RaceSpec
from race_tui.table.convert import table_from_arrays
from tests.cli.running import refusal, run, save, state

PETS = "id,text,label\np1,purrs,cat\np2,barks,dog\np3,naps,\np4,digs,\np5,hisses,cat\np6,wags,\n"
BITS = PETS.replace("cat", "0").replace("dog", "1")
UNKNOWN = PETS.replace("cat", "").replace("dog", "")
IDS = "p1 p2 p3 p4 p5 p6"
A, B = "cat dog cat dog cat dog", "dog dog cat cat cat dog"
A01, B01 = "0 1 0 1 0 1", "1 1 0 0 0 1"
A_DOG, A_CAT = ".1 .9 .25 .6 0 .75", ".9 .1 .75 .4 1 .25"
B_DOG, B_CAT = ".7 .8 .3 .45 .2 1", ".3 .2 .7 .55 .8 0"
TRUE = "cat dog dog dog cat cat"


def words(text):
    return text.split()


def csv_of(columns, separator=","):
    """Each column's cells are given apart by spaces, with ~ for a space and _ for a blank."""
    cells = [["" if t == "_" else t.replace("~", " ") for t in c.split()] for c in columns.values()]
    rows = [list(columns), *zip(*cells, strict=True)]
    return "".join(separator.join(row) + "\n" for row in rows)


def problem_of(table, predictions, reading=None, **options):
    save(table=table, said=predictions if isinstance(predictions, str) else csv_of(predictions))
    settings = Settings(positive=options.pop("positive", None))
    source = PredictionsFile(Path("said.csv"), **options)
    return prepare(RaceSpec("table.csv", reading or ReadOptions(), source, settings=settings))


def said(table, pool):
    names = (*table.classes, "_")
    classes = pool.predict(np.empty((len(table), 0)), np.arange(len(table)))
    pairs = zip(pool.names, classes.T, strict=True)
    return {model: " ".join(names[at] for at in column) for model, column in pairs}


def models(*given, **options):
    problem = problem_of(*given, **options)
    return said(problem.table, problem.pool)


def refused(*given, **options):
    with pytest.raises(InputError) as caught:
        problem_of(*given, **options)
    return caught.value


def ways_out(error):
    return [(fix.field, fix.value) for fix in error.fixes]


@pytest.mark.parametrize("table", [PETS, UNKNOWN])
@pytest.mark.parametrize(
    "name", words("y_true y_test truth ground_truth GroundTruth gold gold_label actual true~class")
)
def test_the_truth_never_races(name, table):
    name = name.replace("~", " ")
    problem = problem_of(table, {"a": A, name: TRUE, "b": B})
    assert problem.pool.names == ("a", "b")
    assert any(name in note and "true labels" in note for note in problem.notes)


@pytest.mark.parametrize(
    "name",
    words(
        "y ytrue Label_x label.1 label_text target expected correct_answer true_kind expert "
        "fold cv_fold split is_train a_correct exact_match user_id"
    ),
)
def test_a_doubtful_name_is_asked_about_and_both_answers_work(name):
    columns = {"a": A01, name: B01}
    assert ways_out(refused(BITS, columns)) == [("as_model", name), ("ignore", name)]
    assert models(BITS, columns, ReadOptions(ignore=(name,))) == {"a": A01}
    assert models(BITS, columns, as_model=(name,)) == columns


@pytest.mark.parametrize(
    "name",
    words(
        "bert_label y_pred y_hat pred_class predicted_label_id seed_42 epoch3 label_2 prompt "
        "rf_weighted output y2 batch weight focal_loss cost"
    ),
)
def test_a_model_races_whatever_words_its_name_shares_with_those(name):
    assert models(BITS, {"a": A01, name: B01}) == {"a": A01, name: B01}


@pytest.mark.parametrize("table", [PETS, UNKNOWN])
@pytest.mark.parametrize(
    "extra",
    [
        {"notes": "_ odd _ _ check~this _"},
        {"b_explanation": "A~cat~purrs. Dogs~bark. Naps. Digs. Hiss. Wag."},
        {"anything": "a~b~c~d. e~f~g. h~i~j. k~l~m. n~o~p. q~r~s."},
        {"a_score": ".9 .8 .7 .6 .9 .51", "b_confidence": ".3 .2 .7 .55 .8 .1"},
        {"a_logit": "-2.5 3 -1 .2 -8 1", "n_words": "11 25 13 48 15 66"},
        {"confidence": A_DOG, "split": "train test test train test test"},
        {"text": "purrs barks naps digs hisses wags", "": "0 1 2 3 4 5"},
        {"timestamp": " ".join(f"2024-01-0{day}" for day in range(1, 7)), "empty": "_ _ _ _ _ _"},
    ],
    ids=lambda extra: next(iter(extra)),
)
def test_remarks_and_scores_never_race(extra, table):
    assert models(table, {"a": A, "b": B, **extra}) == {"a": A, "b": B}


def test_a_misspelt_name_to_ignore_is_refused():
    error = refused(PETS, {"a": A, "expert": TRUE, "b": B}, ReadOptions(ignore=("expert", "bb")))
    assert "no column 'bb'" in str(error)


def test_the_only_column_that_is_not_named_as_a_prediction_is_asked_about():
    columns = {"species": TRUE, "a_pred": A, "b_pred": B}
    assert ways_out(refused(PETS, columns)) == [("as_model", "species"), ("ignore", "species")]


def test_columns_of_classes_are_never_merged_by_their_names():
    columns = {"log_reg_0": A01, "log_reg_1": B01, "pred_a_LogReg": A01, "pred_b_LogReg": B01}
    assert models(BITS, columns) == columns


def test_a_class_may_sound_like_a_failure():
    columns = {
        "a": A.replace("cat", "valid").replace("dog", "invalid"),
        "b": " ".join(["valid"] * 6),
    }
    assert models(UNKNOWN, columns) == columns


def test_a_copy_of_the_labels_shows_by_its_blanks():
    assert "may be the truth" in str(refused(PETS, {"a": A, "species": "cat dog _ _ cat _"}))


@pytest.mark.parametrize(
    ("table", "no", "yes"),
    [
        (BITS, "False", "True"),
        (BITS, "FALSE", "TRUE"),
        (BITS, "0.0", "1.0"),
        (BITS, "0.000e+00", "1.000e+00"),
        (BITS, "0.0e+00", "1e+00"),
        (BITS, "LABEL_0", "LABEL_1"),
        (BITS, "[0]", "[1]"),
        (BITS.replace(",0", ",False").replace(",1", ",True"), "0", "1"),
        (BITS.replace(",0", ",no").replace(",1", ",yes"), "False", "True"),
        (BITS.replace(",0", ","), "False", "True"),
        (UNKNOWN, "False", "True"),
        (PETS, "Cat.", "**dog**"),
    ],
)
def test_other_spellings_of_the_same_classes(table, no, yes):
    plain = A if table == PETS else A01
    if "yes" in table:
        plain = plain.replace("0", "no").replace("1", "yes")
    problem = problem_of(table, {"a": plain, "b": A.replace("cat", no).replace("dog", yes)})
    assert len(problem.table.classes) == 2
    assert len(set(said(problem.table, problem.pool).values())) == 1


@pytest.mark.parametrize("codes", [("0", "1"), ("LABEL_0", "LABEL_1"), ("c", "d")])
@pytest.mark.parametrize("table", [PETS, PETS.replace("dog", "")])
def test_codes_need_a_meaning_and_never_become_classes(codes, table):
    columns = {"a": A, "b": B.replace("cat", codes[0]).replace("dog", codes[1])}
    fields = [field for field, _ in ways_out(refused(table, columns))]
    assert "means" in fields and "classes" not in fields
    means = (f"b:{codes[0]}=cat", f"{codes[1]}=dog")
    assert models(table, columns, ReadOptions(means=means)) == {"a": A, "b": B}


@pytest.mark.parametrize("table", [PETS, UNKNOWN])
@pytest.mark.parametrize(
    "nothing",
    ["_", "NaN", "None", "ERROR", "#N/A", "cat|dog", "I~cannot~tell.", "It~is~not~a~pet."],
)
def test_a_model_that_gave_no_class_is_wrong_there(nothing, table):
    problem = problem_of(table, {"a": A, "b": f"cat dog {nothing} {nothing} cat dog"})
    assert said(problem.table, problem.pool)["b"] == "cat dog _ _ cat dog"
    assert "2 predictions with no class, counted as wrong: b 2" in problem.notes
    race = Race(problem.table, problem.pool, Settings(penalties={"dog": 5}))
    for row, label in zip(IDS.split(), TRUE.split(), strict=True):
        if race.table.label.open[race.locate(row, "label")[0]]:
            race.answer(row, "label", label)
    assert race.standing.low.tolist() == race.standing.high.tolist() == [5 + 1, 5 + 5 + 1]


def test_codes_that_are_stated_as_classes_are_still_refused():
    error = refused(PETS, {"a": A01, "b": B01}, ReadOptions(classes=("0", "1")))
    assert ways_out(error) == [("means", "WORD=cat"), ("means", "WORD=dog")]


def test_a_stray_word_is_asked_about_and_every_answer_works():
    columns = {"a": A, "b": "cat dog dogg cat cat dog"}
    results = [
        models(PETS, columns, ReadOptions().with_fix(fix)).get("b")
        for fix in refused(PETS, columns).fixes
    ]
    wanted = [*(f"cat dog {word} cat cat dog" for word in ("dog", "dogg", "_")), None]
    assert results == wanted


def test_few_known_labels_among_many_classes():
    names = [f"{letter * 4}_intent" for letter in "abcdef"]
    table = f"label\n{names[0]}\n{names[1]}\n" + "?\n" * 4
    columns = {"a": " ".join(names), "b": " ".join([*names[:5], "refund"])}
    assert models(table, columns) == columns


def test_minus_one_is_no_class_unless_stated():
    table, columns = BITS.replace(",\n", ",-1\n"), {"a": A01, "b": B01}
    assert ways_out(refused(table, columns)) == [("missing", "-1"), ("classes", "-1")]
    problem = problem_of(table, columns | {"b": "1 1 -1 0 0 1"}, ReadOptions(missing=("-1",)))
    assert problem.table.open_cells == 3
    assert said(problem.table, problem.pool)["b"] == "1 1 _ 0 0 1"
    assert len(problem_of(table, columns, ReadOptions(classes=("-1",))).table.classes) == 3


LONG = {"id": f"{IDS} {IDS}", "model": "a " * 6 + "b " * 6}


@pytest.mark.parametrize("table", [PETS, UNKNOWN])
@pytest.mark.parametrize(
    "columns",
    [
        LONG | {"prediction": f"{A} {B}"},
        {"id": LONG["id"], "model_name": LONG["model"], "prediction": f"{A} {B}"},
        LONG | {"label": f"{A} {B}", "score": ".9 " * 12},
        LONG | {"species": f"{TRUE} {TRUE}", "y_pred": f"{A} {B}", "fold": "0 1 " * 6},
        LONG
        | {"label": f"{TRUE} {TRUE}", "p_cat": f"{A_CAT} {B_CAT}", "p_dog": f"{A_DOG} {B_DOG}"},
        {
            "wflow_id": "a " * 6 + "b " * 6,
            ".config": "pre0_mod0 " * 12,
            "id": "Fold1 Fold2 " * 6,
            ".row": "6 5 4 3 2 1 " * 2,
            ".pred_class": " ".join([*A.split()[::-1], *B.split()[::-1]]),
            ".pred_cat": " ".join([*A_CAT.split()[::-1], *B_CAT.split()[::-1]]),
            ".pred_dog": " ".join([*A_DOG.split()[::-1], *B_DOG.split()[::-1]]),
            "species": " ".join(TRUE.split()[::-1] * 2),
        },
    ],
    ids=lambda columns: " ".join(columns),
)
def test_a_line_per_row_and_model(columns, table):
    assert models(table, columns) == {"a": A, "b": B}


def test_a_long_file_that_lacks_a_line_names_the_model():
    cut = csv_of(LONG | {"prediction": f"{A} {B}"}).removesuffix("p6,b,dog\n")
    assert ways_out(refused(PETS, cut)) == [("absent", "wrong"), ("ignore", "b")]
    assert models(PETS, cut, absent="wrong") == {"a": A, "b": "dog dog cat cat cat _"}
    assert models(PETS, cut, ReadOptions(ignore=("b",))) == {"a": A}


@pytest.mark.parametrize(
    ("columns", "names", "open_cells"),
    [
        ({"id": IDS, "pred_1": A, "pred_2": B}, ("pred_1", "pred_2"), 6),
        ({"y_true": TRUE, "age": "1 2 3 2 1 9", "rf": A, "svm": B}, ("rf", "svm"), 0),
        ({"rf": A, "svm": B, "label": "cat _ _ dog _ _"}, ("rf", "svm"), 4),
        ({"a_cat": A_CAT, "a_dog": A_DOG, "b_cat": B_CAT, "b_dog": B_DOG}, ("a", "b"), 6),
        (LONG | {"gold": "cat _ _ _ _ dog " * 2, "answer": f"{A} {B}"}, ("a", "b"), 4),
    ],
)
def test_one_file_is_both_the_table_and_the_predictions(columns, names, open_cells):
    save(both=csv_of(columns))
    problem = prepare(RaceSpec("both.csv", models=PredictionsFile(Path("both.csv"))))
    assert said(problem.table, problem.pool) == dict(zip(names, (A, B), strict=True))
    assert problem.table.open_cells == open_cells
    assert {column.name for column in problem.table.columns} <= {problem.table.label_name, "age"}


def test_a_last_column_that_may_be_a_model_or_the_label_is_asked_about():
    save(both=csv_of({"rf": A, "svm": B, "species": TRUE}))
    with pytest.raises(InputError) as caught:
        prepare(RaceSpec("both.csv", models=PredictionsFile(Path("both.csv"))))
    assert ways_out(caught.value) == [("label", "COLUMN"), ("unlabelled", True)]


@pytest.mark.parametrize(
    "table", [{"id": IDS}, {"id": IDS, "text": "a~b c~d e~f g~h i~j k~l"}, {"weight": A_DOG}]
)
def test_a_table_without_a_label_is_all_unlabelled(table):
    problem = problem_of(csv_of(table), {"a": A, "b": B})
    assert (problem.table.classes, problem.table.open_cells) == (("cat", "dog"), 6)


def test_a_doubtful_label_is_asked_about():
    columns = {"a": A, "b": B}
    table = csv_of({"id": IDS, "language": "en fr en en fr en"})
    assert ("unlabelled", True) in ways_out(refused(table, columns))
    assert models(table, columns, ReadOptions(unlabelled=True)) == columns
    table = csv_of({"species": "cat _ dog _ _ _", "text": "a~b c~d e~f g~h i~j k~l"})
    assert ("label", "species") in ways_out(refused(table, columns))


@pytest.mark.parametrize("table", [PETS, UNKNOWN])
@pytest.mark.parametrize(
    "naming",
    ["{m}_{c}", "{m}.{c}", "{m}:{c}", "{m} P({c})", "{m}_proba_{c}", "prob_{c}_{m}", "{c}_{m}",
     "{m}_{c}_score", "p_{m}_{c}", "{m}.pred_{c}", "{m}[{c}]"],
)  # fmt: skip
def test_a_column_per_model_and_class(naming, table):
    cells = {
        ("rf", "dog"): A_DOG,
        ("rf", "cat"): A_CAT,
        ("rf_2", "cat"): B_CAT,
        ("rf_2", "dog"): B_DOG,
    }
    columns = {naming.format(m=m, c=c): texts for (m, c), texts in cells.items()}
    assert models(table, columns) == {"rf": A, "rf_2": B}
    assert models(table, columns, ReadOptions(ignore=("rf",))) == {"rf_2": B}


def rewritten(texts, write):
    return " ".join(write(float(text)) for text in texts.split())


@pytest.mark.parametrize(
    ("marker", "write"),
    [
        ("prob", lambda p: f"{p:.2f}".replace(".", ",")),
        ("prob", lambda p: f"{p:.0%}"),
        ("prob", lambda p: f"{100 * p:.0f}"),
        ("prob", lambda p: f"{p:.3e}"),
    ],
)
def test_probabilities_are_kept_however_they_are_written(marker, write):
    columns = {f"a_{marker}_0": rewritten(A_CAT, write), f"a_{marker}_1": rewritten(A_DOG, write)}
    pool = problem_of(BITS, csv_of(columns | {"b": B01}, ";")).pool
    kept = pool.probabilities(np.arange(6))
    assert pool.names == ("a", "b") and np.isnan(kept[:, 1]).all()
    assert kept[:, 0, 1] == pytest.approx(list(map(float, A_DOG.split())), abs=1e-9)


@pytest.mark.parametrize(
    ("table", "columns", "wanted"),
    [
        (BITS, {"rf": A_DOG, "svm": B_DOG}, [A01, B01]),
        (BITS, {"model_0": A_DOG, "model_1": B_DOG, "model_2": A_CAT}, [A01, B01, "1 0 1 0 1 0"]),
        (BITS, {"rf_proba_0": A_CAT, "svm_p1": B_DOG}, [A01, B01]),
        (PETS, {"tree_p_dog": "0.0 1.0 " * 3, "svm_dog": B_DOG}, [A, B]),
        (BITS, {"tree_0": "1.0 0.0 " * 3, "tree_1": "0.0 1.0 " * 3}, [A01]),
        (BITS, {"rule": A01, "svm_proba": B_DOG}, [A01, B01]),
        (PETS, {"rf_p_cat": A_CAT, "P(dog) svm": B_DOG}, [A, B]),
        (PETS, {"rf_dog": "_ ERROR .2 .6 .5 1", "svm_dog": B_DOG}, ["_ _ cat dog cat dog", B]),
    ],
)
def test_one_column_for_two_classes(table, columns, wanted):
    assert list(models(table, columns).values()) == wanted


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (PETS, {"rf": A_DOG, "svm": B_DOG}),
        (PETS, {"rf_not_cat": A_DOG, "svm_not_cat": B_DOG}),
        (BITS, {"rf_0": A_CAT, "svm_0": B_CAT}),
    ],
)
def test_an_unclear_lone_column_is_asked_about(table, columns):
    assert refused(table, columns).fixes[0].field == "positive"
    positive = "0" if table == BITS else "dog"
    first = next(iter(models(table, columns, positive=positive).values()))
    assert first == (A01 if table == BITS else A)


@pytest.mark.parametrize(
    ("table", "columns", "cause"),
    [
        (PETS, {"a_cat": A_CAT, "a_dog": A_DOG.replace(".6", ".9")}, "row 4 (line 5)"),
        (PETS, {"a_cat": A_CAT, "a_dog": B_DOG}, "add up to 1"),
        (PETS, {"a_0": A_CAT, "a_1": A_DOG}, "the models predict 0, 1"),
        (BITS, {"a": "-1.5 2 .1 .2 .3 .4"}, "no column holds predictions"),
        (BITS, {"a": A01, "spread": B_DOG}, "or other numbers"),
        (PETS.replace("hisses,cat", "hisses,owl"), {"a": A_DOG}, "and there are 3"),
        (PETS, {"a": A, "llm": " ".join(f"The~answer~is~{c}." for c in B.split())}, "other text"),
    ],
)
def test_what_may_be_a_misread_model_is_refused(table, columns, cause):
    assert cause in str(refused(table, columns))


@pytest.mark.parametrize("seed", range(3))
def test_a_model_predicts_the_class_of_least_expected_penalty(seed):
    rng, classes = np.random.default_rng(seed), ["top_up", "top_up_failed", "other"]
    chances = rng.dirichlet([1, 1, 1], (2, 40))
    frame = pd.DataFrame(
        {f"m{k}_{c}": chances[k, :, at] for k in (0, 1) for at, c in enumerate(classes)}
    )
    save(table="label\nother\n" + "?\n" * 39)
    table, pool = read_predictions(read_table("table.csv").table, frame)
    costs = rng.integers(1, 9, (3, 3)) * (1 - np.eye(3, dtype=int))
    penalties = {
        (t, p): int(costs[i, j]) for i, t in enumerate(classes) for j, p in enumerate(classes)
    }
    wanted = {
        f"m{k}": " ".join(
            min(
                classes,
                key=lambda p, row=row: sum(
                    q * penalties[t, p] for q, t in zip(row, classes, strict=True)
                ),
            )
            for row in chances[k]
        )
        for k in (0, 1)
    }
    loss = Loss.of(table, penalties)
    assert said(table, pool.under(loss)) == wanted != said(table, pool)
    stored = json.loads(json.dumps(pool_to_data(pool.under(loss))))
    again = pool_from_data(stored, Layout.of(table))
    assert said(table, again.under(loss)) == wanted
    assert said(table, again) == said(table, pool)
    assert np.array_equal(again.probabilities(np.arange(40)), pool.probabilities(np.arange(40)))


def test_a_model_with_a_rule_of_its_own_keeps_it_under_penalties():
    columns = {"a": A, "a_proba": A_DOG, "own": A, "own_cat": B_CAT, "own_dog": B_DOG}
    problem = problem_of(PETS, columns)
    pool = problem.pool.under(Loss.of(problem.table, {"dog": 4}))
    assert said(problem.table, pool) == {"a": "cat dog dog dog cat dog", "own": A}
    assert pool.probabilities(np.arange(6))[0, 1].tolist() == [0.3, 0.7]


def test_thresholds_race_each_other_and_survive_reopening():
    save(table=BITS, said=csv_of({"a": A_DOG, "b": B_DOG}))
    options = "--threshold 0.75 --threshold a=0.25,80% --penalty 1=9"
    start = state(f"ask table.csv --predictions said.csv {options} --save s.jsonl")
    assert {model["name"] for model in start["models"]} == {"a@0.25", "a@0.8", "b"}
    for row, label in (("p3", 1), ("p4", 0), ("p6", 1)):
        run(f"answer s.jsonl {row} label {label}")
    risks = {model["name"]: model["risk"] for model in state("inspect s.jsonl")["models"]}
    assert risks == {"a@0.25": [1, 1], "a@0.8": [18, 18], "b": [9, 9]}


@pytest.mark.parametrize(
    ("columns", "threshold", "cause"),
    [
        ({"a_dog": A_DOG}, "1.5", "between 0 and 1"),
        ({"a_dog": A_DOG}, "b=0.3", "'b=0.3' needs"),
        ({"a": A}, "0.3", "needs probabilities"),
        ({"a_dog": A_DOG, "a_cat": A_CAT}, "0.3", "positive='dog'"),
    ],
)
def test_a_bad_threshold_is_named(columns, threshold, cause):
    assert cause in str(refused(PETS, columns, thresholds=(threshold,)))


def test_frames_are_read_like_files():
    save(table=PETS)
    table = read_table("table.csv").table
    columns = {"id": IDS.split(), "a": A.split(), "b": [*B.split()[:5], None]}
    frame = pd.DataFrame(columns)[::-1]
    for given in (
        frame,
        frame.set_index("id"),
        frame.set_index("id").rename_axis(None),
        pl.DataFrame(columns).reverse(),
    ):
        assert said(*read_predictions(table, given)) == {"a": A, "b": "dog dog cat cat cat _"}


def test_plain_lists_load_and_damaged_data_does_not():
    layout = Layout((), (), ("cat", "dog"))
    pool = pool_from_data(
        [{"name": "a", "kind": "predictions", "classes": [0, 1, NO_CLASS]}], layout
    )
    (packed,) = pool_to_data(pool)
    assert pool_from_data([packed], layout).predictions.ravel().tolist() == [0, 1, NO_CLASS]
    for classes in ([0, 2], [-2, 0], packed["classes"][:-8], "AAAA", "?"):
        with pytest.raises(ValueError):
            pool_from_data([packed | {"classes": classes}], layout)


def forty_rows(known, **wrong):
    """A table with that many known labels, and columns that are wrong on these rows."""
    truth = ["cat", "dog", "dog", "cat"] * 10
    other = {"cat": "dog", "dog": "cat"}
    ids = " ".join(f"p{row}" for row in range(40))
    table = csv_of({"id": ids, "label": " ".join(truth[:known] + ["_"] * (40 - known))})
    columns = {
        name: " ".join(other[label] if row in rows else label for row, label in enumerate(truth))
        for name, rows in wrong.items()
    }
    return table, {"id": ids, **columns}


@pytest.mark.parametrize(("known", "errors"), [(30, [1]), (12, [1, 2, 3])])
def test_a_column_that_matches_enough_known_labels_is_asked_about(known, errors):
    files = forty_rows(known, a=errors, totuus=[])
    assert ways_out(refused(*files)) == [("as_model", "totuus"), ("ignore", "totuus")]
    assert list(models(*files, as_model=("totuus",))) == ["a", "totuus"]
    assert list(models(*forty_rows(known, a=errors, b_pred=[]))) == ["a", "b_pred"]


def test_a_flawless_start_is_no_surprise_beside_a_good_rival():
    assert list(models(*forty_rows(12, a=[1], b=[]))) == ["a", "b"]
    assert list(models(*forty_rows(30, a=[1], b=[], c=[35]))) == ["a", "b", "c"]


def test_minus_one_may_be_a_models_way_to_write_0():
    columns = {"a": A01, "b": B01.replace("0", "-1")}
    assert ("means", "-1=CLASS") in ways_out(refused(BITS, columns))
    assert models(BITS, columns, ReadOptions(means=("-1=0",)))["b"] == B01


def test_a_fresh_index_beside_a_shuffled_one_is_asked_about():
    table = csv_of({"": "2 0 1 5 3 4", "label": "_ _ _ _ cat dog"})
    columns = {"": "0 1 2 3 4 5", "a": A}
    assert ways_out(refused(table, columns)) == [("id", "column 1"), ("ignore", "column 1")]
    assert models(table, columns, ReadOptions(ignore=("column 1",))) == {"a": A}
    assert models(table, columns, ReadOptions(id="column 1")) == {"a": "cat cat dog dog dog cat"}


def two_sure_models():
    table = table_from_arrays(np.zeros((6, 1)), labels=["a", "b", *[None] * 4])
    chances = {"m_a": 0.7, "m_b": 0.3, "n_a": 0.99, "n_b": 0.01}
    return read_predictions(table, pd.DataFrame(chances, index=range(6)))


def test_the_penalties_still_decide_after_an_answer_brings_a_class():
    race = Race(*two_sure_models(), Settings(penalties={"b": 10}))
    race.answer("3", "label", "c", correct=True)
    assert race.pool.predict(np.zeros((1, 1)), np.array([0])).tolist() == [[1, 0]]


def test_predictions_do_not_race_on_other_rows():
    table, pool = two_sure_models()
    with pytest.raises(InputError, match="other rows"):
        Race(table.take(np.array([4, 5])), pool)


def test_a_model_that_is_mostly_blank_races_though_no_label_is_known():
    sparse = "dog cat _ _ _ _"
    columns = {"id": IDS, "net": A, "rule": sparse, "by": "ann _ _ _ _ _"}
    assert models(UNKNOWN, columns) == {"net": A, "rule": sparse}


def test_several_files_race_under_their_own_names():
    save(table=PETS, first=csv_of({"id": IDS, "label": A}), second=csv_of({"prediction": B}))
    save(more=csv_of({"first": B, "c": A}))
    files = "--predictions first.csv --predictions second.csv --predictions more.csv"
    names = {model["name"] for model in state(f"ask table.csv {files}")["models"]}
    assert names == {"first (first.csv)", "second", "first (more.csv)", "c"}


def test_the_columns_that_name_a_model_are_asked_for():
    columns = {"id": f"{IDS} " * 3, "model": "a " * 12 + "b " * 6, "shots": "0 " * 6 + "5 " * 12}
    columns["reply"] = f"{A} {B} {A}"
    assert ways_out(refused(PETS, columns)) == [("model_key", "A,B"), ("ignore", "id")]
    assert "among model, shots" in str(refused(PETS, columns))
    assert models(PETS, columns, model_key="model,shots") == {"a 0": A, "a 5": B, "b 5": A}


@pytest.mark.parametrize("reply", ["[PASS]~{}", "<think>Or~a~cat?</think>{}", "Surely~a~{}."])
def test_a_class_among_other_text_is_asked_about_and_the_advice_reads_it(reply):
    columns = {
        "a": A,
        "b": " ".join(["dog", *map(reply.format, B.split()[1:5]), "No~idea~at~all."]),
    }
    fix = refused(PETS, columns).fixes[0]
    assert models(PETS, columns, **{fix.field: fix.value}) == {"a": A, "b": B[:-3] + "_"}


def test_a_table_may_list_only_the_labelled_rows():
    table = "id,text,label\np5,hisses,cat\np2,barks,dog\n"
    problem = problem_of(table, {"id": IDS, "a": A, "b": B})
    assert problem.table.row_ids == ("p5", "p2", "p1", "p3", "p4", "p6")
    assert problem.table.label.blank.tolist() == [False] * 2 + [True] * 4
    assert said(problem.table, problem.pool)["b"] == "cat dog dog cat cat dog"
    assert "no row 'p1'" in str(refused(table + "p9,,\n", {"id": IDS, "a": A}))


@pytest.mark.parametrize("word", ["Skipped", "n.d.", "7"])
def test_a_label_that_no_model_predicts_is_asked_about(word):
    error = refused(PETS.replace("naps,", f"naps,{word}"), {"a": A, "b": B})
    assert ways_out(error) == [("missing", word), ("classes", word)]


def test_each_column_that_may_be_the_label_is_listed():
    error = refused(csv_of({"first": TRUE, "second": A}), {"a": A, "b": B})
    assert ways_out(error) == [("label", "first"), ("label", "second"), ("unlabelled", True)]
    assert "every label is 'cat'" in str(refused(csv_of({"label": "cat " * 6}), {"a": A, "b": B}))


def test_a_refusal_lists_every_open_question():
    columns = {"a": A, "b": B.replace("dog", "dogg", 1), "c": A01, "expert": TRUE}
    assert len(refused(PETS, columns).questions) == 3


def test_the_tables_own_fractions_are_no_models_and_a_probability_joins_its_classes():
    columns = {"share": ".1 .2 .3 .1 .2 .4", "predicted": A01, "probability_ill": A_DOG}
    save(both=csv_of(columns | {"label": "0 1 _ _ _ _"}))
    pool = prepare(RaceSpec("both.csv", models=PredictionsFile(Path("both.csv")))).pool
    assert pool.names == ("predicted",) and pool.given[0].decides


def test_classes_may_end_in_digits():
    table = PETS.replace("cat", "Class1").replace("dog", "Class2")
    assert list(models(table, {"Class1": A_CAT, "Class2": A_DOG})) == ["model"]


def test_repeated_names_are_told_apart_by_their_position():
    text = csv_of({"a": A, "b": B, "c": A}).replace("a,b,c", "m,m,m")
    assert models(PETS, text, ReadOptions(ignore=("m (3)",))) == {"m": A, "m (2)": B}


def test_a_table_from_python_may_be_its_own_predictions():
    columns = {
        "id": IDS,
        "a": A,
        "b": B[:-3] + "_",
        "x": "1.5 _ 3 4 5 6",
        "label": "cat dog _ _ _ _",
    }
    save(both=csv_of(columns))
    table, pool = read_predictions(read_table("both.csv").table, "both.csv")
    assert said(table, pool) == {"a": A, "b": columns["b"]}
    assert Race(table, pool).table.open_cells == 4


@pytest.mark.parametrize("seed", range(40))
def test_models_of_any_skill_and_range_race_as_written_however_few_labels_are_known(seed):
    rng = np.random.default_rng(seed)
    spelling = rng.choice(["{}", "kind {}"])
    classes = np.array([spelling.format(at) for at in range(rng.choice([2, 6, 25]))])
    truth = rng.choice(classes, 120)
    columns = {}
    for model in range(rng.integers(2, 6)):
        own = classes[: len(classes) if model else max(2, 2 * len(classes) // 3)]
        is_right = (rng.random(120) < rng.uniform(0.3, 0.7)) & np.isin(truth, own)
        columns[f"m{model}"] = np.where(is_right, truth, rng.choice(own, 120))
    known = rng.choice([0, 1, 3, 9])
    table = table_from_arrays(np.zeros((120, 1)), labels=[*truth[:known], *[None] * (120 - known)])
    written = {name: " ".join(texts) for name, texts in columns.items()}
    assert said(*read_predictions(table, pd.DataFrame(columns))) == written


@pytest.mark.parametrize("table", [PETS, UNKNOWN])
def test_an_extract_makes_no_model_of_other_text(table):
    replies = " ".join(f"I~say~that~it~is~a~{name}." for name in B.split())
    columns = {"question": "Is~it~a~cat? " + "What~is~it? " * 5, "b": replies}
    assert models(table, columns, extract="cat|dog") == {"b": B}


def test_a_new_class_may_hold_the_name_of_a_known_one():
    columns = {"a": A, "b": B.replace("cat", "big~cat", 1)}
    assert ("classes", "big cat") in ways_out(refused(PETS, columns))
    thirds = {
        f"m_{name}": " ".join([p] * 6)
        for name, p in {"cat": ".2", "dog": ".3", "big cat": ".5"}.items()
    }
    assert models(PETS, thirds) == {"m": " ".join(["big cat"] * 6)}


def test_lone_probabilities_need_two_classes():
    columns = {"rf": A_DOG, "svm": B_DOG}
    assert ways_out(refused(UNKNOWN, columns, positive="dog"))[0] == ("classes", "A,B")
    options = ReadOptions(classes=("cat", "dog"))
    assert models(UNKNOWN, columns, options, positive="dog") == {"rf": A, "svm": B}


@pytest.mark.parametrize(
    ("b", "is_said"),
    [
        ("cat dog _ _ cat cat", True),
        ("dog cat cat _ dog dog", False),
        (TRUE.replace("cat", "_", 1), False),
    ],
)
def test_a_note_says_if_outputs_without_a_class_could_change_the_winner(b, is_said):
    notes = problem_of(csv_of({"label": TRUE}), {"a": A if is_said else "dog " * 6, "b": b}).notes
    assert any("the winner could change" in note for note in notes) == is_said


def test_check_shows_the_models_and_what_does_not_race():
    save(table=PETS, said=csv_of({"a": A, "gold": TRUE, "b": B}))
    assert state("check table.csv --predictions said.csv")["models"] == ["a", "b"]
    assert "(the true labels): gold" in run("check table.csv --predictions said.csv").out


def test_fractions_and_bookkeeping_are_each_asked_about_where_no_column_is_marked():
    share = ".7 .8 .3 .45 .2 .1"
    save(both=csv_of({"share": share, "a": A01, "correct": B01, "label": "0 1 _ _ _ _"}))
    with pytest.raises(InputError) as caught:
        prepare(RaceSpec("both.csv", models=PredictionsFile(Path("both.csv"))))
    fixes = [(field, name) for name in ("correct", "share") for field in ("as_model", "ignore")]
    assert ways_out(caught.value) == fixes


def test_a_model_races_however_little_it_resembles_the_others():
    columns = {"label": "0 1 0 1 _ _", "rule": A01, "rf": A_DOG, "svm": ".7 .8 .3 .45 .2 .1"}
    save(both=csv_of(columns))
    assert state("check both.csv --predictions both.csv")["models"] == ["rule", "rf", "svm"]


def test_probabilities_may_be_typed_in_full_width():
    save(both=csv_of({"y_true": "a b", "rf_a": "０．７ 0.2", "rf_b": "0.3 0.8"}))
    assert state("check both.csv --predictions both.csv")["models"] == ["rf"]


def test_a_constant_score_is_a_model_of_its_own():
    columns = {"y_true": "1 1 0 0", "prior_score": "0.2 0.2 0.2 0.2", "predicted": "1 0 0 0"}
    save(both=csv_of(columns))
    assert state("check both.csv --predictions both.csv")["models"] == ["prior_score", "predicted"]


def test_a_column_that_marks_a_models_right_rows_needs_no_question():
    columns = {"y_true": "1 1 1 1 0 0", "y_pred": "1 1 0 0 0 1", "correct": "1 1 0 0 1 0"}
    save(both=csv_of(columns))
    assert state("check both.csv --predictions both.csv")["models"] == ["y_pred"]


def test_questions_on_the_table_and_on_the_predictions_come_together():
    error = refused(PETS.replace("naps,", "naps,TBD") + "Mean,,\n", {"a": A, "expert": TRUE})
    assert [each.fixes[0].field for each in error.questions] == ["skip_rows", "means", "as_model"]


@pytest.mark.parametrize("fold", ["0 0 0 0 0 0", "0 0 1 1 0 0"])
def test_bookkeeping_that_is_unlike_any_model_needs_no_question(fold):
    assert models(BITS, {"p_cal": A_DOG, "fold": fold}) == {"p_cal": A01}


def test_probabilities_among_their_like_need_no_name_and_other_numbers_do_not_race():
    columns = {"tree": "0.0 1.0 " * 3, "rf": A_DOG, "svm": B_DOG}
    assert models(BITS, columns) == {"tree": A01, "rf": A01, "svm": B01}
    assert models(BITS, {"rf": A_DOG, "weight": "1.5 2 9 4 4 2"}) == {"rf": A01}


def test_a_class_that_no_row_has_is_a_mistake_once_every_label_is_known():
    columns = {"a": A, "b": B.replace("dog", "owl", 1)}
    assert models(csv_of({"label": TRUE}), columns) == columns
    lacking = {"a": A, "b": "dog dog feline feline dog dog"}
    assert "'feline' is not among" in str(refused(csv_of({"label": TRUE}), lacking))


def test_a_file_of_ids_and_one_model_is_its_own_table():
    save(both=csv_of({"PassengerId": "5 6 7 8 9 10", "Survived": A01}))
    line = "check both.csv --predictions both.csv --unlabelled"
    assert state(line)["models"] == ["Survived"]


def test_the_tables_own_codes_do_not_race_beside_named_predictions():
    features = {"pain": "0 1 2 3 1 0", "male": "1 1 0 0 0 0"}
    save(both=csv_of(features | {"rule": B01, "label": "0 1 _ _ _ _", "pred": A01}))
    assert refusal("check both.csv --predictions both.csv").count("--as-model") == 1
    checked = state("check both.csv --predictions both.csv --as-model rule")
    assert (checked["models"], checked["classes"]) == (["rule", "pred"], ["0", "1"])


def test_paths_and_times_are_no_models_whatever_they_hold_or_are_called():
    paths = " ".join(f"pets/{name}/{at}.png" for at, name in enumerate(TRUE.split()))
    times = " ".join(f"10:0{minute}" for minute in range(6))
    assert models(PETS, {"a": A, "picture": paths, "prediction_time": times}) == {"a": A}


def test_probabilities_of_codes_bring_no_classes_beside_a_column_of_names():
    table, columns = csv_of({"label": TRUE}), {"pred": A, "prob_0": A_CAT, "prob_1": A_DOG}
    assert ("means", "0=CLASS") in ways_out(refused(table, columns))
    assert models(table, columns, ReadOptions(means=("0=cat", "1=dog"))) == {"pred": A}


def test_a_models_own_probabilities_under_other_names_are_set_aside():
    table, columns = forty_rows(40, pred=[1])
    for name, heading in (("dog", "prob_0"), ("cat", "prob_1")):
        columns[heading] = " ".join(".8" if c == name else ".2" for c in columns["pred"].split())
    problem = problem_of(table, columns)
    assert (problem.pool.names, problem.table.classes) == (("pred",), ("cat", "dog"))


def test_an_unmarked_probability_beside_marked_ones_is_no_tally_of_their_hits():
    save(both=csv_of({"label": A01, "p_rf": ".1 .9 " * 3, "blend": ".2 .8 .3 .7 .1 .9"}))
    assert state("check both.csv --predictions both.csv")["models"] == ["p_rf", "blend"]


def test_a_constant_remark_in_the_table_is_no_reply():
    save(both=csv_of({"stage": "Stage~1 " * 6, "label": A01, "prediction": B01}))
    assert state("check both.csv --predictions both.csv")["models"] == ["prediction"]


def test_a_stated_model_key_is_never_passed_over():
    save(both=csv_of({"prompt": "a a a b b b", "reply": A}))
    line = "check both.csv --predictions both.csv --unlabelled --model-key prompt"
    assert "the same ids" in refusal(line)


def test_a_models_answers_in_other_words_need_no_question():
    table, columns = forty_rows(4, a_pred=[1], b_pred=[2])
    codes = columns["a_pred"].replace("cat", "0").replace("dog", "1")
    assert list(models(table, columns | {"a_pred_code": codes})) == ["a_pred", "b_pred"]
    assert "is a class" in str(refused(table, columns | {"c_pred": "1" + codes[1:]}))
