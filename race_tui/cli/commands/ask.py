"""`race-tui ask`."""

from race_tui.cli.options.arguments import Data, Save
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.options.race import ModelOptions, RaceOptions, race_spec
from race_tui.cli.options.table import TableOptions
from race_tui.cli.racing import start_race


def ask(
    data: Data,
    race: RaceOptions,
    models: ModelOptions,
    table: TableOptions,
    output: OutputOptions,
    save: Save = None,
) -> None:
    """Race on your table, and give the answers yourself.

    It trains a dozen learners, or takes your own models, and asks about the imprecise cells that
    decide which is best. Every answer is saved at once.

    Example: race-tui ask wells.csv --penalty unsafe=10 --budget 30
    """
    start_race(lambda: race_spec(data, table, models, race), save, output)
