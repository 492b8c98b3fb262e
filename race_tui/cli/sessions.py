"""How commands open or start a session, run its race, and print where it stands."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from race_tui.cli.options.arguments import OutputOptions
from race_tui.cli.output import has_terminal, print_json, progress_bar, say, tell
from race_tui.options.declaring import Given
from race_tui.support.errors import SaveError
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session

_NOT_STARTED = "Stopped before the race was shown. race-tui inspect lists the saved sessions."
if TYPE_CHECKING:
    from race_tui.session.session import Session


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


def start_race(data: str, given: Given, output: OutputOptions, *, simulated: bool = False) -> None:
    def start(progress: Progress) -> "Session":
        from race_tui.session.prepare import start_session
        from race_tui.session.spec import RaceSpec

        return start_session(RaceSpec.of(data, given, simulated=simulated), progress)

    run_race(start, output)


def run_race(start: Callable[[Progress], "Session"], output: OutputOptions) -> None:
    """On the screen if there is one. Otherwise a simulated oracle plays to the end."""
    if has_terminal() and not output.json:
        print_ending(_on_screen(start))
    else:
        print_state(_without_screen(start), output)


def _on_screen(start: Callable[[Progress], "Session"], is_demo: bool = False) -> "Session | None":
    from race_tui.ui.app import show
    from race_tui.ui.navigation import StartRace

    return show(StartRace(start, is_demo=is_demo))


def _without_screen(start: Callable[[Progress], "Session"]) -> "Session":
    from race_tui.session.flags import as_flag
    from race_tui.session.reports.advice import opening_notes
    from race_tui.session.storage.paths import argument_for
    from race_tui.table.summary import limits_advice

    with progress_bar("Starting") as progress, start(progress) as session:
        notes = [*session.notices]
        if session.step == 0:
            notes += opening_notes(session)
            if session.oracle == "keyboard" and session.status.is_asking:
                notes += limits_advice(session.table, as_flag)
        for line in notes:
            tell(line)
        try:
            while session.oracle == "simulated" and session.status.is_asking:
                now = session.snapshot()
                progress("Racing: answers of those forecast", now.step, now.step + now.answers_left)
                session.ask_truth()
        except (KeyboardInterrupt, SaveError):
            path = argument_for(session.path)
            tell(f"Stopped. The answers so far are saved; to go on: race-tui resume {path}")
            raise
    return session


def run_demo(save: Path | None) -> None:
    """With no `save`, its session lasts only as long as the command."""
    with TemporaryDirectory() as folder:
        path = save or Path(folder, "demo.jsonl")

        def start(progress: Progress) -> "Session":
            from race_tui.session.demo import demo_problem
            from race_tui.session.session import Session

            return Session.create(demo_problem(), path=path, progress=progress)

        session = _on_screen(start, is_demo=True) if has_terminal() else _without_screen(start)
    if session is not None and session.path.exists():
        print_ending(session)
        return
    if session is not None:
        from race_tui.race.verdict.words import headline

        say(f"{headline(session.snapshot().verdict)}.\n")
    say("To race on a table of your own:\n  race-tui ask")
