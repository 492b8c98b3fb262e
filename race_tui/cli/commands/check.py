"""`race-tui check`."""

from typing import Annotated

import typer

from race_tui.cli.options import table
from race_tui.cli.output import print_json, say


def check(
    ctx: typer.Context,
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="A file, a built-in name or openml:ID.")
    ],
    label: table.Label = None,
    id_column: table.Id = None,
    ignore: table.Ignore = None,
    missing: table.Missing = None,
    limits: table.Limits = None,
    sheet: table.Sheet = None,
    classes: table.Classes = None,
    category: table.Category = None,
    number: table.Number = None,
    header: table.Header = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON document.")] = False,
) -> None:
    """Show how a table is read, column by column.

    Example: race-tui check wells.csv --label status --missing '<LOQ'
    """
    from race_tui.table.read import read_table, require_classes
    from race_tui.table.summary import summary_document, summary_text

    options = table.read_options(ctx.params)
    reading = read_table(data, options)
    # Open labels may hide a second class, which the user's own models would bring.
    if not reading.table.label.blank.any():
        require_classes(reading.table, data)
    if as_json:
        print_json(summary_document(reading))
    else:
        say(summary_text(reading, data, options))
