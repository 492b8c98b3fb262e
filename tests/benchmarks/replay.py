"""A jump in a loaded replay, against a step of the live race. Neither includes drawing."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from race_tui import Blurring, Session, Settings
from race_tui.session.prepare import prepare
from race_tui.session.replay import Replay
from race_tui.session.spec import RaceSpec
from race_tui.ui.race.screens.replay import replay_frame
from tests.benchmarks.result import Result

STEPS = 1000


def measure() -> list[Result]:
    # Random questions on half the rows keep the race going for long enough.
    settings = Settings("random")
    problem = prepare(RaceSpec("breast-cancer", oracle=Blurring(train_share=0.5)))
    with TemporaryDirectory() as folder:
        path, live = Path(folder, "long.jsonl"), []
        with Session.create(problem, settings, path) as session:
            while session.race.step < STEPS:
                assert session.race.status == "running"
                start = time.perf_counter()
                session.ask_truth()
                session.snapshot()
                live.append(time.perf_counter() - start)
        recording = Replay(Session.open(path))
    recording.load()
    jumps = []
    for step in np.random.default_rng(0).permutation(STEPS + 1).tolist():
        start = time.perf_counter()
        frame = replay_frame(recording, step)
        jumps.append(time.perf_counter() - start)
        assert frame.snapshot.step == step
    description = f"slowest jump in {STEPS:,} loaded steps, in median live steps"
    return [Result(description, max(jumps) / median(live), 10)]
