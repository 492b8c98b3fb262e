"""Tables and cells to and from their stored form. What does not fit raises ValueError."""

import math

import numpy as np

from race_tui.session.storage.format import Categories, Numbers, Range, StoredTable, Texts
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.table import (
    CategoryColumn,
    Column,
    Meaning,
    NumberColumn,
    Table,
    TextColumn,
)


def finite_or_none(end: float) -> float | None:
    return end if math.isfinite(end) else None


def _interval(low: float | None, high: float | None) -> tuple[float, float]:
    ends = -math.inf if low is None else low, math.inf if high is None else high
    if ends[0] > ends[1]:
        raise ValueError("a reversed interval")
    return ends


def store_range(interval: Interval) -> Range:
    return Range(finite_or_none(interval.low), finite_or_none(interval.high))


def load_range(stored: Range) -> Interval:
    return Interval(*_interval(stored.low, stored.high))


def store_cell(cell: Cell) -> Range | list[str]:
    return sorted(cell.names) if isinstance(cell, Options) else store_range(cell)


def load_cell(value: Range | list[str]) -> Cell:
    return load_range(value) if isinstance(value, Range) else Options(frozenset(value))


def store_table(table: Table) -> StoredTable:
    columns = [_store_column(column) for column in table.columns]
    rows, label = list(table.row_ids), table.label.name
    return StoredTable(rows, columns, label, table.id_name, table.decimal, list(table.means))


def _store_column(column: Column) -> Numbers | Categories | Texts:
    if isinstance(column, TextColumn):
        return Texts(column.name, column.reason, list(column.texts))
    if isinstance(column, NumberColumn):
        ends = zip(column.low.tolist(), column.high.tolist(), strict=True)
        cells = [a if a == b else (finite_or_none(a), finite_or_none(b)) for a, b in ends]
        return Numbers(column.name, cells, column.unit)
    places: list[int | list[int] | None] = column.possible.argmax(axis=1).tolist()
    for row in np.flatnonzero(column.open | column.blank):
        places[row] = None if column.blank[row] else np.flatnonzero(column.possible[row]).tolist()
    return Categories(column.name, list(column.categories), places, column.declared)


def load_table(stored: StoredTable) -> Table:
    if any(len(column.cells) != len(stored.rows) for column in stored.columns) or not stored.rows:
        raise ValueError("columns of unequal length")
    if not any(isinstance(c, Categories) and c.name == stored.label for c in stored.columns):
        raise ValueError("no label column")
    columns = tuple(_load_column(column) for column in stored.columns)
    means = tuple(Meaning(*meaning) for meaning in stored.means)
    return Table(tuple(stored.rows), columns, stored.label, stored.id, stored.decimal, means)


def _load_column(stored: Numbers | Categories | Texts) -> Column:
    if isinstance(stored, Texts):
        return TextColumn(stored.name, tuple(stored.cells), stored.reason)
    if isinstance(stored, Numbers):
        ends = [
            _interval(*cell) if isinstance(cell, tuple) else (cell, cell) for cell in stored.cells
        ]
        low, high = np.array(ends, dtype=float).T.copy()
        return NumberColumn(stored.name, low, high, stored.unit)
    possible = np.zeros((len(stored.cells), len(stored.categories)), dtype=bool)
    try:
        for row, places in enumerate(stored.cells):
            possible[row, slice(None) if places is None else places] = True
    except IndexError:
        raise ValueError(f"an unknown category in {stored.name!r}") from None
    blank = np.array([places is None for places in stored.cells])
    return CategoryColumn(stored.name, tuple(stored.categories), possible, blank, stored.declared)
