"""One cell as text: for a file, for the screen, and in words."""

import re
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from math import isinf

from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.intervals import is_value
from race_tui.table.notation.names import LOOSE_OR, braced, is_unknown, sorted_names
from race_tui.table.notation.numbers import PLAIN_NUMBER, finite_or_none, format_number
from race_tui.table.table import OTHER, CategoryColumn, Mark, ValueColumn

# For an interval with both ends, without the lower, without the upper, and without either.
_FOR_FILES = "[{low}, {high}]", "<={high}", ">={low}", "?"
_FOR_SCREENS = "{low}–{high}", "≤ {high}", "≥ {low}", "any"
_IN_WORDS = "between {low} and {high}", "at most {high}", "at least {low}", "unknown"
_SPECIAL = re.compile(r"""\A(?:[-=+@{]|\[['"{]|Err:5)|\||[}.?]\Z""")
"""A name that could be read as a formula, an error, a set or a sentence."""


def format_cell(cell: Cell, column: ValueColumn, *, in_braces: bool = False) -> str:
    """Text that reads back as `cell`, and that a spreadsheet leaves alone."""
    if isinstance(cell, Interval):
        return _worded(cell.low, cell.high, _FOR_FILES)
    assert isinstance(column, CategoryColumn)
    names = [name for name in column.categories if name in cell.names]
    names += sorted_names(cell.names.difference(names))
    if not names:
        return "?"
    return braced(names) if in_braces or any(map(_needs_braces, names)) else "|".join(names)


def _worded(low: float, high: float, forms: tuple[str, ...]) -> str:
    form = forms[isinf(low) + 2 * isinf(high)] if low < high else "{low}"
    return form.format(low=format_number(low), high=format_number(high))


def describe_cell(cell: Cell, column: ValueColumn) -> str:
    """A short, rounded form for the screen."""
    if isinstance(cell, Options):
        assert isinstance(column, CategoryColumn)
        is_many = len(cell.names) > 2 or (cell.is_open and OTHER in cell.names)
        is_any = len(cell.names) == len(column.categories) and (is_many or not cell.names)
        return "any" if is_any else " | ".join(sorted_names(cell.names))
    if not cell.is_open:
        return format_number(_rounded(cell.low, 6))
    text = _worded(*_outwards(cell.low, cell.high), _FOR_SCREENS)
    return text.replace("–", " to ") if "-" in text else text


def cell_document(cell: Cell) -> dict[str, object]:
    """The keys that describe a cell in JSON output."""
    if isinstance(cell, Options):
        return {"options": sorted_names(cell.names)}
    return {"low": finite_or_none(cell.low), "high": finite_or_none(cell.high)}


def spell_cell(cell: Cell, decimal: Mark | None = None) -> str:
    """In words, for a sentence or a sheet. Every value that they admit lies in the cell."""
    if isinstance(cell, Options):
        return " or ".join(sorted_names(cell.names))
    ends = _shortened(cell.low, ROUND_CEILING), _shortened(cell.high, ROUND_FLOOR)
    low, high = ends if ends[0] < ends[1] else (cell.low, cell.high)
    return _worded(low, high, _IN_WORDS).replace(".", decimal or ".")


def _shortened(end: float, rounding: str) -> float:
    """An end that someone wrote stays as it is; a computed one gets six digits."""
    return end if float(f"{end:.12g}") == end else _rounded(end, 6, rounding)


def _needs_braces(name: str) -> bool:
    if PLAIN_NUMBER.fullmatch(name):
        return name.startswith("+") or (name[0] == "0" and name[1:2].isdigit())
    return any(check(name) for check in (_SPECIAL.search, LOOSE_OR.search, is_unknown, is_value))


def _rounded(value: float, digits: int, rounding: str = ROUND_HALF_EVEN) -> float:
    """To significant digits of the number as written, but no whole digit below 1e16 is lost."""
    kept = max(digits, len(f"{abs(value):.0f}")) if abs(value) < 1e16 else digits
    return float(Context(kept, rounding).create_decimal(format_number(value)))


def _outwards(low: float, high: float) -> tuple[float, float]:
    """Ends that someone wrote are shown in full; computed ones are widened, and kept apart."""
    fewest = 6 if (_rounded(low, 6), _rounded(high, 6)) == (low, high) else 4
    digits = next((n for n in range(fewest, 17) if _rounded(low, n) < _rounded(high, n)), 17)
    return _rounded(low, digits, ROUND_FLOOR), _rounded(high, digits, ROUND_CEILING)
