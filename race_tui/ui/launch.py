"""The screens that commands open. A returned session is closed, and no thread touches it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from race_tui.support.progress import Progress
from race_tui.ui.race import openers
from race_tui.ui.race.app import RaceApp
from race_tui.ui.race.waiting import Opener
from race_tui.ui.shell import run_app

if TYPE_CHECKING:
    from race_tui.session.session import Session


def show_race(start: Callable[[Progress], "Session"]) -> "Session | None":
    return _show(openers.race(start))


def show_replay(path: Path, step: int) -> "Session | None":
    return _show(openers.replay(path, step))


def show_browser(folder: Path | None) -> "Session | None":
    return _show(openers.browser(folder))


def show_comparison(first: Path, second: Path) -> None:
    _show(openers.comparison(first, second))


def _show(opener: Opener) -> "Session | None":
    app = RaceApp(opener)
    run_app(app)
    return app.last_session()
