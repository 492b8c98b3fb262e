"""What the screen says about the estimate, a question, a model, and the ways to end sooner."""

import math
import re
import threading

import numpy as np
import pytest

from race_tui.race.knowledge import Knowledge
from race_tui.race.moves import Limits
from race_tui.race.verdict import words
from race_tui.race.verdict.status import Status
from race_tui.session.history import Replay, history
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.table.cells import Interval
from race_tui.table.table import NumberColumn
from race_tui.ui.race.panels.why import Reasons, Subject
from race_tui.ui.race.screens.replay import replay_frame
from race_tui.ui.race.values import SeenValues
from tests.making import linear, pool_of, table_of
from tests.ui.races import played, predictions_problem, racing, replaying, saved_moves


def test_a_question_is_explained_on_request_with_values_that_its_column_holds(path, unhurried):
    rows = [[(level, level)] for level in (1, 2, 3)] * 5 + [[(-math.inf, math.inf)]] * 36
    table = table_of(rows, [0, 1, 1] * 17)
    problem = Problem(table, pool_of(table, [linear(-1.5, 1), linear(-2.5, 1), linear(-3.5, 1)]))
    with racing(problem, path, strategy="regret") as screen:
        assert "other rows have 1, 2 or 3" in screen.text and "Why" not in screen.text
        question = Session.open(path).snapshot().ranking[0]
        screen.press("ctrl+x")
        screen.wait_for("E 1  It may narrow the bar of m1.")
        assert f"It may help m1 against {' and '.join(question.separates)}" in screen.text
        offered = re.findall(r"If (.*?) \(", screen.text)
        assert offered and set(offered) <= {"1", "2", "3", "1 or 2", "2 or 3"}
        assert 98 <= sum(map(int, re.findall(r"\((\d+)%\)", screen.text))) <= 102
        # The row's class is a or b. At 2, only m1 says b.
        is_b = table.label.cell(question.row_number).names == {"b"}
        assert ("favours m1" if is_b else "favours m2") in screen.line_with("If 2 ")
        screen.press("escape")
        assert "what is x1?" in screen.text


@pytest.mark.parametrize(
    ("values", "stretch", "text"),
    [
        ([1, 2, 4] * 5, (1.5, math.inf), "2 or 4"),
        ([1, 2, 4] * 5, (2.1, 3.9), ""),
        (list(range(10)) * 5, (2.1, 5.9), "3–5"),
        ([1, 2, 4], (2.1, 3.9), "2.1–3.9"),
    ],
)
def test_a_stretch_is_told_by_the_values_that_its_column_holds(values, stretch, text):
    ends = np.array(values, dtype=float)
    assert SeenValues(NumberColumn("x", ends, ends)).within(Interval(*stretch)) == text


def test_votes_are_shown_without_their_models_and_can_be_hidden(path, unhurried):
    with racing(predictions_problem(classes=12), path, (140, 40), strategy="regret") as screen:
        race = Session.open(path)
        question = race.snapshot().ranking[0]
        likeliest = race.explain(question.row, question.column)[0]
        (name,) = likeliest.cell.names
        screen.wait_for("% · ")
        first = screen.lines[screen.lines.index(screen.line_with("type to search")) + 1]
        assert re.search(rf"{name} .*% · {likeliest.votes} model", first)
        screen.press("ctrl+x")
        screen.wait_for("favours")
        assert "vendor" not in screen.text[screen.text.index("If kind") :]
        screen.press("escape", "ctrl+p")
        screen.type("hide")
        screen.wait_for("Hide or show")
        screen.press("enter")
        screen.wait_until(lambda: "type to search" in screen.text and "% · " not in screen.text)
        first = screen.lines[screen.lines.index(screen.line_with("type to search")) + 1]
        assert "kind 1 " in first


@pytest.mark.parametrize("size", [(60, 18), (80, 24), (140, 40)])
def test_bars_fit_their_axis_beside_the_baseline_and_tied_chances_add_up(path, unhurried, size):
    # The first three models are the same.
    table = table_of(
        [[(1, 1)]] * 30 + [[(-1, -1)]] * 15 + [[(-5, 5)]] * 5, [1] * 30 + [0] * 18 + [1] * 2
    )
    models = [*[linear(0, 1)] * 3, linear(-0.5, 1), linear(0.5, 1)]
    with racing(Problem(table, pool_of(table, models)), path, size) as screen:
        left = [line[: size[0] // 2] for line in screen.lines]
        bars = [line for line in left if re.match(r"│ . m\d", line)]
        assert len(bars) == 5 and not any("◂" in bar or "▸" in bar for bar in bars)
        assert "always b: 64%" in screen.text
        assert all(text in screen.text for text in ("Undominated: 5 of 5", "E   J"))
        chances = [int(re.search(r"(\d+)% │", bar)[1]) for bar in bars]
        assert 80 < sum(chances) <= 100
        ending = " ".join(words.sentences(screen.app.screen.frame.verdict))
        assert f"with ties shared, is {chances[0]}%" in ending


def test_the_star_is_the_verdicts_and_a_published_strategys_model_is_marked(path):
    replay = Replay(played(path))
    steps = (replay.at(step) for step in range(len(replay.steps)))
    snapshot = next(each for each in steps if each.ranking.leader != each.choice)
    with replaying(path, snapshot.step) as screen:
        assert f"★ {snapshot.verdict.leader} " in screen.text
        assert f"◇ {snapshot.pool.names[snapshot.standing.minimin]} " in screen.text


def test_e_and_j_are_explained_for_the_model_that_they_are_about(path):
    replay = Replay(played(path))
    step = next(
        n for n in range(len(replay.steps)) if replay.at(n).ranking.leader != replay.at(n).choice
    )
    snapshot, question = replay.at(step), replay.at(step).ranking[0]
    subject = Subject(replay_frame(replay, step), question.row, question.column)
    reasons = Reasons(
        subject, snapshot, question, replay.race_at(step).explain(question.row, question.column)
    )
    assert f"the bar of {snapshot.pool.names[snapshot.standing.minimin]}." in "".join(
        span.text for span in reasons.lines(200)[0]
    )


def test_the_ending_offers_a_measurement(path, unhurried):
    with racing(predictions_problem(600), path, budget=2, strategy="regret") as screen:
        screen.press("1", "2")
        screen.click("Measure its score")
        screen.type("3%")
        screen.press("enter")
        screen.type("100")
        screen.press("enter")
        assert "step 2 of 102" in screen.text and "what is label?" in screen.text
    assert Session.open(path).settings.measure == 0.03


def test_models_with_long_names_are_told_apart(path, unhurried):
    with racing(predictions_problem(), path, penalties={"kind 1": 2.5}) as screen:
        assert "missing kind 1 costs 2.5" in screen.text
        screen.press("enter")
        assert "Models: cost per row" in screen.text and "%" not in screen.lines[2]
        assert len({line[4:17] for line in screen.lines[3:7]}) == 4


def test_a_model_shows_its_range_and_how_far_it_may_be_from_the_best(path, unhurried):
    # m1 is right where x1 is positive, and m2 where it is negative.
    table = table_of([[(1, 1)], [(2, 2)], [(-1, -1)], *[[(-5, 5)]] * 4], [1] * 7)
    problem = Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]))
    with racing(problem, path, (140, 40)) as screen:
        screen.press("tab", "tab")
        assert "Certain: 28.6" in screen.text and "It predicts" in screen.text
        screen.press("down")
        screen.wait_for("At most 5 errors from the best")


