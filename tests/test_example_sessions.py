"""The tracked sessions were saved in format version 1. Every release opens them whole."""

import json
import shutil
from pathlib import Path

import pytest

from race_tui import Session
from race_tui.session.replay import Replay

FOLDER = Path(__file__).parents[1] / "sessions"
OUTCOMES = {
    "example-features": ("proven", 28, "m3", 6),
    "example-trees": ("proven", 57, "m10", 2),
    "example-unfinished": ("running", 39, None, 12),
}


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
