"""How commands open a session and print where it stands."""

from pathlib import Path
from typing import TYPE_CHECKING

from race_tui.cli.options.arguments import OutputOptions
from race_tui.cli.output import print_json, progress_bar, say, tell

if TYPE_CHECKING:
    from race_tui.session.session import Session

_NOT_STARTED = "Stopped before the race was shown. race-tui inspect lists the saved sessions."


def opened(path: Path, *, write: bool = False, lazy: bool = False) -> "Session":
    """With `lazy`, no bound is worked out unless the command asks for one."""
    with progress_bar("Reading the session") as progress:
        from race_tui.session.session import Session

        session = Session.open(path, write=write, progress=progress, lazy=lazy)
    for notice in session.notices:
        tell(notice)
    return session


def print_state(session: "Session", output: OutputOptions) -> None:
    from race_tui.session.reports.document import state_document
    from race_tui.session.reports.text import questions_text

    with progress_bar("Ranking the questions"):
        snapshot = session.snapshot()
    if output.json:
        print_json(state_document(session, session, output.top, output.pairs))
    else:
        is_answering = snapshot.status.is_asking and session.oracle == "keyboard"
        if is_answering:
            say(f"{questions_text(snapshot, output.top)}\n")
        print_ending(session, is_answering=is_answering)
    session.keep_bounds()


def print_ending(
    session: "Session | None", otherwise: str = _NOT_STARTED, *, is_answering: bool = False
) -> None:
    """The verdict and the next commands, or `otherwise` if a screen closed with no session."""
    from race_tui.session.reports.text import next_text, outcome_text

    if session is None:
        say(otherwise)
    else:
        snapshot = session.snapshot()
        steps = next_text(session, snapshot, is_answering=is_answering)
        say(f"{outcome_text(session, snapshot)}\n\n{steps}")
