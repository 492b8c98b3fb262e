"""`race-tui check`."""

from race_tui.cli.options.arguments import Data
from race_tui.cli.options.output import JsonOption
from race_tui.cli.options.table import TableOptions
from race_tui.cli.output import print_json, say


def check(data: Data, table: TableOptions, output: JsonOption) -> None:
    """Show how a table is read, column by column.

    Example: race-tui check wells.csv --label status --missing '<LOQ'
    """
    from race_tui.table.read import read_table, require_classes
    from race_tui.table.summary import summary_document, summary_text

    options = table.read_options()
    reading = read_table(data, options)
    # Open labels may hide a second class, which the user's own models would bring.
    if not reading.table.label.blank.any():
        require_classes(reading.table, data)
    if output.json:
        print_json(summary_document(reading))
    else:
        say(summary_text(reading, data, options))
