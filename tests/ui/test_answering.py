import math
import re
import threading

import pytest

from race_tui.race.moves import Skip
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.support.errors import InputError, SaveError
from race_tui.table.cells import Interval
from tests.making import linear, pool_of, table_of
from tests.ui.races import labels_problem, numbers_problem, predictions_problem, racing, saved_moves


def asked_row(screen):
    return re.search(r"Row (\d): what is", screen.text)[1]


def held_engine(screen):
    release = threading.Event()
    screen.app.engine.submit(lambda: release.wait(30))
    return release


def test_numbers_are_typed_refused_corrected_and_undone(path, unhurried):
    with racing(numbers_problem(notes=("Label: [label]",)), path, costs={"x1": 2.5}) as screen:
        assert "Label: [label]" in screen.text
        screen.press("enter", "tab", "down", "enter")
        row = asked_row(screen)
        assert re.search(rf"▹{row} +x1", screen.text)
        screen.type("-1.5")
        screen.press("enter")
        assert f"last: row {row}, x1 = -1.5" in screen.text
        assert "costs 2.5" in screen.text

        screen.press("9", "enter", "enter")
        assert "Not saved: 9 is outside" in screen.text
        assert len(saved_moves(path)) == 1
        row = asked_row(screen)
        screen.press("!")
        assert saved_moves(path)[-1].is_correction

        screen.press("ctrl+z")
        screen.wait_for("Took back")
        assert asked_row(screen) == row
        screen.burst(*"3-4", "enter")
        screen.settle()
    assert [move.after for move in saved_moves(path)] == [Interval(-1.5, -1.5), Interval(3, 4)]
    assert {entry.by for entry in Session.open(path).logbook.entries} == {"keyboard"}


def test_a_race_stalls_requeues_passes_its_budget_and_is_proven(path, unhurried):
    with racing(numbers_problem(), path, budget=1) as screen:
        screen.press("ctrl+z")
        screen.wait_for("there is nothing to undo")
        screen.app.clear_notifications()
        screen.press(*["ctrl+s"] * 4)
        assert "Stalled" in screen.text
        screen.click("Go on asking")
        screen.press("1", "enter")
        assert "The budget is spent" in screen.text
        screen.click("Go on asking")
        screen.press("enter", "2", "enter")
        assert "m1 is proven best after 2" in screen.text
        assert "Go on asking" not in screen.text
    assert screen.app.last_session().snapshot().winner == "m1"
    Session.open(path, write=True).close()


def test_a_failed_save_is_shown_and_the_text_stays(path, unhurried):
    with racing(numbers_problem(), path) as screen:
        away = path.rename(path.with_name("away"))
        screen.press("2", "enter")
        assert "Not saved" in screen.text
        assert "> 2" in screen.text
        assert "step 0" in screen.text
        away.rename(path)
        screen.press("enter")
        assert "step 1" in screen.text
    assert len(saved_moves(path)) == 1


def test_a_number_far_from_its_column_is_confirmed_before_it_is_saved(path, unhurried):
    table = table_of([[(1, 1)], [(5, 5)], *[[(-math.inf, math.inf)]] * 6], [1] * 8)
    problem = Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]), notes=("A note",))
    with racing(problem, path) as screen:
        assert "A blank number may be of any size" in screen.text
        screen.press("enter", "6", "enter", "-", "4", "4", "enter", "enter")
        assert "-44 is far from" in screen.text and len(saved_moves(path)) == 1
        screen.press("!")
    assert [move.after.low for move in saved_moves(path)] == [6, -44]
    assert not saved_moves(path)[-1].is_correction


def test_a_column_is_never_asked_until_that_is_undone(path, unhurried):
    table = table_of([[(-5, 5), (-5, 5)]] * 4, [1] * 4)
    problem = Problem(table, pool_of(table, [linear(0, 1, 1), linear(0, -1, -1)]))
    with racing(problem, path) as screen:
        column = re.search(r"what is (x\d)", screen.text)[1]
        screen.press("ctrl+n")
        assert {(type(move), move.column) for move in saved_moves(path)} == {(Skip, column)}
        screen.wait_for("no longer asked")
        screen.app.clear_notifications()
        screen.wait_for("4 open, 4 skipped")
        assert f"what is {column}" not in screen.text
        screen.press("ctrl+s", "ctrl+z")
        assert len(saved_moves(path)) == 4
        screen.press("ctrl+z")
        screen.wait_for(f"{column} is asked again")
        assert not saved_moves(path)
        screen.press("ctrl+n", "ctrl+s", "ctrl+r")
        assert not saved_moves(path)


def test_a_narrow_footer_keeps_help_and_quit_and_cuts_no_key_short(path):
    with racing(numbers_problem(), path, (60, 18)) as screen:
        screen.wait_until(lambda: screen.lines[-1].rstrip().endswith("^s skip ^q quit F1 help"))
        screen.resize(80, 24)
        screen.wait_for("^p more")


def test_a_cell_asked_again_says_why_and_so_does_a_useless_one(path, unhurried):
    # The last two rows cost each model one error, whatever they hold.
    table = table_of([[(-5, 5)], [(-9, -8)], [(8, 9)]], [1, 1, 1])
    problem = Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]))
    with racing(problem, path) as screen:
        assert "Answered in part" not in screen.text
        screen.burst(*"<4", "enter")
        screen.wait_for("Answered in part")
        assert "The proof may need" not in screen.text
        screen.press("ctrl+s")
        assert "The proof may need" in screen.text


