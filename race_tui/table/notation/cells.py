"""One cell as text: for a file, for the screen, and in words."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from math import isinf

from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.intervals import is_value
from race_tui.table.notation.names import (
    LOOSE_OR,
    braced,
    is_json_object,
    is_list,
    is_spreadsheet_error,
    is_unknown,
    sorted_names,
)
from race_tui.table.notation.numbers import (
    PLAIN_NUMBER,
    finite_or_none,
    format_number,
    round_towards,
)
from race_tui.table.table import OTHER, CategoryColumn, Mark, ValueColumn

# For an interval with both ends, without the lower, without the upper, and without either.
_FOR_FILES = "[{low}, {high}]", "<={high}", ">={low}", "?"
_FOR_SCREENS = "{low}–{high}", "≤ {high}", "≥ {low}", "any"
_IN_WORDS = "between {low} and {high}", "at most {high}", "at least {low}", "unknown"


def format_cell(cell: Cell, column: ValueColumn) -> str:
    """Text that reads back as `cell`, and that a spreadsheet leaves alone."""
    if isinstance(cell, Options):
        names = names_in_order(cell, column)
        if not names:
            return "?"
        plain = "|".join(names)
        return braced(names) if any(map(_needs_braces, names)) else plain
    return _worded(cell, format_number(cell.low), format_number(cell.high), _FOR_FILES)


def _worded(cell: Interval, low: str, high: str, forms: tuple[str, ...]) -> str:
    form = forms[isinf(cell.low) + 2 * isinf(cell.high)]
    return form.format(low=low, high=high) if cell.is_open else low


def describe_cell(cell: Cell, column: ValueColumn) -> str:
    """A short, rounded form for the screen."""
    if isinstance(cell, Options):
        assert isinstance(column, CategoryColumn)
        is_many = len(cell.names) > 2 or (cell.is_open and OTHER in cell.names)
        is_any = len(cell.names) == len(column.categories) and (is_many or not cell.names)
        return "any" if is_any else " | ".join(sorted_names(cell.names))
    if not cell.is_open:
        return _rounded(cell.low, 6)
    low, high = _short_ends(cell)
    return _worded(cell, low, high, _FOR_SCREENS).replace("–", " to " if "-" in low + high else "–")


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
    low, high = map(format_number, ends if ends[0] < ends[1] else (cell.low, cell.high))
    return _worded(cell, low, high, _IN_WORDS).replace(".", decimal or ".")


def _shortened(end: float, rounding: str) -> float:
    """An end that someone wrote stays as it is; a computed one gets six digits."""
    if float(f"{end:.12g}") == end:
        return end
    return round_towards(end, 6, rounding)


def names_in_order(cell: Cell, column: ValueColumn) -> list[str]:
    assert isinstance(cell, Options) and isinstance(column, CategoryColumn)
    known = [name for name in column.categories if name in cell.names]
    return known + sorted_names(cell.names.difference(known))


def _needs_braces(name: str) -> bool:
    if PLAIN_NUMBER.fullmatch(name):
        return name.startswith("+") or (name[0] == "0" and name[1:2].isdigit())
    is_special = name.startswith(("=", "+", "-", "@", "{")) or name.endswith("}") or "|" in name
    checks = (is_unknown, is_value, is_list, is_json_object, is_spreadsheet_error, LOOSE_OR.search)
    return is_special or name.endswith((".", "?")) or any(check(name) for check in checks)


def _rounded(value: float, digits: int) -> str:
    if 10**digits <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def _outwards(end: float, digits: int, rounding: str) -> str:
    """Round an end away from the cell's middle, so that the shown range still covers it."""
    kept = max(digits, len(f"{abs(end):.0f}")) if abs(end) < 1e12 else digits
    return _rounded(round_towards(end, kept, rounding), digits)


def _short_ends(cell: Interval) -> tuple[str, str]:
    """Ends that someone wrote are shown in full; computed ones are rounded, but kept apart."""
    ends = (cell.low, cell.high)
    fewest = 6 if all(float(f"{end:.6g}") == end for end in ends) else 4
    digits = next((n for n in range(fewest, 17) if len({_rounded(e, n) for e in ends}) > 1), 17)
    return _outwards(cell.low, digits, ROUND_FLOOR), _outwards(cell.high, digits, ROUND_CEILING)
