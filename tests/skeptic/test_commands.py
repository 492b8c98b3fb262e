import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from race_tui.cli.main import skeptic
from race_tui.support.errors import InputError
from tests.skeptic import brute_force
from tests.skeptic.samples import TRAIN, write_samples


@pytest.fixture(autouse=True)
def in_sample_folder(tmp_path):
    write_samples(tmp_path)


def run(command):
    result = CliRunner().invoke(skeptic, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def tree(document, options=""):
    Path("t.json").write_text(document if isinstance(document, str) else json.dumps(document))
    return json.loads(run(f"tree t.json --json {options}").stdout)


def predictions(arguments):
    rows = json.loads(run(f"predict {arguments} --json").stdout)["rows"]
    return [row["prediction"] for row in rows]


def test_with_no_file_the_tree_is_the_example():
    document = json.loads(run("tree --json --criteria").stdout)
    assert document["maximal"] == document["e_admissible"] == ["00", "10", "11"]
    assert (document["outer"], document["gamma_minimin"]) == ("**", ["00"])
    assert document["marginals"] == [[0.456, 0.556], [0.3546, 0.5021]]
    assert "(3 of 4):\n  00 10 11" in run("tree").stdout


def test_a_file_is_read_as_the_decimals_that_were_written():
    assert tree('{"marginals": [[0.50000000000000000001, 1], [0.5, 1]]}')["outer"] == "1*"


def test_hundreds_of_labels_come_as_a_partial_vector():
    document = tree({"marginals": [[0.2, 0.9]] * 300}, "--criteria")
    assert document["maximal"] is None
    assert document["outer"] == document["partial"]["maximal"] == "*" * 300
    assert document["gamma_minimax"] == ["1" * 300]


def test_a_criterion_past_its_limit_is_left_out_with_the_reason():
    document = tree({"nodes": dict.fromkeys(brute_force.prefixes(13), (0.2, 0.9))}, "--criteria")
    assert len(document["maximal"]) == 2**13
    assert document["e_admissible"] is None
    assert "13 undecided" in document["omitted"]["e_admissible"]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"nodes": {"": [0, 1], "0": [0, 1]}}, 'node "1" is missing'),
        ({"nodes": {}}, 'node "" is missing'),
        ({"nodes": {"": [0.7, 0.2]}}, r'node "": \[0.7, 0.2\] is reversed'),
        ({"marginals": [[0, 1], [20, 70]]}, "label 'Y2'.* out of range"),
        ({"nodes": {"": [0, 1], "2": [0, 1]}}, "'2' is not binary"),
        ({"nodes": {"0" * 60: [0, 1]}}, "at most 18 labels.*Binary relevance"),
        ({"marginals": [0.5]}, "a pair of numbers"),
        ({"marginals": [["0.1", 1]]}, "not a number"),
        ({"marginals": [[False, True]]}, "not a number"),
        ({"members": [[0.2, 0.3], [0.2]]}, "member 2: its length is 1"),
        ({"members": [[0.2, 3]]}, "member 1: 3 is out of range"),
        ({"members": [0.2]}, "member 1: a member is a list"),
        ({"members": []}, "no members"),
        ({"marginals": []}, "no labels"),
        ({"marginals": [[0, 1]], "labels": ["a", "b"]}, "2 label names for 1"),
        ('{"marginals": [[NaN, 1]]}', "NaN"),
        ('{"marginals": [[1e-999999999, 1]]}', "digits"),
        ('{"nodes": {"": [0, 1], "": [0, 0]}}', "given 2 times"),
        ('{"nodes":\n{,}}', "line 2, column 2"),
        ([], '"nodes" or "marginals"'),
    ],
)
def test_a_bad_tree_names_the_file_and_the_cause(document, cause):
    with pytest.raises(InputError, match=f"t.json: .*{cause}"):
        tree(document)


@pytest.mark.parametrize(
    "options", ["", "--model naive", "--chain", "--labels label:big,LABEL:WARM --labels label:o*"]
)
def test_only_supported_labels_are_predicted(options):
    assert predictions(f"train.csv new.csv {options}") == ["11*", "00*", "*0*"]


def test_other_criteria_and_vectors():
    Path("train.csv").write_text(TRAIN.replace(",\n", ",1\n"))
    assert predictions("train.csv new.csv --s 1 --criterion gamma-minimax")[:2] == ["111", "001"]
    assert "{110, 111}" in run("predict train.csv new.csv --vectors").stdout


@pytest.mark.parametrize(
    ("options", "model", "caution"),
    [
        ("", "ensemble", 1),
        ("--caution 2", "ensemble", 2),
        ("--s 2", "naive", 2),
        ("--chain", "naive", 1),
    ],
)
def test_the_output_names_the_model_and_its_cross_validated_error(options, model, caution):
    document = json.loads(run(f"predict train.csv new.csv --json {options}").stdout)
    assert (document["model"], document["caution"]) == (model, caution)
    checked = document["cross_validation"]
    assert checked["wrong"] < checked["answered"] < checked["known"] == 56
    text = run(f"predict train.csv new.csv --text {options}").stdout
    assert f"error: {checked['error']:.1%} of {checked['answered']} answered" in text


