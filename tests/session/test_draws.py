"""Draws in the log: short, judged alike by every release, and refused if they cannot be right."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from race_tui import InputError, Problem, Session, Settings
from race_tui.race.confidence.draws import Draw
from race_tui.session.history import Replay, history
from tests.race.label_races import easy, evidence, label_problem, rare

PATH = Path("s.jsonl")
EXAMPLES = Path(__file__).parents[2] / "sessions"


def drawing(problem, draws, **settings):
    table, truth, pool = problem
    settings = Settings(confidence=0.99, **settings)
    session = Session.create(Problem(table, pool, truth=truth), settings, PATH)
    while len(session.record.draws.made) < draws:
        session.ask_truth()
    return session


def test_a_log_takes_under_a_kilobyte_an_answer_with_50_models():
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=1500)
    is_right = rng.random((1500, 50)) < np.append(np.linspace(0.5, 0.7, 49), 0.85)
    guesses = np.where(is_right, labels[:, None], rng.integers(4, size=(1500, 50)))
    table, truth, pool = label_problem(guesses, labels)
    pool = replace(pool, names=tuple(f"a-long-name-of-a-model-{at}" for at in range(50)))
    with drawing((table, truth, pool), 20, within="1%") as session:
        asked = session.snapshot().ranking[0]
        session.ask_truth()
    _, events = PATH.read_bytes().split(b"\n", 1)
    assert len(session.record.draws.made[0].on) == 49 and len(events) < 1024 * session.step
    assert history(Session.open(PATH))[-1].asked.separates == asked.separates != ()


@pytest.mark.parametrize(
    ("name", "step", "draws", "share"),
    [
        ("confident-halfway", 52, 25, 0),
        ("confident", 70, 43, 0.373328),
        ("confident", 74, 47, 0.627974),
    ],
)
def test_draws_of_version_2_are_judged_as_their_release_did(name, step, draws, share):
    race = Replay(Session.open(EXAMPLES / f"example-{name}.jsonl")).race_at(step)
    assert evidence(race) == (draws, pytest.approx(share, abs=1e-6))


def test_a_race_by_f1_against_a_model_comes_back_with_the_same_bets():
    goal = {"metric": "f1", "positive": "b", "against": "m1", "within": "3%"}
    with drawing(rare(rows=3000), 10, **goal) as session:
        live = session.settings, evidence(session.race)
    again = Session.open(PATH)
    assert (again.settings, evidence(again.race)) == live
    for saved, made in zip(again.record.draws.made, session.record.draws.made, strict=True):
        np.testing.assert_equal(vars(saved), vars(made))


@pytest.mark.parametrize(
    ("field", "value"),
    [("on", 5), ("on", -1), ("rate", -1), ("base", 0), ("term", np.nan), ("chance", 1.5)],
)
def test_an_impossible_draw_is_refused(field, value):
    table, truth, pool = easy(rows=30)
    bets = {"on": [1], "rate": [0.1], "base": [0.9], "term": [-1], "chance": 0.5}
    bets[field] = value if field == "chance" else [value]
    with Session.create(Problem(table, pool, truth=truth), Settings(), PATH) as session:
        session.make(Draw(row=0, step=0, round=0, leader=0, gap=1, forecast=9, **bets))
    with pytest.raises(InputError, match=r"line 2.*a draw"):
        Session.open(PATH)
