"""`race-tui resume`."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.arguments import SessionFile
from race_tui.cli.options.groups import Only
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.options.race import RaceOptions
from race_tui.cli.racing import run_race
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session


def resume(
    path: SessionFile,
    race: Annotated[RaceOptions, Only("budget", "within")],
    output: OutputOptions,
    requeue: Annotated[bool, typer.Option("--requeue", help="Ask skipped cells again.")] = False,
) -> None:
    """Go on with a session.

    Example: race-tui resume wells.jsonl --budget 60
    """

    def start(progress: Progress) -> "Session":
        from dataclasses import replace

        from race_tui.session.session import Session

        race.settings()  # A bad value is refused before the session is loaded.
        with ExitStack() as on_failure:
            session = on_failure.enter_context(Session.open(path, write=True, progress=progress))
            old = session.race.settings
            new = replace(old, **race.given())
            with session.all_or_nothing():
                if (new.budget, new.within) != (old.budget, old.within):
                    session.set_limits(new.budget, new.within, by="command")
                if requeue and session.race.skipped:
                    session.requeue(by="command")
            on_failure.pop_all()
        return session

    run_race(start, output)
