"""Runs the race app for a command."""

from typing import TYPE_CHECKING

from race_tui.ui import navigation
from race_tui.ui.app import RaceApp
from race_tui.ui.shell import run_app

if TYPE_CHECKING:
    from race_tui.session.session import Session


def show(destination: navigation.Destination) -> "Session | None":
    """The session that was last raced in, if any. It is closed, and no thread touches it."""
    app = RaceApp(destination)
    run_app(app)
    return app.last_session()
