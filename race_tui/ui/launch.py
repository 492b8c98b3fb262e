"""The screens that commands open. A returned session is closed, and no thread touches it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from race_tui.support.progress import Progress
from race_tui.ui import navigation
from race_tui.ui.app import RaceApp
from race_tui.ui.shell import run_app

if TYPE_CHECKING:
    from race_tui.session.session import Session
    from race_tui.session.spec import RaceSpec


def show_race(start: Callable[[Progress], "Session"]) -> "Session | None":
    return _show(navigation.StartRace(start))


def show_setup(describe: Callable[[], "RaceSpec"], save: Path | None) -> "Session | None":
    return _show(navigation.OpenSetup(describe, save))


def show_replay(path: Path, step: int) -> "Session | None":
    return _show(navigation.OpenReplay(path, step))


def show_browser(folder: Path | None) -> "Session | None":
    return _show(navigation.OpenBrowser(folder))


def show_comparison(first: Path, second: Path) -> None:
    _show(navigation.OpenComparison(first, second))


def _show(destination: navigation.Destination) -> "Session | None":
    app = RaceApp(destination)
    run_app(app)
    return app.last_session()