@pytest.mark.parametrize(("text", "error"), [("2", None), ("9", InputError), ("2", SaveError)])
def test_quitting_saves_an_entered_answer_or_says_that_it_did_not(path, unhurried, text, error):
    with racing(numbers_problem(), path) as screen:
        if error is SaveError:
            path.unlink()
        release = held_engine(screen)
        screen.burst(text, "enter")
        closing = screen.app.engine.close
        screen.app.engine.close = lambda: (threading.Timer(0.05, release.set).start(), closing())
        screen.press("ctrl+q", settle=False)
    if error is None:
        assert screen.app.last_session().race.step == len(saved_moves(path)) == 1
    else:
        with pytest.raises(error, match=f"your last answer, '{text}', does not count"):
            screen.app.last_session()


def test_a_long_text_gets_the_room_and_stays_text(path, unhurried):
    text = "[b]start\x1b[31m\n\tindented\n" + "word " * 130 + "finale"
    with racing(labels_problem([f"kind {at}" for at in range(1, 13)], text), path) as screen:
        right = [line[42:78].rstrip() for line in screen.lines]
        assert right[2:5] == ["[note]", "[b]start�[31m", "    indented"]
        assert sum("word word" in line for line in screen.lines) >= 5
        assert "finale" not in screen.text
        screen.press("pagedown", "pagedown")
        assert "finale" in screen.text
        screen.type("kind 12")
        screen.press("enter")
    assert saved_moves(path)[0].after.names == {"kind 12"}


def test_an_earlier_answer_is_found_and_corrected_and_later_ones_stay(path, unhurried):
    with racing(labels_problem(["cat", "dog", "elk"]), path) as screen:
        row = asked_row(screen)
        screen.press("3", "1", "2", "ctrl+f")
        assert "Correct one of 3 answers" in screen.text
        screen.type("elk")
        assert "dog" not in screen.text
        screen.press("enter")
        assert f"Row {row}: correct label" in screen.text
        assert "recorded now: elk" in screen.text
        screen.press("2")
        assert f"row {row}, label corrected to" in screen.text
        screen.press("ctrl+f", "enter", "escape")
        assert "what is label?" in screen.text
    moves = saved_moves(path)
    assert [min(move.after.names) for move in moves] == ["elk", "cat", "dog", "dog"]
    assert (moves[-1].row, moves[-1].is_correction) == (row, True)


def test_the_palette_runs_a_command_by_its_name(path, unhurried):
    with racing(labels_problem(["safe", "unsafe"]), path) as screen:
        screen.press("1", "ctrl+p")
        screen.type("undo")
        screen.wait_for("Undo: take back")
        screen.press("enter")
        screen.wait_for("Took back")
    assert not saved_moves(path)


def test_a_small_screen_keeps_the_questions_in_view_beside_many_classes(path, unhurried):
    with racing(predictions_problem(400, 12), path, confidence=0.95, within="2%") as screen:
        screen.press("enter")
        assert len(re.findall(r"│.r\d+ +label", screen.text)) >= 3
        assert "Undominated: 4 of 4" in screen.text and screen.text.count("●") == 4


def test_long_class_names_are_typed_by_their_words_and_told_apart_later(path, unhurried):
    ends = ("payment_failed", "payment_pending", "delivery_pending", "delivery_failed")
    names = [f"{start}_{end}" for start in ("prepaid_card", "loan", "gift") for end in ends]
    with racing(labels_problem(names), path) as screen:
        screen.type("gift p")
        assert screen.text.index("gift_payment_failed") < screen.text.index("gift_delivery_pending")
        screen.press("escape")
        for text in ("p c d p", "pre card del f"):
            screen.type(text)
            screen.press("enter")
        screen.press("ctrl+f")
        assert names[2] in screen.text and names[3] in screen.text


def test_a_long_verdict_keeps_its_offers_in_view_and_they_work(path, unhurried):
    limits = tuple(f"column_{at}=0:100" for at in range(30))
    (new := path.with_name("new.csv")).write_text("x1,ward\n3,east\n-3,west\n")
    with racing(numbers_problem(limits=limits), path, budget=1) as screen:
        screen.press("2", "enter")
        for offer, name in (("Save the model", "best.json"), ("Predict new rows", new.name)):
            screen.app.clear_notifications()
            screen.wait_for(offer)
            screen.click(offer)
            screen.press("ctrl+u")
            screen.paste(str(path.with_name(name)))
            screen.press("enter")
            screen.wait_for("Wrote")
    assert '"m1"' in path.with_name("best.json").read_text()
    predictions = path.with_name("new-predictions.csv").read_text(encoding="utf-8-sig")
    assert predictions.split() == ["x1,ward,prediction", "3,east,b", "-3,west,a"]


def test_finishing_early_shows_the_ending_and_changes_nothing(path, unhurried):
    with racing(numbers_problem(), path) as screen:
        screen.press("2", "enter", "ctrl+w")
        assert "If you stop now" in screen.text and "Write a report" in screen.text
        screen.press("3", "escape")
        assert "what is x1?" in screen.text and "> 3" not in screen.text
    assert len(Session.open(path).logbook.events) == 1


def test_among_many_classes_a_refusal_still_shows_its_way_out(path, unhurried):
    with racing(predictions_problem(classes=40), path) as screen:
        screen.type("bird")
        screen.press("enter")
        assert "adds it" in screen.text
        screen.type("n/a")
        screen.press("enter")
        assert "ctrl+s" in screen.text
