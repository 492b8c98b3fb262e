"""`race-tui ask`."""

from functools import partial
from typing import Annotated

import typer

from race_tui.cli.options.arguments import DATA_HELP
from race_tui.cli.options.groups import Takes
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.output import has_terminal
from race_tui.cli.racing import start_race
from race_tui.cli.showing import print_ending
from race_tui.options.declaring import Given
from race_tui.options.groups import OF_A_RACE
from race_tui.support.errors import InputError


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
