"""How commands open a session, play it and print where it stands."""

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from race_tui.cli.console import has_terminal, print_json, progress_bar, say, tell
from race_tui.errors import SaveError
from race_tui.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session


def opened(path: Path, *, write: bool = False) -> "Session":
    from race_tui.session.session import Session

    with progress_bar() as progress:
        session = Session.open(path, write=write, progress=progress)
    for notice in session.notices:
        tell(notice)
    return session


def print_state(session: "Session", params: Mapping[str, Any]) -> None:
    from race_tui.session import document, report

    snapshot, top = session.snapshot(), params.get("top", 20)
    if params.get("as_json"):
        print_json(document.state_document(session, snapshot, top, params.get("pairs", False)))
        return
    if snapshot.status == "running" and session.oracle == "keyboard":
        say(report.questions_text(snapshot, top) + "\n")
        path = shlex.quote(str(session.path))
        say(
            "Answer from a script, or on a sheet:\n"
            f"  race-tui answer {path} ROW COLUMN VALUE\n"
            f"  race-tui export {path} --questions sheet.csv\n"
            f"  race-tui answer {path} --file sheet.csv\n"
        )
    print_ending(session)


def print_ending(session: "Session | None") -> None:
    """What stays in the terminal when a screen closes."""
    from race_tui.session import report

    if session is not None:
        snapshot = session.snapshot()
        say(f"{report.outcome_text(session, snapshot)}\n\n{report.next_text(session, snapshot)}")


def run_race(start: Callable[[Progress], "Session"], params: Mapping[str, Any]) -> None:
    """On the screen if there is one. Otherwise a simulated oracle plays to the end."""
    if has_terminal() and not params.get("as_json"):
        from race_tui.ui.launch import show_race

        print_ending(show_race(start))
        return
    with progress_bar() as progress, start(progress) as session:
        for line in (*session.notices, *session.problem.notes * (session.race.step == 0)):
            tell(line)
        try:
            _play(session, progress)
        except (KeyboardInterrupt, SaveError):
            path = shlex.quote(str(session.path))
            tell(f"Stopped. The answers so far are saved; to go on: race-tui resume {path}")
            raise
    print_state(session, params)


def _play(session: "Session", progress: Progress) -> None:
    models = len(session.race.pool)
    while session.oracle == "simulated" and session.race.status == "running":
        progress("Racing: models out", models - session.outcome.undominated, models)
        session.ask_truth()