def test_limits_are_offered_edited_adopted_and_undone(path, unhurried):
    blank = (-math.inf, math.inf)
    table = table_of([[(1, 1)], [(5, 5)], *[[blank]] * 6], [1] * 8)
    problem = Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]))
    with racing(problem, path) as screen:
        screen.press("ctrl+l", "enter")
        assert "x1: 1–5, for 6 cells" in screen.text and not saved_moves(path)
        screen.press("down", "enter")
        assert saved_moves(path) == (Limits({"x1": Interval(1, 5)}),)
        screen.press("ctrl+z")
        screen.wait_for("Took back the limits")
        for text in ("2 to 9", ">=0.5"):
            assert not saved_moves(path)
            screen.press("ctrl+l", "x", "enter", "ctrl+u")
            screen.type(text)
            screen.press("enter")
        assert "m1 is proven best" in screen.text
    assert saved_moves(path) == (Limits({"x1": Interval(0.5, math.inf)}),)


def test_confidence_is_switched_on_and_ends_the_race_with_a_report(tmp_path, unhurried):
    problem, report = predictions_problem(rows=1500, truth=True), tmp_path / "report.md"
    with racing(problem, tmp_path / "race.jsonl", strategy="regret") as screen:
        screen.press("space", "ctrl+g")
        screen.wait_until(lambda: "about " in screen.line_with("a proof that"))
        screen.press("down", "enter")
        session = screen.app.screen.writer.session
        while not session.snapshot().is_drawn:
            session.ask_truth()
        screen.press("right")
        assert "Questions, drawn at random" in screen.text
        while session.status.is_asking:
            session.ask_truth()
        screen.press("right")
        assert session.status is Status.CONFIDENT and session.settings.within == "2%"
        assert "Winner" in screen.text
        screen.click("Write a report")
        screen.press("ctrl+u")
        screen.burst(*"report.txt", "enter")
        screen.wait_for(".html")
        screen.press("ctrl+u")
        screen.burst(*str(report), "enter")
        screen.wait_for("Wrote")
        screen.app.clear_notifications()
        screen.press("ctrl+g")
        screen.type("a proof")
        screen.press("enter")
        assert "Questions, best first" in screen.text
        assert (session.settings.confidence, session.settings.within) == (None, 0)
    assert "95% confidence" in report.read_text()


def test_the_pace_and_the_time_left_are_shown(path, unhurried):
    with racing(predictions_problem(), path, budget=304) as screen:
        screen.press(*"1111")
        assert "step 4 of 304" in screen.lines[0]
        assert re.search(r"\d+ to \d+ answers left, \d+ min", screen.text)


def test_a_replay_explains_the_question_that_was_asked(path):
    session = played(path)
    step, following = history(session)[1:3]
    with replaying(path, 2, (140, 40)) as screen:
        screen.wait_for(f"J {len(step.asked.separates)} ")
        assert f"Why row {step.answer.row}, {step.answer.column}?" in screen.text
        assert f"Answer: row {step.answer.row}, {step.answer.column} = " in screen.text
        assert f"{step.answer.column} ?" in screen.text
        screen.press("up")
        assert f"Why row {following.answer.row}, {following.answer.column}?" in screen.text


def test_an_answer_does_not_wait_for_an_explanation(path, unhurried, monkeypatch):
    tried, release, standing_if = [], threading.Event(), Knowledge.standing_if

    def slowly(knowledge, *cell):
        tried.append(len(saved_moves(path)))
        release.wait(30)
        return standing_if(knowledge, *cell)

    with racing(predictions_problem(), path) as screen:
        monkeypatch.setattr(Knowledge, "standing_if", slowly)
        screen.burst("tab", "down")
        screen.wait_until(lambda: tried)
        screen.burst("1")
        release.set()
        screen.settle()
    assert (tried.count(0), tried.count(1)) == (1, 3)
