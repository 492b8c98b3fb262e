"""`--predictions`: one column per model, one row per row of the table."""

from pathlib import Path

import numpy as np

from race_tui.errors import InputError
from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size
from race_tui.models.fixed import FixedPool
from race_tui.models.own import Field, with_classes
from race_tui.models.pool import class_indices
from race_tui.table.grid import Grid, read_grid
from race_tui.table.kinds import default_id
from race_tui.table.names import is_unknown, match_name, quoted
from race_tui.table.rows import RowFinder
from race_tui.table.table import Table


def read_predictions(table: Table, path: str | Path) -> Field:
    grid = read_grid(path, header=True)
    id_name = match_name(table.id_name or "", grid.header) or default_id(grid.header)
    # The table's own columns may have come along, as context for whoever made the file.
    others = {id_name, *grid.unnamed, *(match_name(c.name, grid.header) for c in table.columns)}
    models = [at for at, name in enumerate(grid.header) if name not in others]
    check_pool_size(len(models), grid.source)
    order = _rows_in_order(table, grid, id_name)
    columns = [[grid.rows[row][at] for row in order] for at in models]
    for at, texts in zip(models, columns, strict=True):
        for text in dict.fromkeys(texts):
            if (is_unknown(text) or "|" in text) and match_name(text, table.classes) is None:
                place = grid.place(order[texts.index(text)], at)
                raise InputError(f"{place}: a prediction is one class, not {quoted(text)}")

    table = with_classes(table, [dict.fromkeys(texts) for texts in columns], grid.source)
    layout = Layout.of(table)
    spellings = list({text for texts in columns for text in texts})
    number_of = dict(zip(spellings, class_indices(spellings, layout), strict=True))
    predictions = np.array(
        [[number_of[text] for text in texts] for texts in columns], dtype=np.int16
    )
    names = tuple(grid.header[at] for at in models)
    return Field(table, FixedPool(names, layout, np.ascontiguousarray(predictions.T)))


def _rows_in_order(table: Table, grid: Grid, id_name: str | None) -> list[int]:
    if id_name is None:
        if len(grid.rows) != len(table):
            raise InputError(
                f"{grid.source}: has {len(grid.rows):,} rows, but the table has {len(table):,}"
            )
        return list(range(len(table)))
    at, finder, found = grid.header.index(id_name), RowFinder(table.row_ids), dict[int, int]()
    for row, texts in enumerate(grid.rows):
        number = finder.find(texts[at])
        if number is None or number in found:
            cause = "the table has no row" if number is None else "a second line for row"
            raise InputError(f"{grid.place(row, at)}: {cause} {quoted(texts[at])}")
        found[number] = row
    for number in (number for number in range(len(table)) if number not in found):
        raise InputError(f"{grid.source}: there is no line for row {quoted(table.row_ids[number])}")
    return [found[number] for number in range(len(table))]
