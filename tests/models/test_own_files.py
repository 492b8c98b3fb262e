import pytest

from tests.cli.running import MODELS, WELLS, cells, lines_of, refusal, run, save, state

MAILS = "id,text,label\n10,Win a prize,?\n20,Lunch today,ham\n30,Cheap pills,?\n40,Minutes,?\n"
PREDICTIONS = "id,a,b,c\n30,spam,ham,spam\n10,spam,spam,ham\n40,ham,spam,spam\n20,ham,ham,spam\n"
TRUTH = "id,label\n40,ham\n30,spam\n20,ham\n10,spam\n"
ON_MAILS = "mails.csv --predictions predictions.csv"


def risks(now):
    return {model["name"]: model["risk"] for model in now["models"]}


def test_predictions_and_truth_are_matched_by_id():
    save(mails=MAILS, predictions=PREDICTIONS, truth=TRUTH)
    assert risks(state(f"ask {ON_MAILS}")) == {"a": [0, 3], "b": [0, 3], "c": [1, 4]}
    assert state(f"simulate {ON_MAILS} --truth truth.csv")["winner"] == "a"


def test_an_id_names_one_row_in_questions_log_and_exports():
    save(mails=MAILS, predictions=PREDICTIONS)
    start = state(f"ask {ON_MAILS} --save s.jsonl")
    assert sorted(cells(start["queries"])) == [(row, "label") for row in ("10", "30", "40")]
    run("answer s.jsonl 30 label spam")
    run("export s.jsonl --table t.csv --history h.csv --questions q.csv")
    assert (
        cells(state("inspect s.jsonl")["history"]) == cells(lines_of("h.csv")) == [("30", "label")]
    )
    assert lines_of("t.csv")[2] == {"id": "30", "text": "Cheap pills", "label": "spam"}
    assert {line["row"]: line["context"] for line in lines_of("q.csv")}["40"] == "text: Minutes"


@pytest.mark.parametrize(
    "predictions",
    [
        PREDICTIONS.replace("id,", ","),
        PREDICTIONS.upper().replace("A,B,C", "a,b,c").replace(",", ";"),
        "a,b,c\nspam,spam,ham\nham,ham,spam\nspam,ham,spam\nham,spam,spam\n",
        "text,label,a,b,c\nWin a prize,,spam,spam,ham\nLunch today,ham,ham,ham,spam\n"
        "Cheap pills,,spam,ham,spam\nMinutes,,ham,spam,spam\n",
    ],
)
def test_other_layouts_of_predictions_give_the_same_race(predictions):
    save(mails=MAILS, predictions=predictions)
    run(f"ask {ON_MAILS} --save s.jsonl")
    assert risks(state("answer s.jsonl 30 label spam")) == {"a": [0, 2], "b": [1, 3], "c": [1, 3]}


def test_the_table_itself_may_hold_the_predictions():
    save(both="text,a,b,label\nx,cat,dog,cat\ny,dog,dog,dog\nz,dog,cat,\n")
    assert risks(state("ask both.csv --predictions both.csv")) == {"a": [0, 1], "b": [1, 2]}


def test_a_precise_table_is_blurred_for_predictions():
    labels = ["cat", "dog", "owl"] * 10
    wrong = labels[1:] + labels[:1]
    save(
        pets="label\n" + "\n".join(labels),
        predictions="wrong,right\n" + "\n".join(map(",".join, zip(wrong, labels, strict=True))),
    )
    line = "simulate pets.csv --predictions predictions.csv --as-model right"
    ended = state(f"{line} --alpha 1 --save s.jsonl")
    assert ended["winner"] == "right" and ended["step"] > 0 and risks(ended)["right"][0] == 0
    assert "only the predictions" in refusal("export s.jsonl --model m.csv")
    assert "only the predictions" in refusal("predict s.jsonl pets.csv")


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        (
            PREDICTIONS.replace("40,", "50,"),
            "row 3 (line 4), column 'id': the table has no row '50'",
        ),
        (PREDICTIONS.replace("40,", "30,"), "a second line for row '30'"),
        (PREDICTIONS.replace("40,ham,spam,spam\n", ""), "no line for row '40'"),
        (PREDICTIONS.replace("10,spam,", "10,sapm,"), "(line 3), column 'a': 'sapm' is not"),
        (PREDICTIONS.replace("10,spam,", "10,0.93,"), "'0.93' is not among"),
        (PREDICTIONS.replace("spam", "1").replace("ham", "0"), "none of '1', '0' is a class"),
        ("a,b\nham,spam\n", "has 1 row, but the table has 4"),
        ("id\n10\n20\n30\n40\n", "no column holds predictions"),
        (PREDICTIONS.replace(",c", ",text"), "'text': this may be a model"),
        (
            ",".join(f"m{n}" for n in range(2001)) + ("\n" + "ham," * 2000 + "ham") * 4,
            "2,000 models",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_bad_predictions_are_named(predictions, cause):
    save(mails=MAILS, predictions=predictions)
    message = refusal(f"ask {ON_MAILS} --classes spam --save s.jsonl")
    assert "predictions.csv" in message and cause in message


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        (
            TRUTH.replace("20,ham", "20,spam"),
            "row 20, column 'label': this says spam, but the data",
        ),
        (TRUTH.replace("40,", "50,"), "no row '50'"),
        (TRUTH.replace("40,ham\n", ""), "has 3 rows"),
        (TRUTH.replace("label", "kind,size").replace("m\n", "m,1\n"), "'label' is missing"),
    ],
)
def test_a_bad_truth_is_named(truth, cause):
    save(mails=MAILS, predictions=PREDICTIONS, truth=truth)
    assert cause in refusal(f"simulate {ON_MAILS} --truth truth.csv --save s.jsonl")


