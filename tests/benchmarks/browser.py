"""Listing long sessions against decoding them, and previewing one against racing it."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from race_tui import Blurring, Session, Settings
from race_tui.session.prepare import prepare
from race_tui.session.spec import RaceSpec
from race_tui.session.storage.log import Log
from race_tui.session.storage.paths import saved_sessions
from race_tui.support.progress import unwatched
from race_tui.ui.browser import preview_of
from tests.benchmarks.result import Result
from tests.benchmarks.timing import seconds

STEPS = 500
SESSIONS = 100


def decode(path: Path) -> None:
    log = Log(path)
    for number in range(2, len(log.lines) + 1):
        log.event(number)


def measure() -> list[Result]:
    problem = prepare(RaceSpec("breast-cancer", oracle=Blurring(train_share=0.5)))
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jsonl") for number in range(SESSIONS)]
        with Session.create(problem, Settings("random"), paths[0]) as session:
            racing = sum(seconds(session.ask_truth) for _ in range(STEPS))
        for path in paths[1:]:
            shutil.copy(paths[0], path)
        listing = seconds(saved_sessions, Path(folder))
        reading = sum(seconds(decode, path) for path in paths)
        preview = seconds(preview_of, saved_sessions(Path(folder))[0], unwatched)
    return [
        Result(f"listing {SESSIONS} sessions, against decoding them", listing / reading, 0.5),
        Result(f"previewing {STEPS} answers, against racing them", preview / racing, 0.05),
    ]
