import re
import subprocess
import sys

import pytest

from race_tui.session.demo import demo_problem
from race_tui.session.history import history
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.ui.app import RaceApp
from race_tui.ui.navigation import StartRace
from tests.ui.driving import driving
from tests.ui.races import browsing, played, racing, replaying, showing, simulated_problem


def test_a_simulated_race_plays_to_its_finish_by_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    expected = played(tmp_path / "plain.jsonl").snapshot()
    with racing(simulated_problem(), tmp_path / "race.jsonl", (140, 40)) as screen:
        screen.press("plus", "plus", "plus")
        screen.wait_for(f"{expected.winner} is proven best after {expected.step}")
        out = next(runner for runner in expected.runners if runner.dominated_by)
        assert " out " in screen.line_with(f"✗ {out.name}")
        screen.click(f"✗ {out.name}")
        assert f"Out since step {out.eliminated_at}: {out.dominated_by} is" in screen.text
        screen.press("escape", "question_mark")
        terms = re.findall(r"│ (\S.*?)  ", screen.text)
        assert terms[:6] == ["Bar", "Leader ★", "Undominated", "E and J", "Confident", "Proven"]
        assert "Write a report" in screen.text and "Play or pause" not in screen.text
    assert screen.app.last_session().race.moves == expected.moves


def test_the_demo_holds_still_for_each_caption(path):
    start = StartRace(lambda _: Session.create(demo_problem(), path=path), is_demo=True)
    with showing(start) as screen:
        screen.run(screen.pilot.pause(0.5))
        assert "1 of 3: a bar" in screen.text and "step 0" in screen.lines[0]
        screen.press("right")
        question = screen.app.screen.frame.first_questions[0]
        assert "2 of 3: a question" in screen.text and "▶" in screen.lines[0]
        caption = " ".join(line[42:78].strip() for line in screen.lines)
        assert f"J is {len(question.separates)}," in caption
        screen.press(*["plus"] * 4, "right")
        screen.wait_for("3 of 3: a model goes out")
        assert any(line.startswith("│ ✗ ") for line in screen.lines)


def test_a_simulation_pauses_and_asks_the_highlighted_question(tmp_path, unhurried):
    path = tmp_path / "race.jsonl"
    with racing(simulated_problem(), path) as screen:
        screen.press("space", "minus")
        assert "paused (2/s)" in screen.text and "Why row" in screen.text
        board = screen.app.screen
        step, second = board.frame.snapshot.step, board.frame.snapshot.ranking[1]
        screen.press("down", "right")
        assert f"step {step + 1} " in screen.lines[0]
        move = board.frame.snapshot.moves[-1]
        assert (move.row, move.column) == (second.row, second.column)


def test_replay_moves_about_and_branches_without_touching_the_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sessions").mkdir()
    path = tmp_path / "race.jsonl"
    steps = history(played(path))
    before, last = path.read_bytes(), len(steps)
    out = next(step for step in steps if step.eliminated)
    with replaying(path) as screen:
        screen.press("e")
        assert f"step {out.number} of {last}" in screen.text
        assert f"Why row {out.answer.row}, {out.answer.column}" in screen.text
        assert "✗" in screen.lines[2][40:] + screen.lines[3][40:]
        assert "█" in screen.lines[-3]
        for keys, step in ((["end"], last), (["left"], last - 1), (["home"], 0)):
            screen.press(*keys)
            assert f"step {step} " in screen.lines[0]
        screen.press("g", "2", "enter")
        screen.burst(*"g99", "enter")
        screen.wait_for(f"The steps go from 0 to {last}")
        screen.press("escape")
        assert "step 2 " in screen.lines[0]
        screen.press("plus", "plus", "plus", "space")
        screen.wait_for("is proven best")
        screen.press("g", "3", "enter", "b", "enter")
        screen.wait_for("what is")
    branch = screen.app.last_session()
    assert (branch.oracle, branch.race.step) == ("keyboard", 3)
    assert path.read_bytes() == before


def test_the_browser_reports_compares_resumes_and_survives_bad_files(tmp_path):
    played(tmp_path / "first.jsonl")
    played(tmp_path / "second.jsonl", "random")
    (tmp_path / "torn.jsonl").write_text("[not a session")
    with browsing(tmp_path) as screen:
        assert all(word in screen.line_with("second") for word in ("made-up", "random", "proven"))
        screen.press("enter", "enter")
        screen.wait_for("Models, by")
        screen.press("escape", "enter", *"comp", "enter", "enter")
        screen.wait_for("○ first (racing)")
        assert "Lowest regret" in screen.text
        screen.press("end")
        screen.wait_for("Undominated: models")
        screen.press("escape", "down")
        with Session.open(tmp_path / "first.jsonl", write=True):
            screen.press("enter", *"resu", "enter")
            screen.wait_for("open in another")
        screen.press("enter", *"resu", "enter")
        screen.wait_for("Write a report")
        screen.press("escape", "down", "enter", *"repl", "enter")
        assert "damaged" in screen.line_with("torn")
        assert "line 1" in screen.text
        Session.open(tmp_path / "first.jsonl", write=True).close()
    assert screen.app.last_session().path.name == "first.jsonl"


def test_a_race_that_cannot_start_ends_the_app_with_its_error():
    def start(progress):
        raise InputError("no such table")

    with pytest.raises(InputError, match="no such table"):  # noqa: SIM117
        with driving(RaceApp(StartRace(start)), settle=False) as screen:
            screen.wait_until(lambda: screen.app.failure is not None)


def test_a_race_waits_behind_the_size_notice(tmp_path):
    with racing(simulated_problem(), tmp_path / "race.jsonl", (30, 10)) as screen:
        assert "too small" in screen.text
        screen.resize(60, 18)
        screen.wait_for("Models")


def test_the_first_frame_needs_no_engine():
    code = "import sys, race_tui.ui.app; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
