import math
import re
import threading

import pytest
from textual import events

from race_tui.race.moves import Skip
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.support.errors import InputError, SaveError
from race_tui.table.cells import Interval
from race_tui.ui.race import live, presses
from race_tui.ui.race.choices import keys_for
from tests.making import linear, options, pool_of, table_of
from tests.ui.races import labels_problem, numbers_problem, racing, saved_moves


@pytest.fixture
def path(tmp_path):
    return tmp_path / "race.jsonl"


@pytest.fixture
def unhurried(monkeypatch):
    """Tests press keys faster than people do."""
    monkeypatch.setattr(presses, "SECONDS_TO_FIRST_REPEAT", 0)
    monkeypatch.setattr(presses, "SECONDS_BETWEEN_REPEATS", 0)


def asked_row(screen):
    return re.search(r"Row (\d): what is", screen.text)[1]


def burst(screen, *keys):
    """Keys that arrive in one read, as over a slow link."""
    for key in keys:
        screen.app.post_message(events.Key(key, key if len(key) == 1 else None))
    screen.run(screen.pilot.pause(0.02))


def timed(screen, key, *times):
    """One key, as the terminal reported it at these times."""

    async def send():
        for time in times:
            event = events.Key(key, key)
            event.time = time
            await screen.app.on_event(event)

    screen.run(send())
    screen.settle()


def held_engine(screen):
    release = threading.Event()
    screen.app.engine.submit(screen.app, lambda: release.wait(30) and None)
    return release


def test_numbers_are_typed_refused_corrected_and_undone(path, unhurried):
    with racing(numbers_problem(notes=("Label: [label]",)), path, costs={"x1": 2.5}) as screen:
        assert "Label: [label]" in screen.text
        screen.press("enter", "down")
        row = asked_row(screen)
        assert re.search(rf"▸{row} +x1", screen.text)
        screen.type("-1.5")
        screen.press("enter")
        assert f"✓ Saved row {row}, x1 = -1.5" in screen.text
        assert "spent 2.5" in screen.text

        screen.press("9", "enter", "enter")
        assert "Not saved: 9 is outside" in screen.text
        assert len(saved_moves(path)) == 1
        row = asked_row(screen)
        screen.press("!")
        assert saved_moves(path)[-1].is_correction

        screen.press("u")
        assert "Took back" in screen.text
        assert asked_row(screen) == row
        burst(screen, *"3-4", "enter")
        screen.settle()
    assert [move.after for move in saved_moves(path)] == [Interval(-1.5, -1.5), Interval(3, 4)]
    assert {entry.by for entry in Session.open(path).entries} == {"keyboard"}


def test_a_race_stalls_requeues_passes_its_budget_and_is_proven(path, unhurried):
    with racing(numbers_problem(), path, budget=1) as screen:
        screen.press("u")
        assert "There is nothing to undo" in screen.text
        screen.press("space")
        assert "You are the oracle" in screen.text
        screen.app.clear_notifications()
        screen.press(*"ssss")
        assert "only skipped" in screen.text
        screen.press("r", "enter", "1", "enter")
        assert "The budget is spent" in screen.text
        assert "50% of the way to regret 0" in screen.text
        screen.press("g", "enter", "2", "enter")
        assert "m1 is proven best after 2" in screen.text
        assert "2 open cells were never needed" in screen.text
        screen.press("s")
        assert "The race has ended" in screen.text
    assert screen.app.last_session().snapshot().winner == "m1"
    Session.open(path, write=True).close()


def test_a_failed_save_is_shown_and_the_text_stays(path):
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


@pytest.mark.parametrize("key", ["1", "s"])
def test_a_held_key_answers_one_question(path, key):
    with racing(labels_problem(["cat", "dog"]), path) as screen:
        row = asked_row(screen)
        timed(screen, key, 0)
        timed(screen, key, 0.5, 0.53, 0.56)
        assert "counts once" in screen.text
        screen.run(screen.pilot.pause(2 * presses.SECONDS_BETWEEN_REPEATS))
    (move,) = saved_moves(path)
    assert (move.row, isinstance(move, Skip)) == (row, key == "s")


