"""Tables and cells to and from their stored form. What does not fit raises ValueError."""

import math

import numpy as np

from race_tui.session.storage.format import Categories, Numbers, Range, StoredTable, Texts
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.table import (
    CategoryColumn,
    Column,
    NumberColumn,
    Table,
    TextColumn,
    ValueColumn,
)


def finite_or_none(end: float) -> float | None:
    return end if math.isfinite(end) else None


def _interval(low: float | None, high: float | None) -> tuple[float, float]:
    ends = -math.inf if low is None else low, math.inf if high is None else high
    if ends[0] > ends[1]:
        raise ValueError("a reversed interval")
    return ends


def store_cell(cell: Cell) -> Range | list[str]:
    if isinstance(cell, Options):
        return sorted(cell.names)
    return Range(finite_or_none(cell.low), finite_or_none(cell.high))


def load_cell(value: Range | list[str], column: ValueColumn) -> Cell:
    if isinstance(value, Range) and isinstance(column, NumberColumn):
        return Interval(*_interval(value.low, value.high))
    if isinstance(value, list) and isinstance(column, CategoryColumn):  # noqa: SIM102
        if value and set(value) <= set(column.categories):
            return Options(frozenset(value))
    raise ValueError(f"a value that does not fit the column {column.name!r}")


def store_table(table: Table) -> StoredTable:
    columns = [_store_column(column) for column in table.columns]
    return StoredTable(list(table.row_ids), columns, table.label.name, table.id_name)


def _store_column(column: Column) -> Numbers | Categories | Texts:
    if isinstance(column, TextColumn):
        return Texts(column.name, column.reason, list(column.texts))
    if isinstance(column, NumberColumn):
        ends = zip(column.low.tolist(), column.high.tolist(), strict=True)
        cells = [a if a == b else (finite_or_none(a), finite_or_none(b)) for a, b in ends]
        return Numbers(column.name, cells)
    places: list[int | list[int] | None] = column.possible.argmax(axis=1).tolist()
    for row in np.flatnonzero(column.open | column.blank):
        places[row] = None if column.blank[row] else np.flatnonzero(column.possible[row]).tolist()
    return Categories(column.name, list(column.categories), places)


def load_table(stored: StoredTable) -> Table:
    if any(len(column.cells) != len(stored.rows) for column in stored.columns) or not stored.rows:
        raise ValueError("columns of unequal length")
    if not any(isinstance(c, Categories) and c.name == stored.label for c in stored.columns):
        raise ValueError("no label column")
    columns = tuple(_load_column(column) for column in stored.columns)
    return Table(tuple(stored.rows), columns, stored.label, stored.id)


def _load_column(stored: Numbers | Categories | Texts) -> Column:
    if isinstance(stored, Texts):
        return TextColumn(stored.name, tuple(stored.cells), stored.reason)
    if isinstance(stored, Numbers):
        ends = [
            _interval(*cell) if isinstance(cell, tuple) else (cell, cell) for cell in stored.cells
        ]
        low, high = np.array(ends, dtype=float).T.copy()
        return NumberColumn(stored.name, low, high)
    possible = np.zeros((len(stored.cells), len(stored.categories)), dtype=bool)
    try:
        for row, places in enumerate(stored.cells):
            possible[row, slice(None) if places is None else places] = True
    except IndexError:
        raise ValueError(f"an unknown category in {stored.name!r}") from None
    blank = np.array([places is None for places in stored.cells])
    return CategoryColumn(stored.name, tuple(stored.categories), possible, blank)
