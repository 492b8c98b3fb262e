"""A file of true values, for a simulated oracle to answer from."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from race_tui.support.errors import InputError
from race_tui.table.align import Pairing, pair_rows, with_rows_of
from race_tui.table.formats.files import read_companion
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.columns import build_like
from race_tui.table.infer.headings import names_rows, names_the_truth
from race_tui.table.notation.cells import spell_cell
from race_tui.table.notation.names import match_name
from race_tui.table.options import ReadOptions
from race_tui.table.table import CategoryColumn, NumberColumn, Table, TextColumn, ValueColumn


def read_truth(table: Table, path: Path, options: ReadOptions) -> tuple[Table, Table, str]:
    """The table with the truth's categories, the truth in the table's order, and how they pair.

    `options` are the table's. Those that describe the layout of its own file do not apply.
    """
    grid = _with_label_named(read_companion(path, options, header=options.header), table)
    options = ReadOptions(
        missing=options.missing,
        classes=options.classes,
        decimal=options.decimal,
        means=options.means,
        qualifiers=options.qualifiers,
        intervals=options.intervals,
    )
    if not table.features:  # Beside predictions, the table may list only the labelled rows.
        table = with_rows_of(table, grid)
    pairing = _pairing(table, grid)
    values = replace(table, columns=(*table.features, table.label), id_name=None, group_name=None)
    truth = build_like(_without_ids(grid, table), values, options).take(pairing.rows)
    truth = replace(truth, row_ids=table.row_ids, id_name=table.id_name)
    table = with_categories_of(truth, table)
    for column in (*table.features, table.label):
        _require_agreement(table, column, truth.values(column.name), grid.source)
    return table, with_categories_of(table, truth), pairing.note("The truth is")


def with_categories_of(source: Table, table: Table) -> Table:
    """The table with any further categories that the same columns have in `source`."""
    for column in source.columns:
        if isinstance(column, CategoryColumn):
            own = table.column(column.name)
            assert isinstance(own, CategoryColumn)
            table = table.with_column(own.with_categories(column.categories))
    return table


def _with_label_named(grid: Grid, table: Table) -> Grid:
    """The truth may call the label `y_true`, or anything at all if it holds nothing else."""
    label = table.label.name
    if match_name(label, grid.header):
        return grid
    own = [table.id_name or "", *(column.name for column in table.columns)]
    others = [
        n for n in grid.header if not (match_name(n, own) or names_rows(n) or n in grid.unnamed)
    ]
    found = [name for name in others if names_the_truth(name)] or others
    if len(found) != 1:
        return grid
    return replace(grid, header=tuple(label if name == found[0] else name for name in grid.header))


def _without_ids(grid: Grid, table: Table) -> Grid:
    """Rows are paired already, so an `id` that repeats or is blank must not be read as ids."""
    names = [column.name for column in (*table.features, table.label)]
    header = (f"{n}_" if names_rows(n) and not match_name(n, names) else n for n in grid.header)
    return replace(grid, header=tuple(header))


def _pairing(table: Table, grid: Grid) -> Pairing:
    context = [column for column in table.columns if isinstance(column, TextColumn)]
    # Values are compared cell by cell afterwards, which also shows a wrong order.
    values = (match_name(column.name, grid.header) for column in (*table.features, table.label))
    ignored = set(filter(None, values))
    if table.features and table.id_name is None:
        ignored |= grid.unnamed  # The table's own index was not kept.
    try:
        return pair_rows(replace(table, columns=tuple(context)), grid, ignored)
    except InputError as error:
        # The option to ignore a column does not reach this file.
        fixes = [fix for fix in error.fixes if fix.field != "ignore"]
        if len(fixes) == len(error.fixes):
            raise
        message = f"{error.message}. If the rows are in the table's order, remove that column"
        raise InputError(message, fixes=fixes) from None


def _require_agreement(table: Table, column: ValueColumn, true: ValueColumn, source: str) -> None:
    if isinstance(column, CategoryColumn):
        assert isinstance(true, CategoryColumn)
        places = [column.categories.index(name) for name in true.categories]
        apart = ~(column.possible[:, places] & true.possible).any(axis=1)
    else:
        assert isinstance(true, NumberColumn)
        apart = (true.high < column.low) | (true.low > column.high)
    if apart.any():
        row = int(np.argmax(apart))
        raise InputError(
            f"{source}, row {table.row_ids[row]}, column {column.name!r}: this says "
            f"{spell_cell(true.cell(row))}, but the data says {spell_cell(column.cell(row))}"
        )
