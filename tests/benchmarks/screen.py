"""Redraw against the number of questions, and the first frame against an empty Textual app."""

import asyncio
import os
import pty
import select
import subprocess
import sys
import termios
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from race_tui import Problem, Recipe, Session, Settings, train_pool
from race_tui.table.table import CategoryColumn, NumberColumn, Table
from race_tui.ui.app import RaceApp
from race_tui.ui.navigation import StartRace
from race_tui.ui.race.screens.board import BoardScreen
from tests.benchmarks.result import Result
from tests.benchmarks.timing import cpu_time

FEATURES = 10
PATIENCE_SECONDS = 60
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("Getting ready")

Empty().run()
"""


def problem_with(questions: int) -> Problem:
    rng, rows = np.random.default_rng(0), questions // FEATURES
    middles = rng.normal(size=(FEATURES, rows))
    columns = [NumberColumn(f"x{at}", each - 1, each + 1) for at, each in enumerate(middles)]
    is_second = middles.sum(axis=0) + rng.normal(size=rows) > 0
    possible = np.column_stack([~is_second, is_second])
    label = CategoryColumn("label", ("a", "b"), possible, np.zeros(rows, dtype=bool))
    table = Table(tuple(str(row + 1) for row in range(rows)), (*columns, label), "label")
    return Problem(table, train_pool(table, Recipe()))


async def redraw_seconds(session: Session) -> float:
    """From a new frame to the painted screen, at places all down the list."""
    app = RaceApp(StartRace(lambda _: session, is_set_up=True))
    async with app.run_test(size=(140, 40)) as pilot:
        while not isinstance(app.screen, BoardScreen):
            await pilot.pause(0.05)
        board = app.screen
        await pilot.pause(0.5)
        seconds = []
        for rank in np.linspace(0, len(board.frame.snapshot.ranking) - 1, 31, dtype=int):
            start = cpu_time()
            board.show(board.frame, int(rank))
            await pilot.pause(0.05)
            app.screen._compositor.render_strips()
            seconds.append(cpu_time() - start)
    return median(seconds)


def first_frame_seconds(command: list[str], folder: str) -> float:
    """Wall time from starting the process to its first words on a terminal."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    start, seen = time.perf_counter(), b""
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder) as child:
        try:
            while b"Getting ready" not in seen:
                if not select.select([ours], [], [], PATIENCE_SECONDS)[0]:
                    raise TimeoutError(f"{command[0]} drew no frame: {seen[-500:]!r}")
                seen += os.read(ours, 1 << 16)
            return time.perf_counter() - start
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)


def measure() -> list[Result]:
    with TemporaryDirectory() as folder:
        Path(folder, "sessions").mkdir()
        redraws = []
        for questions in (200, 100_000):
            path = Path(folder, f"{questions}.jsonl")
            session = Session.create(problem_with(questions), Settings("racing"), path)
            assert len(session.snapshot().ranking) == questions
            assert session.race.status == "running"
            redraws.append(asyncio.run(redraw_seconds(session)))
        commands = (
            [sys.executable, "-c", EMPTY_APP],
            [str(Path(sys.executable).parent / "race-tui")],
        )
        rounds = [[first_frame_seconds(each, folder) for each in commands] for _ in range(9)]
    empty, real = np.median(rounds, axis=0)
    return [
        Result("redraw with 100,000 questions, against 200", redraws[1] / redraws[0], 2),
        Result("first frame, against an empty Textual app", float(real / empty), 2),
    ]