def test_a_quick_second_press_answers_the_next_question(path):
    with racing(labels_problem(["cat", "dog"]), path) as screen:
        timed(screen, "1", 0)
        timed(screen, "1", 0.3)
        screen.wait_for("step 2")
    assert [move.after.names for move in saved_moves(path)] == [{"cat"}] * 2


def test_blanks_bring_advice_and_an_odd_number_a_doubt(path):
    table = table_of([[(1, 1)], [(5, 5)], *[[(-math.inf, math.inf)]] * 6], [1] * 8)
    problem = Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]), notes=("A note",))
    with racing(problem, path) as screen:
        assert "--limits x1=LOW:HIGH" in screen.text
        screen.press("enter", "6", "enter")
        assert "slip" not in screen.text
        burst(screen, *"-44", "enter")
        screen.wait_for("slip")


def test_a_cell_asked_again_says_why_and_so_does_a_useless_one(path):
    # The last two rows cost each model one error, whatever they hold.
    table = table_of([[(-5, 5)], [(-9, -8)], [(8, 9)]], [1, 1, 1])
    problem = Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]))
    with racing(problem, path) as screen:
        assert "Answered in part" not in screen.text
        burst(screen, *"<4", "enter")
        screen.wait_for("Answered in part")
        assert "No question left" not in screen.text
        screen.press("s")
        assert "No question left can bring a proof" in screen.text


def test_no_key_answers_a_question_that_is_not_yet_shown(path):
    with racing(labels_problem(["cat", "dog"]), path) as screen:
        second = screen.app.screen.frame.snapshot.ranking[1].row
        release = held_engine(screen)
        burst(screen, "down", "1", "2")
        release.set()
        screen.settle()
    assert [(move.row, *move.after.names) for move in saved_moves(path)] == [(second, "cat")]


@pytest.mark.parametrize(("text", "error"), [("2", None), ("9", InputError), ("2", SaveError)])
def test_quitting_saves_an_entered_answer_or_says_that_it_did_not(path, text, error):
    with racing(numbers_problem(), path) as screen:
        if error is SaveError:
            path.unlink()
        release = held_engine(screen)
        burst(screen, text, "enter")
        closing = screen.app.engine.close
        screen.app.engine.close = lambda: (threading.Timer(0.05, release.set).start(), closing())
        screen.press("q", settle=False)
    if error is None:
        assert screen.app.last_session().race.step == len(saved_moves(path)) == 1
    else:
        with pytest.raises(error, match=f"your last answer, '{text}', does not count"):
            screen.app.last_session()


def test_many_classes_have_keys_and_partial_answers(path):
    text = "[b]start\x1b[31m " + "word " * 100 + "finish"
    with racing(labels_problem([f"kind {at}" for at in range(1, 13)], text), path) as screen:
        assert "[note]: [b]start�[31m word" in screen.text
        assert "[c] kind 12" in screen.text
        screen.press("v")
        assert "finish" in screen.text
        screen.press("c", "escape")
        assert "Models" in screen.text
        screen.press("enter")
        screen.type("1|a")
        screen.press("enter")
    names = [move.after.names for move in saved_moves(path)]
    assert names == [{"kind 12"}, {"kind 1", "kind 10"}]


def test_a_digit_types_a_class_that_is_a_longer_number(path):
    with racing(labels_problem(["1", "2", "10"]), path) as screen:
        screen.press("1", "0", "enter")
    assert saved_moves(path)[0].after.names == {"10"}


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["dog", "cat"], {"1": "cat", "2": "dog"}),
        (["2", "0", "4"], {"0": "0", "2": "2", "4": "4"}),
        (["-1", "1"], {"a": "-1", "1": "1"}),
        (["3", "other"], {"3": "3", "a": "other"}),
        (["y", "n", "s"], {"y": "y", "n": "n", "1": "s"}),
        (["10", "A"], {"A": "A", "b": "10"}),
    ],
)
def test_no_key_looks_like_another_class(names, keys):
    assert keys_for(options("label", names, [[True] * len(names)])) == keys


def test_no_class_takes_the_key_of_a_command():
    keys = keys_for(options("label", [f"c{at}" for at in range(99)], [[True] * 99]))
    commands = {binding.key for binding in live.LiveScreen.BINDINGS} | set("jkqt")
    assert len(keys) > 40
    assert not commands & keys.keys()
