"""A session's model, or an exported one, applied to new rows."""

from dataclasses import dataclass, replace
from pathlib import Path

from race_tui.models.importing.model_files import read_models
from race_tui.models.pool import Pool
from race_tui.models.prediction import predicted
from race_tui.race.verdict.words import sentences
from race_tui.session.endings import kept_model, retrained_model
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.support.text import listed
from race_tui.table.notation.cells import format_cell
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.read import Reading, open_grid, read_like, read_table
from race_tui.table.table import CategoryColumn, Table
from race_tui.table.write import per_row

Rows = tuple[list[str], list[list[str]]]
"""A header, and the rows below it."""


@dataclass(frozen=True)
class Predictions:
    """The classes that a model can give to each row of a file."""

    model: str
    data: str
    options: ReadOptions
    reading: Reading
    classes: CategoryColumn

    def as_rows(self, *, with_columns: bool = False) -> Rows:
        """Each prediction, after its row's id or else after the whole row as it was written."""
        table = self.reading.table
        header, rows = [table.id_name or "row"], [[name] for name in table.row_ids]
        if with_columns:
            grid = open_grid(self.data, self.options)[0]
            header, rows = list(grid.header), [list(row) for row in grid.rows]
        name = "prediction"
        while name in header:
            name = f"new_{name}"
        texts = per_row(self.classes, lambda cell: format_cell(cell, self.classes))
        return [*header, name], [[*row, text] for row, text in zip(rows, texts, strict=True)]


def chosen_model(session: Session, retrain: bool) -> tuple[Pool, str]:
    """The model to export or apply, and what that choice rests on, in words."""
    if retrain and not session.problem.has_learners:
        model = retrained_model(session.table, session.problem.recipe, session.loss)
        return model, "This model is trained on the answered table. It took no part in the race."
    result = session.saved_verdict()
    leader, lines = session.pool.names.index(result.leader), sentences(result)
    if session.problem.has_learners:
        lines.append("It is trained here on the whole table, with the answers.")
    return kept_model(session.pool, leader, session.table, session.loss), "\n".join(lines)


def predict_rows(
    model: Pool, raced: Table, data: str, options: ReadOptions = DEFAULT_OPTIONS
) -> Predictions:
    """The new rows are read with the columns, decimal mark and stated words of the race's table."""
    options = replace(options, labelled=False)
    reading = read_like(data, replace(raced, columns=raced.features, label_name=None), options)
    return Predictions(model.names[0], data, options, reading, predicted(model, reading.table))


def predict_from_file(path: Path, data: str, options: ReadOptions = DEFAULT_OPTIONS) -> Predictions:
    """`path` holds one model, in any format that can race."""
    options = replace(options, labelled=False)
    reading = read_table(data, options)
    table, model = read_models(reading.table, path, options=options)
    if len(model) > 1:
        raise InputError(f"{path} holds {listed(model.names)}; race them, and export the winner")
    return Predictions(model.names[0], data, options, reading, predicted(model, table))
