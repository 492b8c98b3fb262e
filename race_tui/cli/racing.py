"""How commands start a race and run it, on the screen or without one."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from race_tui.cli.options.arguments import OutputOptions
from race_tui.cli.output import has_terminal, progress_bar, say, tell
from race_tui.cli.showing import print_ending, print_state
from race_tui.options.declaring import Given
from race_tui.support.errors import SaveError
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session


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
