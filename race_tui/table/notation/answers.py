"""A typed or returned answer, read as the table's own cells were."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from math import inf, isfinite
from typing import Self

from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.intervals import Notation, not_a_number, read_notation
from race_tui.table.notation.meanings import Meanings
from race_tui.table.notation.names import (
    is_braced,
    is_unknown,
    match_name,
    name_key,
    sorted_names,
    split_names,
)
from race_tui.table.notation.numbers import PointText
from race_tui.table.notation.phrases import NO_ANSWER
from race_tui.table.table import OTHER, CategoryColumn, Mark, NumberColumn, Table, ValueColumn


class UnknownNameError(InputError):
    """An answer names classes or categories that its column does not have."""

    cause: str = ""
    """The message without the known names."""
    names: tuple[str, ...] = ()
    """The new names, as they would be added."""
    suggestions: tuple[str, ...] = ()
    """Known names that are spelt much like them, the closest first."""

    @classmethod
    def of(cls, names: Sequence[str], column: CategoryColumn) -> Self:
        known = {name_key(name): name for name in column.named}
        close = (key for name in names for key in get_close_matches(name_key(name), known))
        suggestions = tuple(dict.fromkeys(known[key] for key in close))
        cause = f"{quoted(names[0])} is not a known value of {column.name}"
        cause += f"; did you mean {quoted(suggestions[0])}?" if suggestions else ""
        rest = "" if suggestions else f"; known: {listed(sorted_names(column.named), 30) or 'none'}"
        error = cls(cause + rest)
        error.cause, error.names, error.suggestions = cause, tuple(names), suggestions
        return error


def parse_answer(
    given: str | float, column: ValueColumn, table: Table, *, decimal: Mark | None = None
) -> Cell:
    """What `given` says about a cell of `column`. "Unknown" gives the widest cell.

    `decimal` is the mark of the file that the answer came in, where that file shows one.
    """
    text = given if isinstance(given, str) else PointText(given)
    meanings = Meanings(table.means, column.name)
    is_blank = says_unknown(text, column, table)
    if isinstance(column, CategoryColumn):
        names = column.categories if is_blank else _known_names(meanings.of(text), column, meanings)
        return Options(frozenset(names))
    if is_blank:
        return Interval(-inf, inf)
    notation = read_notation(meanings.of_number(text))
    if notation is None:
        raise not_a_number(text)
    cell = notation.interval(decimal or table.decimal)
    _require_same_scale(notation, cell, column)
    return cell


def says_unknown(text: str, column: ValueColumn, table: Table) -> bool:
    """Whether `text` says that the value is not known. A class may be called `NA` or `unknown`."""
    text = Meanings(table.means, column.name).of(text).strip()
    if text != "?" and isinstance(column, CategoryColumn) and match_name(text, column.categories):
        return False
    return is_unknown(text) or NO_ANSWER.fullmatch(text) is not None


def _known_names(text: str, column: CategoryColumn, meanings: Meanings) -> list[str]:
    def find(name: str) -> str | None:
        found = match_name(name, column.categories)
        if found is None and OTHER in column.categories and f"({name_key(name)})" == OTHER:
            return OTHER
        found = found or match_name(meanings.of(name), column.categories)
        alike = [] if found else [c for c in column.named if _words(c) == _words(name)]
        return alike[0] if len(alike) == 1 else found

    if not is_braced(text.strip()) and (whole := find(text)):
        return [whole]
    names = split_names(text)
    if names == [text.strip()] and any(map(find, text.split(" or "))):
        names = [name.strip() for name in text.split(" or ")]
    if new := [name for name in names if find(name) is None]:
        raise UnknownNameError.of(new, column)
    return [find(name) or name for name in names]


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    """`Failed Transfer`, `failed_transfer` and `failed-transfer` have the same words."""
    return re.sub(r"(?<=[^\W\d])[ _-]+(?=\w)", " ", name_key(name))


def _require_same_scale(notation: Notation, cell: Interval, column: NumberColumn) -> None:
    """Refuse a different unit, or a % or thousands mark that is far off the column's scale."""
    text, unit = quoted(notation.text), notation.unit
    if unit and unit != column.unit and (column.unit or any(map(str.isalpha, unit))):
        wanted = f"in {column.unit}" if column.unit else "without a unit"
        raise InputError(f"{text} is in {unit}, but {column.name} is written {wanted}")
    is_bare_percentage = unit == "%" and not column.unit
    if not (notation.is_ambiguous or is_bare_percentage):
        return
    seen = column.observed
    largest = max(-seen.low, seen.high) if seen else 0
    size = max((abs(end) for end in (cell.low, cell.high) if isfinite(end)), default=0)
    if is_bare_percentage and 0 < largest <= 1 < size:
        raise InputError(f"{text} is a percentage, but {column.name} holds numbers up to 1")
    is_read_as_thousands = size > min(
        max(abs(end) for end in reading if isfinite(end))
        for reading in (notation.with_point, notation.with_comma)
    )
    if is_read_as_thousands and 0 < 10 * largest < size:
        raise InputError(
            f"{notation.doubt}; leave out the thousands mark, or add a 0 to the decimals"
        )
