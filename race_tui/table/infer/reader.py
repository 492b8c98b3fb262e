"""Reads the columns of one grid, once their roles are known."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table import limits
from race_tui.table.cells import Interval
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.categories import read_categories
from race_tui.table.infer.doubts import require_no_doubt
from race_tui.table.infer.numbers import read_numbers
from race_tui.table.infer.qualifiers import (
    find_qualifier,
    parse_qualifiers,
    qualified,
    require_one_unit,
)
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.meanings import means_fix, parse_meanings
from race_tui.table.notation.names import match_name
from race_tui.table.notation.numbers import format_number
from race_tui.table.options import ReadOptions, parse_limits
from race_tui.table.table import CategoryColumn, Column, Mark, NumberColumn, Table, TextColumn


class ColumnReader:
    """With a `template`, the grid holds more rows or true values for that table."""

    def __init__(self, grid: Grid, options: ReadOptions, template: Table | None = None) -> None:
        if not grid.rows:
            raise InputError(f"{grid.source}: there are no rows, only a header")
        self.grid, self._options = grid, options
        self._means = parse_meanings(options.means, options.missing, grid.header)
        statements = options.qualifiers
        self._template = template
        self._decimal: Mark | None = None
        if template is not None:
            inherited = (
                meaning._replace(column=match_name(meaning.column, grid.header) or meaning.column)
                if meaning.column
                else meaning
                for meaning in template.means
            )
            self._means = tuple(dict.fromkeys([*inherited, *self._means]))
            statements = tuple(text for text in statements if _has_flags(text, grid))
        self.texts = {name: ColumnTexts(grid, name, self._means) for name in grid.header}
        self.qualifiers = parse_qualifiers(statements, grid)
        self.numbers: dict[str, NumberColumn] = {}
        self.notes: list[str] = []
        self.alternatives: list[Fix] = []
        self._category_flags = 0

    @property
    def absorbed(self) -> set[str]:
        """The columns of flags and limits, which become part of the column that they qualify."""
        return {name for _, *names in self.qualifiers for name in names if name is not None}

    def find_flags(self, candidates: Sequence[str], numbers: Sequence[str]) -> None:
        """Look among the `candidates` for flags and units of the `numbers`."""
        texts = {name: self.texts[name] for name in numbers}
        for name in candidates:
            if found := find_qualifier(self.texts[name], texts):
                self.qualifiers.append(found)
                self.alternatives.append(Fix("categories", name, "if it is a feature of its own"))
            elif name not in texts:
                require_one_unit(self.texts[name], numbers)

    def read_numbers(self, names: Sequence[str], *, trusted: Container[str]) -> None:
        """Fill `numbers`. The `trusted` columns are not searched for codes and dates."""
        absorbed = self.absorbed
        wanted = [name for name in names if name not in absorbed]
        wanted += dict.fromkeys(each.limits for each in self.qualifiers if each.limits)
        self.numbers, self._decimal = read_numbers(
            [self.texts[name] for name in wanted], self._options.mark, self._template
        )
        for name, numbers in self.numbers.items():
            if name not in trusted:
                require_no_doubt(self.texts[name], numbers)
        if units := [f"{name} ({c.unit})" for name, c in self.numbers.items() if c.unit]:
            self.notes.append(f"Units: {listed(units, 6)}")
        for values, flags, ends in self.qualifiers:
            if values in self.numbers:
                bounds = self.numbers[ends] if ends else None
                self.numbers[values] = qualified(self.numbers[values], self.texts[flags], bounds)
                self.notes.append(f"{flags} says which values of {values} are bounds")

    def pair(self, name: str, low_name: str, high_name: str) -> NumberColumn:
        low, high = self.numbers[low_name].low, self.numbers[high_name].high
        if (low > high).any():
            row = int(np.argmax(low > high))
            raise InputError(
                f"{self.grid.place(row, low_name)}: a reversed interval: {format_number(low[row])} "
                f"is above {format_number(high[row])} in {quoted(high_name)}",
                fixes=[Fix("numbers", low_name, "if these are two features")],
            )
        return NumberColumn(name, low, high, self.numbers[low_name].unit)

    def categories(
        self, name: str, *, like: CategoryColumn | None = None, classes: Sequence[str] | None = None
    ) -> CategoryColumn:
        column = read_categories(self.texts[name], like=like, classes=classes)
        self._category_flags += len(column.blank) * len(column.categories)
        limits.require_within(
            self._category_flags,
            limits.MAX_CATEGORY_FLAGS,
            "rows times categories",
            self.grid.source,
        )
        return column

    def context(self, name: str, reason: str) -> TextColumn:
        return TextColumn(name, tuple(map(str, self.texts[name].texts)), reason)

    def table(self, columns: list[Column], label_name: str | None, id_name: str | None) -> Table:
        """The table of these columns, narrowed to the stated limits."""
        grid = self.grid
        names = [column.name for column in columns if isinstance(column, NumberColumn)]
        stated = parse_limits(self._options.limits, names, grid.header, grid.source)
        narrowed = tuple(
            self._within(column, stated[column.name])
            if isinstance(column, NumberColumn) and column.name in stated
            else column
            for column in columns
        )
        ids = row_ids(grid, id_name)
        return Table(ids, narrowed, label_name, id_name, self._decimal, self._means)

    def _within(self, column: NumberColumn, limit: Interval) -> NumberColumn:
        low, high = np.maximum(column.low, limit.low), np.minimum(column.high, limit.high)
        if (low > high).any():
            row = int(np.argmax(low > high))
            what, fixes = "the interval", []
            if column.name in self.texts:
                text = self.texts[column.name].texts[row]
                what = quoted(text)
                fixes = [means_fix(column.name, text, "?", "if it stands for unknown")]
            raise InputError(
                f"{self.grid.place(row, column.name)}: {what} lies outside the limits "
                f"{format_number(limit.low)} to {format_number(limit.high)}; correct it, or "
                "widen the limits",
                fixes=fixes,
            )
        return replace(column, low=low, high=high)


def _has_flags(qualifier: str, grid: Grid) -> bool:
    """A file of true values has no flags, though the table had."""
    rest = qualifier.partition("=")[2]
    return any(match_name(name, grid.header) for name in (rest, rest.partition(",")[0]))


def row_ids(grid: Grid, name: str | None) -> tuple[str, ...]:
    """The texts of the column `name`, which must be distinct; without one, 1, 2, ..."""
    if name is None:
        return tuple(map(str, range(1, len(grid.rows) + 1)))
    rows: dict[str, int] = {}
    for row, text in enumerate(map(str, grid.columns[name])):
        if not text or rows.setdefault(text, row) != row:
            cause, fixes = "the id is blank", grid.skip_fixes(row)
            if text:
                cause, fixes = f"the id {quoted(text)} is repeated from row {rows[text] + 1}", []
            raise InputError(
                f"{grid.place(row, name)}: {cause}; give each row its own",
                fixes=[*fixes, Fix("ignore", name, "to number the rows instead")],
            )
    return tuple(rows)
