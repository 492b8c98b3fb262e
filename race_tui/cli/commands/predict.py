"""`race-tui predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from race_tui.cli.options.arguments import RETRAIN, Data, JsonOption, session_argument
from race_tui.cli.options.groups import Takes, flag
from race_tui.cli.output import print_json, progress_bar, say, tell
from race_tui.cli.sessions import opened
from race_tui.options.reading import ReadOptions
from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError
from race_tui.support.text import counted

if TYPE_CHECKING:
    from race_tui.session.predicting import Predictions


def predict(
    path: Annotated[Path, session_argument("MODEL", "A session, or a file from export --model.")],
    data: Data,
    options: Annotated[ReadOptions, Takes(without=("label", "classes", "unlabelled", "group"))],
    printing: JsonOption,
    retrain: bool = RETRAIN,
    output: Path | None = flag(None, "FILE", "Write the classes to a new file.", Path),
    with_columns: bool = flag(False, None, "Put DATA's columns beside the classes."),
) -> None:
    """Apply a session's winner, or an exported model, to new rows.

    A row that is too imprecise to decide gets every possible class, as in cat|dog.

    Example: race-tui predict wells.jsonl new-wells.csv --output classes.csv
    """
    from race_tui.support.files import require_new
    from race_tui.support.text_table import columns_text
    from race_tui.table.notation.names import sorted_names
    from race_tui.table.write import per_row, write_grid

    if output is not None:
        require_new(output, endings=("",))
    found = _predictions(path, data, options, retrain)
    for note in (*found.reading.notes, *(fix.text(as_flag) for fix in found.reading.alternatives)):
        tell(note)
    if undecided := int(found.classes.open.sum()):
        tell(f"Too imprecise to decide, so given every possible class: {counted(undecided, 'row')}")
    header, rows = found.as_rows(with_columns=with_columns)
    if output is not None:
        write_grid(output, header, rows)
        tell(f"Wrote the classes of {counted(len(rows), 'row')} to {output}")
    if printing.json:
        classes = per_row(found.classes, lambda cell: sorted_names(cell.names))
        pairs = zip(found.reading.table.row_ids, classes, strict=True)
        listed = [{"row": row, "classes": names} for row, names in pairs]
        print_json({"model": found.model, "predictions": listed})
    elif output is None:
        say(columns_text(header, rows, left=range(len(header))))
        tell("Next: add --output FILE to write the classes to a table.")


def _predictions(path: Path, data: str, options: ReadOptions, retrain: bool) -> "Predictions":
    from race_tui.session.predicting import chosen_model, predict_from_file, predict_rows
    from race_tui.session.storage.paths import is_session

    if path.suffix != ".jsonl" and path.is_file() and not is_session(path):
        if retrain:
            raise InputError("--retrain needs a session, which holds the answers")
        with progress_bar("Predicting"):
            return predict_from_file(path, data, options)
    session = opened(path, lazy=True)
    with progress_bar("Predicting"):
        model, why = chosen_model(session, retrain)
        found = predict_rows(model, session.table, data, options)
    tell(why)
    return found
