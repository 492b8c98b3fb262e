"""`race-tui check`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from race_tui.cli.options.arguments import Data, JsonOption
from race_tui.cli.options.groups import Takes
from race_tui.cli.output import print_json, say
from race_tui.options.declaring import Given, declared
from race_tui.options.models import OutputsFile, PredictionsFile
from race_tui.options.race import RaceOptions
from race_tui.options.reading import ReadOptions
from race_tui.session.flags import as_command, as_flag
from race_tui.support.text import counted, listed, printable

if TYPE_CHECKING:
    from race_tui.table.read import Reading


def check(
    data: Data,
    given: Annotated[Given, Takes(ReadOptions, PredictionsFile, OutputsFile)],
    positive: Annotated[Given, Takes(RaceOptions, only=("positive",))],
    output: JsonOption,
) -> None:
    """Show how a table is read, column by column, and which models its predictions hold.

    Example: race-tui check wells.csv --label status --missing '<LOQ'
    """
    from race_tui.table.read import read_table, require_classes
    from race_tui.table.summary import summary_document, summary_lines

    given, models = (*given, *positive), tuple[str, ...]()
    if dict(given).keys() - declared(ReadOptions):
        reading, models = _with_models(data, given)
    else:
        reading = read_table(data, ReadOptions.of(given))
    if "outputs" in dict(given):
        if output.json:
            found = {"models": models, "open_cells": reading.table.open_cells}
            print_json(found | {"notes": reading.notes})
        else:
            lines = [*reading.notes, f"Next: {as_command('ask', data, given)}"]
            say("\n".join(map(printable, lines)))
        return
    if models:
        note = f"{counted(len(models), 'model')}: {listed(models, 40)}"
        reading = replace(reading, notes=(*reading.notes, note))
    # Open labels may hide a second class, which the user's own models would bring.
    if not reading.table.label.blank.any():
        require_classes(reading.table, data)
    if output.json:
        print_json(summary_document(reading) | ({"models": list(models)} if models else {}))
    else:
        say("\n".join([*summary_lines(reading, data), *_next_steps(reading, data, given)]))


def _with_models(data: str, given: Given) -> tuple["Reading", tuple[str, ...]]:
    """The table as it would race, and the models' names."""
    from race_tui.session.prepare import read_inputs
    from race_tui.session.spec import RaceSpec

    inputs = read_inputs(RaceSpec.of(data, given))
    names: tuple[str, ...] = getattr(inputs.models, "names", ())
    return replace(inputs.reading, table=inputs.table, notes=inputs.notes), names


def _next_steps(reading: "Reading", data: str, given: Given) -> list[str]:
    from race_tui.table.summary import limits_advice

    table = reading.table
    lines = [fix.text(as_flag) for fix in reading.alternatives]
    if lines:
        lines = ["", "To read it otherwise:", *lines]
    if advice := limits_advice(table, as_flag):
        lines += ["", *advice]
    lines += ["", "To change a column: --label, --id, --ignore, --category or --number COLUMN."]
    ask, simulate = (as_command(name, data, given) for name in ("ask", "simulate"))
    if len(table.classes) < 2:
        lines.append(f"Next: {ask} --predictions FILE")
        lines.append("With fewer than two classes known, only your own models can race.")
    elif table.open_cells:
        lines.append(f"Next: {ask}")
    else:
        lines.append(f"Nothing is open. To blur it and race: {simulate}")
    return list(map(printable, lines))