def test_a_truth_may_have_lost_the_zeros_of_its_ids():
    save(mails=MAILS.replace("\n10", "\n010"), predictions=PREDICTIONS, truth=TRUTH)
    assert state(f"simulate {ON_MAILS} --truth truth.csv")["winner"] == "a"


def test_scores_decide_as_documented():
    save(
        two="x,colour,label\n1,red,no\n2,red,yes\n1,blue,yes\n",
        one_row="Colour=Blue,Model,X,Intercept,Class,Source\n0.5,m,1,-1,YES,lab\n,zero,,,yes,\n",
        three="x,label\n-2,low\n0,mid\n2,high\n1,mid\n",
        per_class="model,class,intercept,x\nm,mid,1,0\nm,low,0,-1\nm,high,0,1\n",
    )
    assert risks(state("ask two.csv --models one_row.csv")) == {"m": [0, 0], "zero": [2, 2]}
    assert risks(state("ask three.csv --models per_class.csv")) == {"m": [0, 0]}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("arsenic", "arsenik", "'arsenik', which is no feature"),
        ("soil=rock", "soil=rok", "one of clay, sand, rock"),
        ("soil=rock", "soil", "write soil=CATEGORY"),
        ("soil=rock", "Soil=Sand", "'Soil=Sand' twice"),
        ("intercept", "bias", "no column 'intercept'"),
        ("lax,unsafe", "lax,toxic", "the class 'toxic' is not among safe, unsafe"),
        ("lax,unsafe", "strict,unsafe", "are one class of the table"),
        ("lax,unsafe", ",unsafe", "row 2 (line 3), column 'model': is empty"),
        ("-10", "NaN", "row 2 (line 3), column 'intercept'"),
        ("-10", "1e200", "too large"),
    ],
)
def test_bad_models_are_named(old, new, cause):
    save(wells=WELLS, models=MODELS.replace(old, new))
    message = refusal("ask wells.csv --models models.csv --save s.jsonl")
    assert "models.csv" in message and cause in message


def test_a_feature_without_weights_and_one_row_for_three_classes_are_named():
    save(table="x,y,label\n1,1,a\n2,2,b\n3,3,c\n", models="model,class,intercept,x\nm,a,0,1\n")
    assert "the feature 'y'" in refusal("ask table.csv --models models.csv")
    assert "one row per model and class" in refusal("ask table.csv --models models.csv --ignore y")


def test_duplicate_rows_count_and_are_asked_apart():
    save(
        table="x,label\n0-9,a\n0-9,a\n9,b\n", models="model,class,intercept,x\nm,b,-5,1\nn,a,5,-1\n"
    )
    start = state("ask table.csv --models models.csv --save s.jsonl")
    assert risks(start)["m"] == [0, 2]
    after = state("answer s.jsonl 2 x 7")
    assert risks(after)["m"] == [1, 2] and after["open_cells"] == 1


@pytest.mark.parametrize("family", ["svm", "tree"])
def test_renamed_classes_give_the_same_race(family):
    def race(names):
        rows = [(at % 3 * 2 + at % 5, names[at % 3], names[(at + 1) % 3]) for at in range(18)]
        save(
            truth="x,label\n" + "".join(f"{x},{name}\n" for x, name, _ in rows),
            data="x,label\n"
            + "".join(
                f"{x - 2}..{x + 1},{name}{f'|{other}' * (x % 2)}\n" for x, name, other in rows
            ),
        )
        path = state(f"simulate data.csv --truth truth.csv --family {family} --pool-size 6")[
            "session"
        ]
        ended = state(f"inspect '{path}'")
        return risks(ended), ended["winner"], cells(ended["history"])

    assert race("012") == race(["zebra", "ant", "mole"]) == race("942")


