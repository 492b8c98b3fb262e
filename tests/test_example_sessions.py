"""The tracked sessions were saved by earlier releases. Every release opens them whole."""

import json
import shutil
from pathlib import Path

import pytest

from race_tui import Session
from race_tui.session.history import Replay

FOLDER = Path(__file__).parents[1] / "sessions"
VERSION_1 = {
    "example-features": ("proven", 28, "m3", 6),
    "example-trees": ("proven", 57, "m10", 2),
    "example-unfinished": ("running", 39, None, 12),
}
VERSION_2 = {
    "example-learners": ("proven", 19, "discriminant", 2),
    "example-ensembles": ("proven", 21, "m3", 3),
    "example-penalties": ("budget", 30, None, 8),
    "example-confident": ("confident", 75, "logistic", 5),
    "example-confident-halfway": ("running", 52, None, 5),
}
OUTCOMES = VERSION_1 | VERSION_2


def test_no_example_is_left_out():
    assert {path.stem for path in FOLDER.glob("example-*.jsonl")} == set(OUTCOMES)


@pytest.mark.parametrize("name", OUTCOMES)
def test_it_replays_to_its_recorded_outcomes(name):
    path = FOLDER / f"{name}.jsonl"
    session = Session.open(path)
    end = session.snapshot()
    assert (end.status, end.step, end.winner, len(end.undominated)) == OUTCOMES[name]
    assert not session.notices

    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    recorded = {line["outcome"]["step"]: line["outcome"]["undominated"] for line in lines}
    replay = Replay(session)
    for step in range(end.step + 1):
        assert len(replay.at(step).undominated) == recorded[step]


def test_an_unfinished_one_can_be_continued():
    path = shutil.copy(FOLDER / "example-unfinished.jsonl", "copy.jsonl")
    with Session.open(path, write=True) as session:
        session.requeue()
        session.undo()
    assert Session.open(path).race.step == OUTCOMES["example-unfinished"][1] - 1


def test_a_confident_race_goes_on_from_its_saved_draws():
    path = Path(shutil.copy(FOLDER / "example-confident-halfway.jsonl", "copy.jsonl"))
    saved = path.read_bytes()
    last_draw = json.loads(saved.splitlines()[-1])
    with Session.open(path, write=True) as session:
        assert session.snapshot().ranking[0].row == last_draw["row"]
        while session.race.status == "running":
            session.ask_truth()
    end = Session.open(path).snapshot()
    assert (end.status, end.winner) == ("confident", "logistic")
    assert path.read_bytes().startswith(saved)


def test_penalties_prices_and_stated_limits_are_kept():
    end = Session.open(FOLDER / "example-penalties.jsonl").snapshot()
    assert list(end.loss.stated()) == [("malignant", None, 2.5)]
    assert list(end.settings.costs.values()) == [3]
    assert (end.settings.budget, end.settings.within) == (30, "1%")
    assert [limit.partition("=")[2] for limit in end.scope.limits] == ["0:40"]


def test_saved_learners_hand_back_a_model():
    session = Session.open(FOLDER / "example-learners.jsonl")
    assert list(session.estimator().predict([[5.1, 3.5, 1.4, 0.2]])) == ["setosa"]


def test_they_keep_the_tight_bounds_that_they_were_raced_with():
    assert Session.open(FOLDER / "example-ensembles.jsonl").problem.pool.layout.is_thorough
