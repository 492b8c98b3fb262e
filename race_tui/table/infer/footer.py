"""Rows below a table that are no part of it: totals, statistics and footnotes."""

import re
from collections.abc import Container
from itertools import pairwise
from math import isclose

from race_tui.support.text import quoted
from race_tui.table.formats.records import Record
from race_tui.table.infer.metadata import doubtful_rows
from race_tui.table.notation.intervals import is_numeric, is_value, read_notation
from race_tui.table.notation.numbers import PLAIN_NUMBER

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|sd|std\.?|st(an)?d(ard)?\.? ?dev(iation)?\.?|variance|min(imum)?"
    r"|max(imum)?|count|n|total|sum):?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(sources?|notes?) ?:|(exported|generated) (on|by|at|from)\b|[*#]|```", re.I)


def footer_rows(
    records: list[Record], top: list[str], keep: Container[int], source: str, *, totals: bool
) -> list[int]:
    """The lines to skip. Rows that may as well be data are refused."""
    rows, lines = records.copy(), []
    while len(rows) > 1 and rows[-1].line not in keep:
        statistics = _statistics(rows) if totals else []
        is_footer = (totals and _is_total(rows)) or _is_footnote(rows, top, source)
        if len(statistics) > 1 or (statistics and not is_footer and _is_lone_statistic(rows)):
            raise doubtful_rows(statistics, "this may be a statistic of the rows above", source)
        if not is_footer:
            break
        lines.append(rows.pop().line)
    return lines


def _statistics(rows: list[Record]) -> list[int]:
    """The lines at the end that start with Mean, SD and the like, where no earlier row does."""
    start = len(rows)
    while start and _STATISTIC.fullmatch(rows[start - 1].cells[0]):
        start -= 1
    names = {cells[0] for _, cells in rows[start:]}
    if start < 2 or len(names) < len(rows) - start or all(_TOTAL.fullmatch(n) for n in names):
        return []
    if any(_STATISTIC.fullmatch(cells[0]) for _, cells in rows[:start]):
        return []
    return [line for line, _ in rows[start:]]


def _is_lone_statistic(rows: list[Record]) -> bool:
    """Whether a last row such as `Median` stands under distinct ids. `Max` may be a name."""
    ids = {cells[0] for _, cells in rows}
    return len(rows[-1].cells[0]) > 3 and len(ids) == len(rows)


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


def _is_total(rows: list[Record]) -> bool:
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


def _is_footnote(rows: list[Record], top: list[str], source: str) -> bool:
    """A lone text under the table. Under a column of texts, it may be a row with blanks."""
    line, (first, *rest) = rows[-1]
    if any(rest) or is_value(first) or not re.search("[ `]", first) or (rest and len(top) == 2):
        return False
    above = [cells[0] for _, cells in rows[:-1]]
    if first in above or read_notation(first):
        return False
    is_under_texts = bool(rest) and 2 * sum(" " in text for text in above) > len(above)
    is_marked = _is_marked_as_note(rows)
    if not is_under_texts and (is_marked or first.lower().startswith(("note", "source"))):
        return True
    if is_marked or (len(first.split()) > 2 and not is_under_texts):
        raise doubtful_rows([line], f"{quoted(first)} may be a footnote or a row of data", source)
    return False


def _is_marked_as_note(rows: list[Record]) -> bool:
    """Whether the lone texts at the end stand apart from the table, or start as notes do."""
    spacing = rows[1].line - rows[0].line if len(rows) > 2 else 1
    for above, (line, (first, *rest)) in reversed(list(pairwise(rows[-20:]))):
        if any(rest):
            break
        is_apart = line > above.line + spacing and "\n" not in "".join(above.cells)
        if is_apart or _NOTE.match(first):
            return True
    return False