def test_a_class_may_occur_only_inside_a_set():
    save(table="x,label\n1,a\n2,a|c\n5,b\n6,b|c\n")
    run("ask table.csv --pool-size 5 --save s.jsonl")
    assert state("answer s.jsonl 2 label c")["open_cells"] == 1


@pytest.mark.parametrize("family", ["svm", "tree"])
def test_a_whole_row_and_a_whole_column_may_be_blank(family):
    save(
        data="id,x,y,label\na,1,,no\nb,,,\nc,5,,yes\nd,6,,yes\ne,2,,no\n",
        truth="id,x,y,label\na,1,3,no\nb,4,1,yes\nc,5,2,yes\nd,6,9,yes\ne,2,0,no\n",
    )
    options = f"data.csv --family {family} --pool-size 6"
    assert state(f"ask {options}")["open_cells"] == 7
    assert state(f"simulate {options} --truth truth.csv")["status"] == "proven"


def test_no_label_needs_to_be_known_for_own_models():
    save(
        table="x,label\n1,\n4,\n9,\n",
        models="model,class,intercept,x\nm,spam,-3,1\nn,spam,-5,1\n",
        predictions="m,n\nham,ham\nspam,ham\nspam,spam\n",
        truth="x,label\n1,ham\n4,ham\n9,spam\n",
    )
    for own in ("--models models.csv", "--predictions predictions.csv"):
        assert cells(state(f"ask table.csv {own} --top 1")["queries"]) == [("2", "label")]
        ended = state(f"simulate table.csv {own} --truth truth.csv")
        assert (ended["winner"], ended["step"]) == ("n", 1)
    assert "has no class" in refusal("ask table.csv")


def test_identical_models_end_as_a_stated_tie():
    save(wells=WELLS, models=MODELS.split("lax")[0] + "twin,unsafe,-5,1,0,0,0,0\n")
    ended = state("ask wells.csv --models models.csv --save s.jsonl")
    assert (ended["status"], ended["winner"], ended["tied"]) == ("proven", "strict", ["twin"])
    assert "Tied with it: twin" in run("inspect s.jsonl").out


@pytest.mark.parametrize("last", ["average,1,-9,7,1", "total,1,-9,7,"])
def test_the_last_model_is_never_a_total(last):
    save(
        table="x,z,label\n1,1,0\n2,1,1\n",
        models=f"model,class,intercept,x,z\nm,1,-3,1,2\nn,1,-1,2,2\n{last}\n",
    )
    assert len(state("ask table.csv --models models.csv")["models"]) == 3


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ("30 10 41 20", "match no column"),
        ("2 0 3 1", "another order"),
        ("3 1 4 2", "another order"),
    ],
)
def test_an_unnamed_index_that_contradicts_the_order_is_refused(index, cause):
    save(mails=MAILS, predictions=",a\n" + "".join(f"{row},ham\n" for row in index.split()))
    assert cause in refusal(f"ask {ON_MAILS} --save s.jsonl")


@pytest.mark.parametrize("index", ["0 1 2 3", "1 2 3 4"])
def test_an_index_that_says_nothing_leaves_the_rows_in_order(index):
    rows = zip(index.split(), ["spam", "ham", "spam", "spam"], strict=True)
    save(
        mails="id,label\n1,spam\n2,ham\n3,spam\n4,spam\n",
        predictions=",a\n" + "\n".join(map(",".join, rows)),
    )
    assert risks(state(f"ask {ON_MAILS}")) == {"a": [0, 0]}


def test_a_shuffled_index_is_harmless_where_a_copied_column_shows_the_order():
    save(both=",text,a,label\n2,x,cat,cat\n0,y,dog,dog\n1,z,dog,\n")
    assert risks(state("ask both.csv --predictions both.csv")) == {"a": [0, 1]}


def test_models_that_share_no_class_are_refused_when_no_label_is_known():
    save(mails="id,label\n1,?\n2,?\n", predictions="id,a,b,c\n1,spam,ham,1\n2,ham,ham,0\n")
    assert "column 'c': none of '1'" in refusal(f"ask {ON_MAILS} --save s.jsonl")
    run(f"ask {ON_MAILS} --classes 0,1,ham,spam")


def test_predictions_may_equal_the_numbers_that_name_their_models():
    save(mails="label\n0\n1\n1\n", predictions="0,1\n0,1\n1,1\n0,1\n")
    assert risks(state(f"ask {ON_MAILS}")) == {"0": [1, 1], "1": [1, 1]}
