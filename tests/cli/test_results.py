from pathlib import Path

import numpy as np
import pytest

from race_tui.models.boxes import Layout
from race_tui.models.prediction import predicted
from race_tui.session.session import Session
from race_tui.table.read import read_table
from race_tui.table.write import write_table
from tests.brute import BruteRow
from tests.cli.running import ask_wells, lines_of, refusal, run, save, state
from tests.making import RANDOM_MODELS, options, pool_of, random_problem
from tests.table.helpers import contents


def race_random(family, classes):
    rng = np.random.default_rng(classes)
    table, truth = random_problem(rng, 30, categories=1, classes=classes, unbounded=0.05)
    write_table("data.csv", table)
    write_table("truth.csv", truth)
    return state(
        f"simulate data.csv --truth truth.csv --family {family} --pool-size 6 --save s.jsonl"
    )


def classes_of(line):
    return [row["classes"] for row in state(line)["predictions"]]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("family", ["svm", "logistic", "tree"])
def test_every_export_works_for_every_family_and_reads_back(family, classes):
    ended = race_random(family, classes)
    run("export s.jsonl --table t.csv --model m.txt --history h.csv --questions q.csv")
    assert contents(read_table("t.csv").table) == contents(Session.open("s.jsonl").race.table)
    assert [line["step"] for line in lines_of("h.csv")] == [
        str(n + 1) for n in range(ended["step"])
    ]
    assert lines_of("h.csv")[-1]["leader"] == ended["winner"]
    assert lines_of("q.csv") == []

    (winner,) = (model for model in ended["models"] if model["name"] == ended["winner"])
    given, truth = classes_of("predict s.jsonl truth.csv"), lines_of("truth.csv")
    errors = sum(names != [line["label"]] for names, line in zip(given, truth, strict=True))
    assert winner["risk"][0] <= errors <= winner["risk"][1]
    if family == "tree":
        assert "if x" in Path("m.txt").read_text(encoding="utf-8")
    else:
        again = state("ask t.csv --models m.txt --save again.jsonl")
        assert (again["winner"], again["models"][0]["risk"]) == (winner["name"], winner["risk"])
        assert classes_of("predict again.jsonl truth.csv") == given
        assert classes_of("predict again.jsonl data.csv") == classes_of("predict s.jsonl data.csv")


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize(("kind", "classes"), [("linear", 2), ("linear", 3), ("tree", 3)])
def test_predict_gives_the_classes_of_all_completions(kind, classes, grid):
    rng = np.random.default_rng(classes)
    for _ in range(3):
        table, _ = random_problem(rng, 10, categories=1, classes=classes, grid=grid, unbounded=0.1)
        model = RANDOM_MODELS[kind](rng, Layout.of(table), grid)
        expected = np.zeros((len(table), classes), dtype=bool)
        for at in range(classes):
            labelled = table.with_column(
                options("label", table.classes, np.eye(classes)[[at] * 10])
            )
            expected[:, at] = [BruteRow(labelled, r, [model]).risk(0)[0] == 0 for r in range(10)]
        assert (predicted(pool_of(table, [model]), table).possible == expected).all()


def test_predict_matches_columns_by_name_and_needs_no_label():
    ask_wells()
    run("answer s.jsonl 020 soil clay")
    save(new="Soil,ID,depth,arsenic\nsand,a,1,1\nclay,b,?,?\nclay|sand,c,1,1\npeat,d,1,1\n")
    assert state("predict s.jsonl new.csv")["model"] == "sandy"
    assert "every possible class: 2 rows" in run("predict s.jsonl new.csv --output classes.csv").err
    assert {line["ID"]: line["prediction"] for line in lines_of("classes.csv")} == {
        "a": "unsafe",
        "b": "safe",
        "c": "safe|unsafe",
        "d": "safe|unsafe",
    }
    save(short="soil,depth\nsand,1\n")
    assert "'arsenic' is missing" in refusal("predict s.jsonl short.csv")


def test_an_exported_model_predicts_as_its_session_does():
    ask_wells()
    run("answer s.jsonl 020 soil clay")
    run("export s.jsonl --model m.json")
    save(new="soil,id,depth,arsenic\nsand,a,1,1\nclay,b,?,?\nclay|sand,c,1,1\n")
    assert state("predict m.json new.csv") == state("predict s.jsonl new.csv")
    save(blank="soil,id,depth,arsenic\nsand,a,,\n", unknown="soil,id,depth,arsenic\n,a,1,1\n")
    for rows in ("blank.csv", "unknown.csv"):
        assert state(f"predict m.json {rows}") == state(f"predict s.jsonl {rows}")
    assert "needs a session" in refusal("predict m.json new.csv --retrain")
    assert "export the winner" in refusal("predict models.csv new.csv")


def test_predict_can_keep_the_columns_as_they_were_written():
    ask_wells()
    run("answer s.jsonl 020 soil clay")
    save(new="id,soil,depth,arsenic,prediction\n007,sand,1.50,<2,mine\n")
    run("predict s.jsonl new.csv --with-columns --output out.csv")
    assert lines_of("out.csv") == [lines_of("new.csv")[0] | {"new_prediction": "unsafe"}]


def test_predict_names_the_rows_that_it_passes_over():
    ask_wells()
    save(new="id,soil,depth,arsenic\na,sand,1,1\nb,clay,2,2\nNote: a dry year,,,\n")
    assert "hold no data: 4" in run("predict s.jsonl new.csv --json").err


def test_a_simulation_reports_the_test_accuracy_of_both_endings():
    reported = state("simulate iris --pool-size 8 --save s.jsonl")["test_accuracy"]
    write_table("test.csv", test := Session.open("s.jsonl").problem.test)
    for ending, option in (("winner", ""), ("retrained", "--retrain")):
        given = classes_of(f"predict s.jsonl test.csv {option}")
        right = [set(names) == test.label.cell(row).names for row, names in enumerate(given)]
        assert reported[ending] == pytest.approx(np.mean(right))
    run("export s.jsonl --model m.csv --retrain --plot curves.png")
    assert lines_of("m.csv")[0]["model"] == "retrained"
    assert Path("curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "say what to export"),
        ("--history h.csv --table wells.csv", "wells.csv already exists"),
        ("--history s.jsonl", "s.jsonl already exists"),
        ("--questions q.csv --table t.xlsx", "name it .csv or .tsv"),
        ("--questions q.csv --plot p.bmp", ".png"),
        ("--table t.csv --history ./t.csv", "a file of its own"),
        ("--model m.csv --retrain", "your own models"),
    ],
)
def test_a_refused_export_writes_nothing(options, cause):
    ask_wells()
    assert cause in refusal(f"export s.jsonl {options}")
