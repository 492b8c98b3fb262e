"""A jump in a replay and an explanation, against a step of the live race. None includes drawing.

An answer can wait behind one explanation at most, so that should cost no more than a few steps.
"""

import gc
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from race_tui import Blurring, Session, Settings
from race_tui.session.history import Replay
from race_tui.session.prepare import prepare
from race_tui.session.spec import RaceSpec
from race_tui.ui.race.screens.replay import replay_frame
from tests.benchmarks.result import Result
from tests.benchmarks.timing import seconds

STEPS = 1000
SAMPLES = 50


def measure() -> list[Result]:
    # Random questions on half the rows keep the race going for long enough.
    problem = prepare(RaceSpec("breast-cancer", oracle=Blurring(train_share=0.5)))
    with TemporaryDirectory() as folder:
        path, live, explanations = Path(folder, "long.jsonl"), [], []
        with Session.create(problem, Settings("random"), path) as session:
            for step in range(STEPS):
                assert session.race.status == "running"
                if step % (STEPS // SAMPLES) == 0:
                    question = session.snapshot().ranking[0]
                    explanations.append(
                        seconds(session.race.explain, question.row, question.column)
                    )
                live.append(seconds(session.ask_truth) + seconds(session.snapshot))
        recording = Replay(Session.open(path))
    steps = np.random.default_rng(0).permutation(STEPS + 1).tolist()
    first_visits = [seconds(replay_frame, recording, step) for step in steps[:SAMPLES]]
    for step in range(STEPS + 1):
        replay_frame(recording, step)
    gc.freeze()  # As for live steps; docs/figures.md gives the pause that this leaves out.
    jumps = [seconds(replay_frame, recording, step) for step in steps]
    step, distance = median(live), median(np.abs(np.diff(steps[:SAMPLES])))
    first_visit = median(first_visits) / (distance * step)
    return [
        Result(
            f"slowest jump in {STEPS:,} visited steps, in median live steps", max(jumps) / step, 10
        ),
        Result("first jump to a step, against racing as far", float(first_visit), 0.25),
        Result("median explanation, in median live steps", median(explanations) / step, 3),
    ]