def test_only_a_settled_label_is_shown_as_certain():
    Path("sure.csv").write_text("a,b,c,label\n" + "1,1,1,1\n2,2,2,0\n" * 500)
    unsettled = run("predict sure.csv sure.csv --s 0.001").stdout
    assert "1 0.99–1.00" in unsettled and "0 0.00–0.01" in unsettled
    assert "1 1.00–1.00" in run("predict sure.csv sure.csv --s 0.001 --settled").stdout


def test_a_tree_under_ranking_loss_and_f1():
    stated = {"members": [[0.9, 0.45, 0.3], [0.8, 0.48, 0.55]], "labels": ["a", "b", "c"]}
    ranked = tree(stated, "--loss ranking")
    assert ranked["order"] == {"a": ["b", "c"], "b": [], "c": []}
    assert ranked["places"] == [[1, 1], [2, 3], [2, 3]]
    assert ranked["maximal"] == [["a", "b", "c"], ["a", "c", "b"]]
    assert "  a > c > b" in run("tree t.json --loss ranking").stdout
    corners = brute_force.member_corners(stated["members"])
    best = brute_force.maximal(brute_force.vectors(3), brute_force.f1_loss, corners)
    assert tree(stated, "--loss f1")["maximal"] == best != tree(stated)["maximal"]
    assert " ".join(best) in run("tree t.json --loss f1").stdout


def test_the_order_is_given_when_the_rankings_are_too_many():
    document = tree({"marginals": [[0.95, 1]] + [[0.2, 0.9]] * 299}, "--loss ranking")
    assert document["maximal"] is None and "5,040" in document["omitted"]["maximal"]
    assert len(document["order"]["Y1"]) == 299


@pytest.mark.parametrize("model", ["", "--model naive", "--chain"])
def test_predictions_under_ranking_loss_and_f1(model):
    command = f"predict train.csv new.csv {model} --loss"
    row = json.loads(run(f"{command} ranking --json --vectors").stdout)["rows"][2]
    assert row["order"]["label:warm"] == [] and row["places"][1][1] == 3
    assert ["label:big", "label:odd", "label:warm"] in row["rankings"]
    run(f"{command} ranking --output out.csv")
    assert "label:big first place,label:big last place" in Path("out.csv").read_text()
    rows = json.loads(run(f"{command} f1 --json").stdout)["rows"]
    assert "111" in rows[0]["vectors"] and rows[0]["prediction"][:2] == "11"


def test_labels_may_be_words():
    words = TRAIN.replace(",1\n", ",Yes\n").replace(",0\n", ",FALSE\n").replace(",\n", ",*\n")
    Path("words.csv").write_text(words)
    assert run("predict words.csv new.csv").stdout == run("predict train.csv new.csv").stdout


def test_other_words_for_labels_can_be_stated():
    Path("words.csv").write_text(TRAIN.replace(",1\n", ",ja\n").replace(",0\n", ",nee\n"))
    stated = run("predict words.csv new.csv --s 1 --means 5:ja=1 --means nee=0")
    assert stated.stdout == run("predict train.csv new.csv --s 1").stdout


def test_labels_in_the_new_rows_are_scored_and_kept_only_on_request():
    Path("known.csv").write_text("size,colour,label:big,label:odd\n3.5,red,0,1\n")
    assert predictions("train.csv known.csv") == ["11*"]
    assert "1 of 1 prediction" in run("predict train.csv known.csv").stderr
    assert predictions("train.csv known.csv --settled") == ["011"]


def test_a_category_that_training_never_saw_is_pointed_out():
    Path("typo.csv").write_text("size,colour\n3.5,redd\n")
    assert "never saw 'redd' in the column 'colour'" in run("predict train.csv typo.csv").stderr


def test_more_rows_add_to_the_training():
    Path("more.csv").write_text("colour,size,label:odd\n" + "pink,3.5,1\nred,3.5,1\n" * 9)
    assert predictions("train.csv new.csv --also more.csv")[0] == "111"


