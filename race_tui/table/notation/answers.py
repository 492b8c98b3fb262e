"""A typed or returned answer, read as the table's own cells were."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Self

from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.cells import Cell
from race_tui.table.notation.cells import parse_cell
from race_tui.table.notation.names import match_name, name_key, sorted_names, split_names
from race_tui.table.table import CategoryColumn, Mark, Table, ValueColumn


class UnknownNameError(InputError):
    """An answer names classes or categories that its column does not have."""

    column: str = ""
    names: tuple[str, ...] = ()
    """The new names, as they would be added."""
    suggestions: tuple[str, ...] = ()
    """Known names that are spelt much like them, the closest first."""

    @classmethod
    def of(cls, names: Sequence[str], column: CategoryColumn) -> Self:
        known = {name_key(name): name for name in column.named}
        close = (key for name in names for key in get_close_matches(name_key(name), known))
        suggestions = tuple(dict.fromkeys(known[key] for key in close))
        if suggestions:
            hint = f"did you mean {quoted(suggestions[0])}?"
        else:
            hint = f"known: {listed(sorted_names(column.named), 30) or 'none'}"
        error = cls(f"{quoted(names[0])} is not a known value of {column.name}; {hint}")
        error.column, error.names, error.suggestions = column.name, tuple(names), suggestions
        return error

    def at(self, place: str) -> Self:
        error = super().at(place)
        error.column, error.names, error.suggestions = self.column, self.names, self.suggestions
        return error


def parse_answer(
    given: str | float, column: ValueColumn, table: Table, *, decimal: Mark | None = None
) -> Cell:
    """What `given` says about a cell of `column`. "Unknown" gives the widest cell.

    `decimal` is the mark of the file that the answer came in, where that file shows one.
    """
    mark = (decimal or table.decimal) if isinstance(given, str) else "."
    try:
        return parse_cell(str(given), column, decimal_comma=None if mark is None else mark == ",")
    except InputError:
        if isinstance(column, CategoryColumn):
            names = split_names(str(given))
            new = [name for name in names if match_name(name, column.categories) is None]
            raise UnknownNameError.of(new, column) from None
        raise
