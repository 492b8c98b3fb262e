from pathlib import Path

import numpy as np
import pytest

from race_tui.skeptic import (
    CredalTree,
    IndependentLabels,
    LabelLoss,
    MemberHull,
    example_tree,
    read_labelled,
    read_labelled_like,
)
from race_tui.skeptic.io.answers import Answers
from race_tui.skeptic.learning.predictor import ModelChoice, fit_predictor
from race_tui.support.errors import SaveError
from race_tui.ui.skeptic.labels_screen import StatedScreen
from race_tui.ui.skeptic.rows_screen import RowsScreen
from tests.skeptic.samples import NEW, TRAIN, write_samples
from tests.ui.races import showing


@pytest.fixture(autouse=True)
def in_sample_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_samples(tmp_path)


def stated(*arguments):
    return lambda progress: lambda: StatedScreen(*arguments)


def new_rows(path=None, model="naive"):
    train = read_labelled("train.csv")
    new = read_labelled_like("new.csv", train)
    return rows_of(train, Answers(new, np.full_like(new.labels, np.nan), path), model)


def rows_of(train, answers, model="naive"):
    predictor = fit_predictor(
        ModelChoice(model), train.table, train.labels, answers.rows.table, train.names
    )
    return lambda progress: lambda: RowsScreen(predictor, answers, ModelChoice(model))


def test_the_example_opens_on_its_labels_and_shows_what_is_beaten_on_request(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with showing(stated(example_tree(), "[example]")) as screen:
        assert "[example]" in screen.lines[0] and "Hamming" not in screen.text
        assert "unsure" in screen.line_with("35–51%")
        screen.press("v")
        assert "always beats (3 of 4)" in screen.text and "Γ-minimin" not in screen.text
        assert screen.line_with("│ 01 ").split()[-2] == "10"
        screen.press("c")
        assert "with the lowest best case (1 of 4)" in screen.text
        screen.press("v", "+", "+", "v")
        assert "always beats (4 of 4)" in screen.text
        screen.press("escape")
        screen.press("?")
        assert "Widen the ranges" in screen.text


def test_hundreds_of_labels_fit_the_screen():
    with showing(stated(IndependentLabels([[0.2, 0.9]] * 300), "many")) as screen:
        screen.press("v", "end")
        screen.wait_for("(2^300 of 2^300 vectors)")


def test_a_criterion_past_its_limit_says_so_and_the_others_still_work():
    with showing(stated(CredalTree(np.tile([0.3, 0.8], (2**13 - 1, 1))), "wide")) as screen:
        screen.press("v", "c")
        screen.press("end")
        screen.wait_for("Left out: E-admissibility")
        assert "lowest worst case (1 of" in screen.text


def test_keys_change_the_caution():
    with showing(new_rows(), size=(140, 40)) as screen:
        assert "yes" in screen.line_with("big") and "1 of 3" in screen.text
        screen.press(*"+++++")
        assert "unsure" in screen.line_with("big")
        assert "s = 6" in screen.lines[0]
    assert not Path("new-answers.csv").exists()


def test_the_ensemble_shows_its_error_and_follows_the_caution():
    with showing(new_rows(model="ensemble")) as screen:
        screen.wait_for("answered labels")
        assert "ensemble · caution 1" in screen.lines[0]
        screen.press(*"+" * 9)
        assert "no training label was answered" in screen.text
        assert "ensemble · caution 100" in screen.lines[0]


def test_a_key_goes_through_the_losses():
    hull = MemberHull([[0.9, 0.45, 0.3], [0.99999, 0.48, 0.55]], ["sun", "wind", "rain"])
    with showing(stated(hull, "weather")) as screen:
        screen.press("v", "l")
        assert "sun > rain > wind" in screen.text and "#2–3" in screen.line_with("│ wind")
        assert "all criteria" not in screen.text
        screen.press("l")
        assert f"  {' '.join(hull.maximal_f1())}  " in screen.text and "Under F1" in screen.text


def test_past_their_limits_the_losses_show_the_order_or_the_alternative():
    credal = IndependentLabels([[0.99999, 0.999999]] + [[0.2, 0.9]] * 299)
    with showing(stated(credal, "many", LabelLoss.RANKING)) as screen:
        assert "99–100%" in screen.line_with("Y1")
        screen.press("v")
        assert "#2–300" in screen.line_with("Y2")
        screen.press("l")
        assert "Too large: exact F1 takes at most 14 labels" in screen.text


def test_answers_are_saved_at_once_in_a_table_to_train_on():
    Path("new-answers.csv").write_text("someone else's")
    answers = Path("new-answers-2.csv")
    with showing(new_rows()) as screen:
        screen.press("y")
        assert "1 answer saved in new-answers-2.csv" in screen.text
        assert "yes    your answer" in screen.line_with("odd")
        assert answers.read_text().splitlines()[1] == "[a],red,3.5,'=1+1,,,1"
        screen.press("enter", "n", "enter", "1", "y", "left", "ctrl+z")
        assert "Row c" in screen.text and "odd: unsure" in screen.text
    saved = read_labelled(answers).labels
    np.testing.assert_array_equal(np.nan_to_num(saved, nan=9), [[9, 9, 1], [9, 9, 0], [1, 9, 9]])
    assert Path("new.csv").read_text() == NEW
    assert Path("new-answers.csv").read_text() == "someone else's"


def test_with_one_file_an_answer_goes_to_its_own_row_in_a_copy_of_the_whole():
    train, new = read_labelled("train.csv").split(seed=0)
    with showing(rows_of(train, Answers(new, new.labels))) as screen:
        assert "Row 5" in screen.text and "from the file" in screen.line_with("big")
        screen.press("y")
    lines = Path("train-answers.csv").read_text().splitlines()
    assert lines == TRAIN.replace(",\n", ",1\n", 1).splitlines()


def test_a_label_that_the_file_holds_is_hidden_until_it_is_answered():
    Path("new.csv").write_text("size,colour,label:big,label:odd\n3.5,red,0,TRUE\n")
    with showing(new_rows(), size=(140, 40)) as screen:
        assert "odd: unsure" in screen.text
        assert not any(word in screen.text for word in ("TRUE", "label:", "says"))
        screen.press("n")
        assert "the file says yes" in screen.line_with("odd")
        screen.press("home")
        assert "The file says no" in screen.line_with("big: yes")


def test_an_answer_that_cannot_be_saved_ends_the_app():
    with pytest.raises(SaveError), showing(new_rows(Path("gone/answers.csv"))) as screen:
        screen.press("y", settle=False)
        screen.wait_until(lambda: not screen.app.is_running)


def test_enter_says_when_no_label_is_unsure():
    Path("new.csv").write_text("size,colour\n3.5,red\n1,red\n")
    with showing(new_rows()) as screen:
        screen.press(*"----", "y", "enter", "n", "enter")
        screen.wait_for("No label is unsure")
        assert "2 of 2" in screen.text
