"""An immutable table of imprecise cells. A changed copy shares its untouched columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import InputError
from race_tui.table.cells import Cell, Interval, Options


@dataclass(frozen=True, eq=False)
class NumberColumn:
    name: str
    low: Floats
    high: Floats

    @cached_property
    def open(self) -> Bools:
        return self.low < self.high

    def cell(self, row: int) -> Interval:
        return Interval(float(self.low[row]), float(self.high[row]))

    def with_cell(self, row: int, cell: Cell) -> Self:
        assert isinstance(cell, Interval)
        low, high = self.low.copy(), self.high.copy()
        low[row], high[row] = cell.low, cell.high
        return replace(self, low=low, high=high)

    def take(self, rows: Ints) -> Self:
        return replace(self, low=self.low[rows], high=self.high[rows])


@dataclass(frozen=True, eq=False)
class CategoryColumn:
    """A category feature or the label.

    Categories stand in order of first appearance, so that renaming them changes no result.
    """

    name: str
    categories: tuple[str, ...]
    possible: Bools
    """Rows by categories."""
    blank: Bools
    """Rows that say nothing, and so also admit categories that another file brings."""

    @cached_property
    def open(self) -> Bools:
        return np.asarray(self.possible.sum(axis=1) != 1)

    def cell(self, row: int) -> Options:
        return Options(frozenset(self.categories[at] for at in np.flatnonzero(self.possible[row])))

    def with_cell(self, row: int, cell: Cell) -> Self:
        assert isinstance(cell, Options)
        possible, blank = self.possible.copy(), self.blank.copy()
        possible[row] = [category in cell.names for category in self.categories]
        blank[row] = False
        return replace(self, possible=possible, blank=blank)

    def with_categories(self, names: Iterable[str]) -> Self:
        """Add those of `names` that are new. Blank cells may be any of them."""
        new = tuple(name for name in dict.fromkeys(names) if name not in self.categories)
        admitted = np.repeat(self.blank[:, None], len(new), axis=1)
        possible = np.hstack([self.possible, admitted])
        return replace(self, categories=self.categories + new, possible=possible)

    def take(self, rows: Ints) -> Self:
        return replace(self, possible=self.possible[rows], blank=self.blank[rows])


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Context: shown to the oracle, kept from the models."""

    name: str
    texts: tuple[str, ...]
    reason: str
    """Why it is set aside, in a word or two: "free text", "dates", "--ignore"."""

    def take(self, rows: Ints) -> Self:
        return replace(self, texts=tuple(self.texts[row] for row in rows))


ValueColumn = NumberColumn | CategoryColumn
Column = ValueColumn | TextColumn


@dataclass(frozen=True, eq=False)
class Table:
    row_ids: tuple[str, ...]
    columns: tuple[Column, ...]
    """In the order of the file: the label among them, the id column not."""
    label_name: str | None
    id_name: str | None = None

    def __len__(self) -> int:
        return len(self.row_ids)

    @cached_property
    def features(self) -> tuple[ValueColumn, ...]:
        return tuple(
            column
            for column in self.columns
            if not isinstance(column, TextColumn) and column.name != self.label_name
        )

    @property
    def label(self) -> CategoryColumn:
        assert self.label_name is not None
        label = self.column(self.label_name)
        assert isinstance(label, CategoryColumn)
        return label

    @property
    def classes(self) -> tuple[str, ...]:
        return self.label.categories

    @property
    def open_cells(self) -> int:
        values = (column for column in self.columns if not isinstance(column, TextColumn))
        return sum(int(column.open.sum()) for column in values)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(f"there is no column {name!r}")

    def with_column(self, new: Column) -> Self:
        """Replace the column of the same name."""
        columns = tuple(new if column.name == new.name else column for column in self.columns)
        return replace(self, columns=columns)

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            row_ids=tuple(self.row_ids[row] for row in rows),
            columns=tuple(column.take(rows) for column in self.columns),
        )
