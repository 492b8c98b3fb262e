"""One cell as text: for a file, for the screen, and in words."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from math import isfinite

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


def format_cell(cell: Cell, column: ValueColumn) -> str:
    """Text that reads back as `cell`, and that a spreadsheet leaves alone."""
    if isinstance(cell, Options):
        names = names_in_order(cell, column)
        if not names:
            return "?"
        plain = "|".join(names)
        return braced(names) if any(map(_needs_braces, names)) else plain
    low, high = format_number(cell.low), format_number(cell.high)
    if not cell.is_open:
        return low
    if isfinite(cell.low):
        return f"[{low}, {high}]" if isfinite(cell.high) else f">={low}"
    return f"<={high}" if isfinite(cell.high) else "?"


def describe_cell(cell: Cell, column: ValueColumn) -> str:
    """A short, rounded form for the screen."""
    if isinstance(cell, Options):
        assert isinstance(column, CategoryColumn)
        is_many = len(cell.names) > 2 or (cell.is_open and OTHER in cell.names)
        is_any = len(cell.names) == len(column.categories) and (is_many or not cell.names)
        return "any" if is_any else " | ".join(sorted_names(cell.names))
    if not cell.is_open:
        return _rounded(cell.low, 6)
    if isfinite(cell.low) and isfinite(cell.high):
        return _describe_range(cell)
    if isfinite(cell.low):
        return f"≥ {_outwards(cell.low, 6, ROUND_FLOOR)}"
    return f"≤ {_outwards(cell.high, 6, ROUND_CEILING)}" if isfinite(cell.high) else "any"


def cell_document(cell: Cell) -> dict[str, object]:
    """The keys that describe a cell in JSON output."""
    if isinstance(cell, Options):
        return {"options": sorted_names(cell.names)}
    return {"low": finite_or_none(cell.low), "high": finite_or_none(cell.high)}


def spell_cell(cell: Cell, decimal: Mark | None = None) -> str:
    """In words, for a sentence or a sheet. Every value that they admit lies in the cell."""
    if isinstance(cell, Options):
        return " or ".join(sorted_names(cell.names))
    return _spell_interval(cell).replace(".", decimal or ".")


def _spell_interval(cell: Interval) -> str:
    if not cell.is_open:
        return format_number(cell.low)
    ends = _shortened(cell.low, ROUND_CEILING), _shortened(cell.high, ROUND_FLOOR)
    low, high = map(format_number, ends if ends[0] < ends[1] else (cell.low, cell.high))
    if isfinite(cell.low):
        return f"between {low} and {high}" if isfinite(cell.high) else f"at least {low}"
    return f"at most {high}" if isfinite(cell.high) else "unknown"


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


def _describe_range(cell: Interval) -> str:
    ends = (cell.low, cell.high)
    # Ends that someone wrote are shown in full; computed ones are rounded, but kept apart.
    fewest = 6 if all(float(f"{end:.6g}") == end for end in ends) else 4
    digits = next((n for n in range(fewest, 17) if len({_rounded(e, n) for e in ends}) > 1), 17)
    low = _outwards(cell.low, digits, ROUND_FLOOR)
    high = _outwards(cell.high, digits, ROUND_CEILING)
    (low_whole, _, low_part), (high_whole, _, high_part) = low.partition("."), high.partition(".")
    places = max(len(low_part), len(high_part))
    if "e" not in low + high and len(low_whole) == len(high_whole) and places <= 2:
        low, high = (f"{float(end):.{places}f}" for end in (low, high))
    return f"{low} to {high}" if "-" in low + high else f"{low}–{high}"
