"""`race-tui simulate`."""

from race_tui.cli.options.arguments import Data, Save
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.options.race import ModelOptions, RaceOptions, TruthOptions, race_spec
from race_tui.cli.options.table import TableOptions
from race_tui.cli.racing import start_race


def simulate(
    data: Data,
    truth: TruthOptions,
    race: RaceOptions,
    models: ModelOptions,
    table: TableOptions,
    output: OutputOptions,
    save: Save = None,
) -> None:
    """Watch a race in which hidden true values give the answers.

    Some rows of a precise table are blurred, and the race asks for their values back. With
    --truth, all of DATA races as it is.

    Example: race-tui simulate wine --family tree --blur both
    """
    start_race(lambda: race_spec(data, table, models, race, truth), save, output)
