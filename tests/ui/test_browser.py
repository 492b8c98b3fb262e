import shutil
from pathlib import Path

import pytest

from race_tui.race import race
from race_tui.race.settings import Settings
from race_tui.session.session import Session
from race_tui.session.storage.paths import folders, saved_sessions
from race_tui.support.charts import Chart, Curve, chart_text
from tests.cli.running import state
from tests.ui.races import browsing, played, simulated_problem

EXAMPLES = Path(__file__).parents[2] / "sessions"


@pytest.fixture
def won(tmp_path):
    """Beside it lies a newer session with no answer."""
    session = played(tmp_path / "won.jsonl")
    Session.create(simulated_problem(), Settings("random"), tmp_path / "[fresh].jsonl").close()
    return session.snapshot()


def test_it_previews_without_bounds_and_filters(tmp_path, won, monkeypatch):
    monkeypatch.delattr(race, "Engine")
    with browsing(tmp_path) as screen:
        assert screen.text.index("▹[fresh] ") < screen.text.index(" won ")
        assert f"★ {won.winner}" in screen.line_with("proven")
        screen.type("made PROVEN")
        screen.wait_for(f"{won.winner} is proven best after {won.step} questions")
        assert "[fresh]" not in screen.text
        screen.type(" nothing")
        screen.press("enter")
        assert "Nothing matches" in screen.text and "won.jsonl" not in screen.text


def test_a_finished_session_is_reopened_to_write_its_report(tmp_path, won):
    with browsing(tmp_path) as screen:
        screen.press("down", "enter", *"save", "enter")
        screen.wait_for("Write a report")
        screen.click("Write a report")
        screen.press("enter")
        screen.wait_for("Wrote")
    assert f"{won.winner} is proven best" in Path("won.html").read_text(encoding="utf-8")


def test_it_names_the_folder_of_the_highlighted_session():
    Path("sessions").mkdir()
    for folder in folders():
        folder.mkdir(parents=True, exist_ok=True)
        Session.create(simulated_problem(), Settings("random"), folder / "same.jsonl").close()
    with browsing() as screen:
        for folder in reversed(folders()):
            assert str(folder.resolve())[-40:] in screen.lines[0]
            screen.press("down")


def test_a_chart_shows_a_regret_of_0_only_at_the_proof():
    curves = [Curve("a", [0, 5, 30, 31], [90, 1, 1, 0]), Curve("b", [0, 80], [90, 2])]
    lines = chart_text(Chart("Regret", "questions", "errors", curves, (0, 90))).splitlines()
    *_, lowest = (line for line in lines if "┤" in line)
    assert lowest.split() == ["0", "┤", "●"]


def test_the_winner_of_an_earlier_releases_session_is_worked_out(tmp_path):
    shutil.copy(EXAMPLES / "example-trees.jsonl", tmp_path)
    winner = state("inspect example-trees.jsonl")["winner"]
    with browsing(tmp_path) as screen:
        screen.wait_for(f"{winner} is proven best")
        assert f"★ {winner}" in screen.line_with("example-trees ")


def test_the_listing_names_winners_and_leaders(won):
    fresh, ended = state("inspect .")["sessions"]
    assert (ended["winner"], ended["leader"]) == (won.winner, won.winner)
    assert (fresh["winner"], fresh["leader"]) == (None, state("inspect [fresh].jsonl")["leader"])


def test_the_ends_of_a_log_are_those_of_the_whole(tmp_path, won):
    path = tmp_path / "won.jsonl"
    whole = path.read_bytes()
    for data in (whole, whole[:-1], whole[:-30], whole.replace(b"\n", b"\r\n")):
        path.write_bytes(data)
        (entry,) = (each for each in saved_sessions(tmp_path) if each.path == path)
        assert entry.outcome == Session.open(path, lazy=True).outcome
    path.write_bytes(whole.replace(b'"step":2,', b'"step":3,'))
    assert "line 3" in saved_sessions(tmp_path)[-1].fault