def test_predictions_go_to_a_new_file_only():
    run("predict train.csv new.csv --output out.csv")
    first = next(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert (first["id"], first["label:big"], first["label:odd"]) == ("[a]", "1", "*")
    assert float(first["label:odd lower"]) < 0.5 < float(first["label:odd upper"])
    with pytest.raises(InputError, match="already exists"):
        run("predict train.csv new.csv --output train.csv")
    assert Path("train.csv").read_text() == TRAIN


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("predict train.csv new.csv --labels colour", "row 1 .*'colour'.*'red' is not binary"),
        ("predict train.csv new.csv --labels tag", "no column is called 'tag'"),
        ("predict train.csv new.csv --also new.csv", "new.csv: no label is filled in"),
        ("predict train.csv new.csv --s -1", "s must be"),
        ("predict train.csv new.csv --caution nan", "caution must be"),
        ("predict train.csv new.csv --model ensemble --chain", "belongs to the naive"),
        ("predict train.csv new.csv --s 1 --caution 2", "only one"),
        ("predict train.csv new.csv --loss f1 --criterion gamma_minimax", "needs Hamming loss"),
        ("tree --loss ranking --criteria", "needs Hamming loss"),
        ("predict train.csv new.csv --answers a.csv", "needs a terminal"),
        ("experiment train.csv --folds 50", "too few for 50 folds"),
        ("experiment train.csv --hide 120", "from 0 to 100"),
        ("experiment --only trees --sizes 2.5", "whole numbers"),
        ("experiment --only trees --sizes 40", "from 1 to 15"),
        ("experiment --csv train.csv", "already exists"),
    ],
)
def test_bad_calls_name_their_cause(command, cause):
    with pytest.raises(InputError, match=cause):
        run(command)


def test_one_file_gets_its_open_labels_predicted():
    Path("open.csv").write_text(TRAIN.replace(",\n", ",1\n") + "3.5,red,,0,\n1.5,blue,,,0\n")
    rows = json.loads(run("open.csv --json").stdout)["rows"]
    assert [(row["row"], row["prediction"][:2]) for row in rows] == [("21", "10"), ("22", "00")]


def test_a_file_with_no_open_label_is_scored_on_rows_that_training_did_not_see():
    Path("full.csv").write_text(TRAIN.replace(",\n", ",1\n"))
    result = run("full.csv --json --s 0")
    document = json.loads(result.stdout)
    assert len(document["rows"]) == 6 and document["cross_validation"]["known"] == 14 * 3
    assert "6 rows held out" in result.stderr and "Against the labels in full.csv" in result.stderr


def test_with_no_arguments_it_is_the_demo():
    assert run("").stdout == run("predict").stdout and "experiment" in run("--help").stdout


def test_the_demo_answers_some_labels_and_leaves_others():
    predicted = "".join(predictions(""))
    assert 0.05 < predicted.count("*") / len(predicted) < 0.6


def test_the_experiments_print_tables_and_write_their_figures():
    options = "--trees 20 --sizes 2,3 --repeats 1 --folds 2 --hide 0,80 --s 0,2 --jobs 1"
    text = run(f"experiment {options} --csv out.csv").stdout
    assert all(part in text for part in ("Exact against outer", "go missing", "equal completeness"))
    assert max(map(len, text.splitlines())) <= 80
    records = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    precise = [each["mean"] for each in records if (each["s"], each["measure"]) == ("0", "CP")]
    assert precise[:3] == ["100"] * 3


def test_positions_count_the_label_columns_too():
    Path("first.csv").write_text("label,a,b\n1,1,5\n0,2,6\n")
    assert "(ignored): a" in run("predict first.csv first.csv --ignore 2").stderr
    Path("ends.csv").write_text("label,a,b\n1,1,5\n0,2,6\n,3,7\n")
    assert "1 number column: x" in run("ends.csv --interval x=2,3").stderr


@pytest.mark.parametrize("option", ["--ignore", "--id"])
def test_a_column_with_another_role_is_no_label(option):
    Path("t.csv").write_text("x,label_a,label_source\n1,1,ann\n2,0,bob\n")
    assert list(map(len, predictions(f"t.csv t.csv {option} label_source"))) == [1, 1]


@pytest.mark.parametrize("files", ["gap.csv", "new.csv --also gap.csv"])
def test_rows_skipped_in_any_file_are_reported(files):
    Path("gap.csv").write_text("size,colour,label:big\n1,red,0\n,,\n3,red,1\n")
    assert "gap.csv: Skipped lines that hold no data: 3" in run(f"predict train.csv {files}").stderr


@pytest.mark.parametrize(
    ("labels", "options", "limit"),
    [
        (13, "--chain --loss f1", "4,096 vectors"),
        (19, "--criterion interval_dominance", "18 labels"),
    ],
)
def test_too_many_labels_are_refused_before_training(labels, options, limit, monkeypatch):
    monkeypatch.setattr("race_tui.skeptic.learning.predictor.fit_predictor", None)
    header = ",".join(f"label{at}" for at in range(labels))
    Path("wide.csv").write_text(f"x,{header}\n1{',1' * labels}\n2{',0' * labels}\n")
    with pytest.raises(InputError, match=limit):
        run(f"predict wide.csv wide.csv {options}")


def test_only_the_ensemble_needs_a_feature():
    Path("bare.csv").write_text("id,label_a\na,1\nb,0\nc,1\nd,1\n")
    assert predictions("bare.csv bare.csv --model naive") == ["1"] * 4
    with pytest.raises(InputError, match="the ensemble has nothing to learn from"):
        run("predict bare.csv bare.csv")
