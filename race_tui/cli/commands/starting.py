"""The commands that run a race: `ask`, `simulate`, `resume` and `branch`."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.arguments import (
    DATA_HELP,
    STEP,
    Data,
    OutputOptions,
    SessionFile,
    session_argument,
)
from race_tui.cli.options.groups import Takes, flag
from race_tui.cli.output import has_terminal
from race_tui.cli.sessions import print_ending, run_race, start_race
from race_tui.options.declaring import Given
from race_tui.options.groups import OF_A_RACE, OF_A_SIMULATION
from race_tui.options.race import GOAL, RaceOptions, SessionOptions
from race_tui.options.reading import ReadOptions
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session

_SESSION_HELP = "A session's file or name. Default: the latest unfinished one."


def ask(
    *,
    data: Annotated[str | None, typer.Argument(metavar="DATA", help=DATA_HELP)] = None,
    given: Annotated[Given, Takes(*OF_A_RACE)],
    output: OutputOptions,
) -> None:
    """Race on your table, and give the answers yourself.

    It trains a dozen learners, or takes your own models, and asks about the imprecise cells that
    decide which is best. Every answer is saved at once. With no DATA, the screen leads you
    through every choice.

    Example: race-tui ask wells.csv --penalty unsafe=10 --budget 30
    """
    if data is not None:
        start_race(data, given, output)
    elif has_terminal() and not output.json:
        from race_tui.ui.app import show
        from race_tui.ui.setup.screen import setup_screen

        print_ending(
            show(partial(setup_screen, given)), "No race was started, and nothing was saved."
        )
    else:
        cause = "prints no JSON" if output.json else "needs a terminal"
        raise InputError(f"name a table, as in `race-tui ask wells.csv`; the set-up screen {cause}")


def simulate(
    data: Data, given: Annotated[Given, Takes(*OF_A_SIMULATION)], output: OutputOptions
) -> None:
    """Watch a race in which hidden true values give the answers.

    Some rows of a precise table are blurred, and the race asks for their values back. With
    --truth, all of DATA races as it is.

    Example: race-tui simulate wine --family tree --blur both
    """
    start_race(data, given, output, simulated=True)


def resume(
    *,
    path: Annotated[Path | None, session_argument("SESSION", _SESSION_HELP)] = None,
    given: Annotated[Given, Takes(RaceOptions, only=GOAL)],
    table: Annotated[ReadOptions, Takes(only=("limits",))],
    output: OutputOptions,
    requeue: bool = flag(False, None, "Ask skipped cells again."),
) -> None:
    """Go on with a session.

    A budget or another goal replaces the session's, and limits narrow its open cells.

    Example: race-tui resume wells.jsonl --budget 60 --limits depth=0:300
    """
    stated = RaceOptions.of(given)
    goal = {name: getattr(stated, name) for name, _ in given}

    def start(progress: Progress) -> "Session":
        from race_tui.session.reports.advice import little_saved
        from race_tui.session.session import Session

        chosen = path or _latest_unfinished()
        with ExitStack() as on_failure:
            session = on_failure.enter_context(Session.open(chosen, write=True, progress=progress))
            with session.all_or_nothing():
                _state_limits(session, table.limits)
                if replace(session.settings, **goal) != session.settings:
                    session.set_goal(**goal, by="command")
                if requeue and session.snapshot().skipped:
                    session.requeue(by="command")
            # At step 0 it is among the opening notes.
            if stated.confidence and session.step and (warning := little_saved(session.snapshot())):
                session.notices += (warning,)
            if path is None:
                session.notices += (f"Resuming {chosen}",)
            on_failure.pop_all()
        return session

    run_race(start, output)


def _latest_unfinished() -> Path:
    """The newest session with no winner."""
    from race_tui.session.storage.paths import saved_sessions

    for entry in saved_sessions():
        if entry.outcome and not entry.outcome.status.has_winner:
            return entry.path
    raise InputError("no saved session is unfinished; name one, or start a race with ask")


def _state_limits(session: "Session", texts: tuple[str, ...]) -> None:
    """Limits that are already in force are passed over, so that a command can be run again."""
    from race_tui.table.options import parse_limits

    numbers = [column.name for column in session.table.numbers]
    limits = parse_limits(texts, numbers, (), str(session.path))
    if not limits.items() <= session.record.limits().items():
        session.state_limits(limits, by="command")


def branch(
    path: SessionFile,
    given: Annotated[Given, Takes(RaceOptions, SessionOptions, only=("strategy", "save"))],
    output: OutputOptions,
    step: int | None = STEP,
    by_hand: bool = flag(False, None, "Give the answers yourself."),
) -> None:
    """Start a new session from a step of an old one.

    Example: race-tui branch wine.jsonl --step 5 --strategy racing
    """

    strategy = RaceOptions.of(given).strategy if "strategy" in dict(given) else None
    save = SessionOptions.of(given).save

    def start(progress: Progress) -> "Session":
        from race_tui.session.session import Session

        old = Session.open(path, progress=progress)
        at = old.step if step is None else step
        return old.branch(at, strategy=strategy, by_hand=by_hand, path=save, progress=progress)

    run_race(start, output)
