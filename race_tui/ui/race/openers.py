"""The slow work before each screen. Imports wait in here too, so that the first frame does not."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from race_tui.support.progress import Progress
from race_tui.ui.race.waiting import Opener, ScreenMaker

if TYPE_CHECKING:
    from race_tui.session.session import Session


def race(start: Callable[[Progress], "Session"]) -> Opener:
    def opener(progress: Progress) -> ScreenMaker:
        session = start(progress)

        from race_tui.ui.race.desk import Desk
        from race_tui.ui.race.live import LiveScreen
        from race_tui.ui.race.simulated import SimulatedScreen

        desk = Desk(session)
        screen = SimulatedScreen if session.oracle == "simulated" else LiveScreen
        return partial(screen, desk, desk.frame())

    return opener


def resume(path: Path) -> Opener:
    return race(partial(_opened, path, write=True))


def replay(path: Path, step: int = 0) -> Opener:
    def opener(progress: Progress) -> ScreenMaker:
        from race_tui.session.replay import Replay
        from race_tui.ui.race.frame import replay_frame
        from race_tui.ui.race.replay import ReplayScreen

        session = _opened(path, progress)
        session.moves_until(step)
        recording = Replay(session)
        recording.load(progress)
        return partial(ReplayScreen, recording, replay_frame(recording, step))

    return opener


def report(path: Path) -> Opener:
    def opener(progress: Progress) -> ScreenMaker:
        from race_tui.ui.sessions.report import report_page

        return report_page(_opened(path, progress))

    return opener


def browser(folder: Path | None) -> Opener:
    def opener(progress: Progress) -> ScreenMaker:
        from race_tui.ui.sessions.browser import BrowserScreen

        return partial(BrowserScreen, folder)

    return opener


def comparison(first: Path, second: Path) -> Opener:
    def opener(progress: Progress) -> ScreenMaker:
        from race_tui.ui.sessions.comparison import comparison_screen

        return comparison_screen([_opened(path, progress) for path in (first, second)])

    return opener


def _opened(path: Path, progress: Progress, *, write: bool = False) -> "Session":
    from race_tui.session.session import Session

    return Session.open(path, write=write, progress=progress)
