"""How a race numbers a table's cells: by row and position, and the open ones as questions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.support.arrays import Bools, Ints
from race_tui.table.cells import Cell
from race_tui.table.table import Table, ValueColumn

Place = tuple[int, int]
"""A cell's row number and position. Positions count the features in order, then the label."""
Edit = tuple[int, int, Cell]
"""A row number, a position, and what the cell is to hold."""


@dataclass(frozen=True, eq=False)
class Questions:
    """The cells that were open at the start, row by row. No other cell ever opens."""

    row: Ints
    position: Ints
    at: Ints
    """Rows by positions: the question's number, or one past the last where there is none."""

    @classmethod
    def of(cls, table: Table) -> Self:
        is_open = open_cells(table)
        row, position = np.nonzero(is_open)
        at = np.full(is_open.shape, len(row), dtype=np.int32)
        at[row, position] = np.arange(len(row))
        return cls(row, position, at)

    def __len__(self) -> int:
        return len(self.row)


def value_columns(table: Table) -> tuple[ValueColumn, ...]:
    """By position."""
    return (*table.features, table.label)


def open_cells(table: Table) -> Bools:
    """Rows by positions."""
    return np.column_stack([column.open for column in value_columns(table)])


def edited(table: Table, edits: Iterable[Edit]) -> Table:
    """The table with these cells set, the later edit of a cell winning."""
    by_position: dict[int, dict[int, Cell]] = {}
    for row, position, cell in edits:
        by_position.setdefault(position, {})[row] = cell
    columns = value_columns(table)
    for position, cells in by_position.items():
        table = table.with_column(columns[position].with_cells(cells))
    return table
