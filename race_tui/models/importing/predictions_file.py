"""`--predictions`: one column per model, one row per row of the table."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size
from race_tui.models.importing.classes import OwnModels, first_mention, with_classes
from race_tui.models.pool import class_indices
from race_tui.models.precomputed import PrecomputedPool
from race_tui.support.errors import InputError
from race_tui.support.text import counted, quoted
from race_tui.table.align import RowFinder
from race_tui.table.formats.grid import Grid, read_grid
from race_tui.table.infer.column_types import default_id
from race_tui.table.notation.names import is_unknown, match_name, name_key, plain_name
from race_tui.table.options import ReadOptions
from race_tui.table.table import Table, TextColumn

_PROBABILITY = re.compile(r"0?[.,][0-9]+")


def read_predictions(table: Table, path: str | Path) -> OwnModels:
    grid = read_grid(path, ReadOptions(header=True))
    id_name = _id_column(table, grid)
    models = _model_columns(table, grid, id_name)
    check_pool_size(len(models), grid.source)
    order = _rows_in_order(table, grid, id_name)
    columns = [[grid.rows[row][at] for row in order] for at in models]
    named = [dict.fromkeys(texts) for texts in columns]
    for at, texts, distinct in zip(models, columns, named, strict=True):
        for text in distinct:
            if not text:
                raise InputError(f"{grid.place(order[texts.index(text)], at)}: is empty")
            is_odd = is_unknown(text) or "|" in text or _PROBABILITY.fullmatch(plain_name(text))
            if is_odd and match_name(text, table.classes) is None:
                raise InputError(
                    f"{grid.place(order[texts.index(text)], at)}: a prediction is one class, "
                    f"not {quoted(text)}. If that is a class, name it with --classes"
                )

    table = with_classes(table, named, grid.source, partial(first_mention, grid, models))
    layout = Layout.of(table)
    spellings = list({text for texts in columns for text in texts})
    number_of = dict(zip(spellings, class_indices(spellings, layout), strict=True))
    predictions = np.array(
        [[number_of[text] for text in texts] for texts in columns], dtype=np.int16
    )
    names = tuple(grid.header[at] for at in models)
    return OwnModels(table, PrecomputedPool(names, layout, np.ascontiguousarray(predictions.T)))


def _texts(grid: Grid, name: str) -> list[str]:
    at = grid.header.index(name)
    return [row[at] for row in grid.rows]


def _id_column(table: Table, grid: Grid) -> str | None:
    if name := match_name(table.id_name or "", grid.header) or default_id(grid.header):
        return name
    # A data frame saves its index, which may hold the ids, without a name.
    first = grid.header[0]
    if not (table.id_name and _is_unnamed(grid, first)):
        return None
    index, ids = _texts(grid, first), set(table.row_ids)
    # Mostly ids means mismatched ids, but 0, 1, 2 overlaps 1, 2, 3 by chance.
    is_mostly_ids = 2 * len(ids.intersection(index)) > len(index) and index not in _counters(index)
    return first if is_mostly_ids or set(index) == ids else None


def _counters(index: list[str]) -> list[list[str]]:
    return [list(map(str, range(start, start + len(index)))) for start in (0, 1)]


def _is_unnamed(grid: Grid, name: str) -> bool:
    return name in grid.unnamed or name == "Unnamed: 0"


def _model_columns(table: Table, grid: Grid, id_name: str | None) -> list[int]:
    """The table's own columns may have come along, or the table itself may hold the predictions."""
    shared = {match_name(column.name, grid.header) for column in table.columns}
    label = match_name(table.label.name, grid.header)
    names = [n for n in grid.header if n not in (id_name, label) and not _is_unnamed(grid, n)]
    classes = set(map(name_key, table.classes))
    own = [name for name in names if name not in shared]
    doubtful = [
        name
        for name in names
        if name in shared and all(name_key(text) in classes for text in set(_texts(grid, name)))
    ]
    if own and doubtful:
        raise InputError(
            f"{grid.source}: the column {quoted(doubtful[0])} holds classes, but the table has a "
            "column of that name too; rename it if it is a model, else remove it"
        )
    if not own and not doubtful:
        raise InputError(
            f"{grid.source}: no column holds predictions; give each model a column of classes, "
            "under a name that the table does not use"
        )
    chosen = set(own or doubtful)
    return [at for at, name in enumerate(grid.header) if name in chosen]


def _require_same_order(table: Table, grid: Grid) -> None:
    is_confirmed = False
    for column in table.columns:
        if isinstance(column, TextColumn) and (name := match_name(column.name, grid.header)):
            texts = _texts(grid, name)
            if texts != list(column.texts) and sorted(texts) == sorted(column.texts):
                raise InputError(
                    f"{grid.source}: the column {quoted(name)} shows that the rows are in another "
                    "order than the table's; name the column that matches them with --id"
                )
            is_confirmed |= texts == list(column.texts) and len(set(texts)) > 1
    if not is_confirmed and _is_unnamed(grid, grid.header[0]):
        index = _texts(grid, grid.header[0])
        if any(index != counter and set(index) == set(counter) for counter in _counters(index)):
            raise InputError(
                f"{grid.source}: the unnamed first column numbers the rows in another order; "
                "sort the rows by it, or remove it if they are in the table's order"
            )


def _rows_in_order(table: Table, grid: Grid, id_name: str | None) -> list[int]:
    if id_name is None:
        if len(grid.rows) != len(table):
            raise InputError(
                f"{grid.source}: has {counted(len(grid.rows), 'row')}, "
                f"but the table has {len(table):,}"
            )
        _require_same_order(table, grid)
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
