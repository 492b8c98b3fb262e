"""`race-tui branch`."""

from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.arguments import Save, SessionFile, Step
from race_tui.cli.options.groups import Only
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.options.race import RaceOptions
from race_tui.cli.racing import run_race
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session


def branch(
    path: SessionFile,
    race: Annotated[RaceOptions, Only("strategy")],
    output: OutputOptions,
    step: Step = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Give the answers yourself.")] = False,
    save: Save = None,
) -> None:
    """Start a new session from a step of an old one.

    Example: race-tui branch wine.jsonl --step 5 --strategy racing
    """

    def start(progress: Progress) -> "Session":
        from race_tui.session.session import Session

        old = Session.open(path, progress=progress)
        at = old.race.step if step is None else step
        return old.branch(at, strategy=race.strategy, by_hand=by_hand, path=save, progress=progress)

    run_race(start, output)
