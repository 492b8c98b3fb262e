"""Rows below a table that are no part of it."""

import re
from math import isclose

from race_tui.table.formats.delimited import Record
from race_tui.table.notation.numbers import PLAIN_NUMBER, is_numeric, is_value

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average):?", re.IGNORECASE)


def _sums_up(rows: list[Record], at: int, *, mean: bool = False) -> bool:
    """Whether the last row holds what a spreadsheet's SUM, or AVERAGE, makes of this column."""
    if not PLAIN_NUMBER.fullmatch(rows[-1].cells[at]):
        return False
    texts = (cells[at] for _, cells in rows if at < len(cells))
    *parts, last = map(float, filter(PLAIN_NUMBER.fullmatch, texts))
    if len(parts) < 2:
        return False
    if mean:
        return isclose(last, sum(parts) / len(parts), rel_tol=0.01)
    return last != 0 and last not in parts and isclose(last, sum(parts), rel_tol=1e-6)


def is_total(rows: list[Record]) -> bool:
    first, *rest = cells = rows[-1].cells
    filled = [at for at, cell in enumerate(cells) if cell]
    is_mean = bool(_MEAN.fullmatch(first))
    if not (is_mean or _TOTAL.fullmatch(first)):
        is_bare = len(rows) > 3 and 1 < len(filled) < len(cells)
        return is_bare and all(_sums_up(rows, at) for at in filled)
    if not any(rest) or not all(is_numeric(cells[at]) for at in filled[1:]):
        return False
    if any(above[0] == first for _, above in rows[:-1]):
        return False
    return ("" in rest and not is_mean) or any(_sums_up(rows, at, mean=is_mean) for at in filled)


def is_footnote(rows: list[Record], top: list[str]) -> bool:
    line, (first, *rest) = rows[-1]
    if len(top) == 1 or any(rest) or is_value(first) or " " not in first:
        return False
    spacing = rows[1].line - rows[0].line if len(rows) > 2 else 1
    is_apart = line > rows[-2].line + spacing and "\n" not in "".join(rows[-2].cells)
    is_note = re.match(r"(sources?|notes?|exported|generated)\b.*|[*#]", first, re.IGNORECASE)
    return bool(is_note or is_apart) and (not rest or len(top) > 2)
