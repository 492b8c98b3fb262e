"""`race-tui ask`."""

from typing import Annotated

import typer

from race_tui.cli.options.arguments import DATA_HELP, Save
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.options.race import ModelOptions, RaceOptions, race_spec
from race_tui.cli.options.table import TableOptions
from race_tui.cli.racing import set_up_race, start_race


def ask(
    *,
    data: Annotated[str | None, typer.Argument(metavar="DATA", help=DATA_HELP)] = None,
    race: RaceOptions,
    models: ModelOptions,
    table: TableOptions,
    output: OutputOptions,
    save: Save = None,
) -> None:
    """Race on your table, and give the answers yourself.

    It trains a dozen learners, or takes your own models, and asks about the imprecise cells that
    decide which is best. Every answer is saved at once. With no DATA, the screen leads you
    through every choice.

    Example: race-tui ask wells.csv --penalty unsafe=10 --budget 30
    """
    if data is None:
        set_up_race(lambda: race_spec("", table, models, race), save, output)
    else:
        start_race(lambda: race_spec(data, table, models, race), save, output)
