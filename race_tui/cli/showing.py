"""How commands open a session, play it and print where it stands."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from race_tui.cli.output import has_terminal, print_json, progress_bar, say, tell
from race_tui.support.errors import SaveError
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session

_NOT_STARTED = "Stopped before the race was shown. race-tui inspect lists the saved sessions."


def opened(path: Path, *, write: bool = False) -> "Session":
    from race_tui.session.session import Session

    with progress_bar() as progress:
        session = Session.open(path, write=write, progress=progress)
    for notice in session.notices:
        tell(notice)
    return session


def print_state(session: "Session", params: Mapping[str, Any]) -> None:
    from race_tui.session.reports import document
    from race_tui.session.reports import text as report
    from race_tui.session.storage.naming import argument_for

    snapshot, top = session.snapshot(), params.get("top", 20)
    if params.get("as_json"):
        print_json(document.state_document(session, snapshot, top, params.get("pairs", False)))
        return
    if snapshot.status == "running" and session.oracle == "keyboard":
        say(report.questions_text(snapshot, top) + "\n")
        path = argument_for(session.path)
        say(
            "Answer from a script, or on a sheet:\n"
            f"  race-tui answer {path} ROW COLUMN VALUE\n"
            f"  race-tui export {path} --questions sheet.csv\n"
            f"  race-tui answer {path} --file sheet.csv\n"
        )
    print_ending(session)


def print_ending(session: "Session | None", otherwise: str = _NOT_STARTED) -> None:
    """What stays in the terminal when a screen closes, with or without a session raced in."""
    from race_tui.session.reports import text as report

    if session is None:
        say(otherwise)
    else:
        snapshot = session.snapshot()
        say(f"{report.outcome_text(session, snapshot)}\n\n{report.next_text(session, snapshot)}")


def run_race(start: Callable[[Progress], "Session"], params: Mapping[str, Any]) -> None:
    """On the screen if there is one. Otherwise a simulated oracle plays to the end."""
    if has_terminal() and not params.get("as_json"):
        from race_tui.ui.launch import show_race

        print_ending(show_race(start))
        return
    from race_tui.session.storage.naming import argument_for
    from race_tui.table.summary import limits_advice

    with progress_bar() as progress, start(progress) as session:
        notes = [*session.problem.notes]
        if session.oracle == "keyboard":
            notes += limits_advice(session.race.table)
        for line in (*session.notices, *notes * (session.race.step == 0)):
            tell(line)
        try:
            _play(session, progress)
        except (KeyboardInterrupt, SaveError):
            path = argument_for(session.path)
            tell(f"Stopped. The answers so far are saved; to go on: race-tui resume {path}")
            raise
    print_state(session, params)


def _play(session: "Session", progress: Progress) -> None:
    models = len(session.race.pool)
    while session.oracle == "simulated" and session.race.status == "running":
        progress("Racing: models out", models - session.outcome.undominated, models)
        session.ask_truth()
