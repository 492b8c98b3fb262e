"""Where the table stands among a file's rows: titles, header, units, data and footer."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from math import isclose

from race_tui.errors import InputError
from race_tui.table.delimited import Record
from race_tui.table.intervals import PLAIN_NUMBER, is_date, is_numeric
from race_tui.table.names import counted, is_unknown, listed, name_key

_SAMPLE = 200
_MOST_TITLES = 40
_PLAIN_HEADINGS = frozenset(["label", "class", "target", "id"])
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)
_UNIT = re.compile(
    r"[\[(].*[\])]|.*[%‰°µμ²³$€£].*|(?!n/|b/d)\S*\w/\w.*|units?:?|[kcmndu]?(?:m|g|l|s|mol|pa|hz|v|w|j)"
    r"[23]?|mm ?hg|pp[mbt]|bpm|k?cal|h|hrs?|hours?|min|sec|d|days?|weeks?|months?|y|yrs?|years?"
    r"|lbs?|in|ft|[ckf]|deg\w*|usd|eur|gbp|ph|ntu|db|bar|psi|rpm|count|percent",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    records: list[Record]
    notes: list[str]


def find_layout(records: list[Record], header: bool | None, source: str) -> Layout:
    filled = [record for record in records if any(record.cells)]
    if not filled:
        raise InputError(f"{source}: the file is empty")
    notes = []
    start = _first_table_row(filled, header)
    if start:
        notes.append(f"Skipped {counted(start, 'title line')} above the table")
    top, body = filled[start], filled[start + 1 :]
    if header is None:
        header = _is_header(top.cells, _sample(body, top.cells))
    if header is None:
        raise InputError(
            f"{source}, line {top.line}: this may be column names or a row of data "
            f"({listed(top.cells, 6)}); pass --header or --no-header"
        )
    if not header:
        body = [top, *body]
        notes.append("No header: the columns are numbered (--header if the first row names them)")
    elif body and _is_units(body[0].cells, _sample(body[1:], top.cells)):
        notes.append(f"Skipped the units on line {body.pop(0).line}")
    rows = [
        record
        for record in body
        if not (header and len(top.cells) > 1 and record.cells == top.cells)
        and not (len(record.cells) == 1 < len(top.cells) and record.cells[0].startswith("#"))
    ]
    if len(rows) < len(body):
        notes.append(f"Skipped {counted(len(body) - len(rows), 'comment or repeated header')}")
    while len(rows) > 1 and _is_footer(rows, top.cells):
        notes.append(f"Skipped the total or footnote on line {rows.pop().line}")
    last = rows[-1].line if rows else 0
    empty = sum(top.line < line < last and not any(cells) for line, cells in records)
    if empty:
        notes.append(f"Skipped {counted(empty, 'empty row')} (a row of ? stays in the table)")
    return Layout(top.cells if header else None, rows, notes)


def _sample(records: list[Record], top: list[str]) -> list[list[str]]:
    """The known cells of each column below `top`, from rows all over the table."""
    step = len(records) // _SAMPLE + 1
    spread = records[:_SAMPLE] + records[_SAMPLE::step]
    rows = [cells for _, cells in spread if cells != top or any(map(is_numeric, cells))]
    return [
        [row[at] for row in rows if at < len(row) and not is_unknown(row[at])]
        for at in range(len(top))
    ]


def _is_value(cell: str) -> bool:
    return is_numeric(cell) or is_date(cell)


def _holds_values(column: list[str]) -> bool:
    cells = column[:30]
    return bool(cells) and 2 * sum(map(_is_value, cells)) >= len(cells)


def _recurs(cell: str, column: list[str]) -> bool:
    return name_key(cell) in map(name_key, set(column))


def _first_table_row(records: list[Record], header: bool | None) -> int:
    """Titles are shorter or emptier than the table's rows, and are not rows with blanks."""
    rows = [cells for _, cells in records[:_SAMPLE]]
    lower = rows[min(len(rows) // 2, _MOST_TITLES) :]
    used = len({at for cells in lower for at, cell in enumerate(cells) if cell})
    lengths = Counter(len(cells) for cells in lower if len(cells) > 1)
    if used < 2 or not lengths:
        return 0
    width = min(used, lengths.most_common(1)[0][0])
    for start, cells in enumerate(rows[:_MOST_TITLES]):
        count = sum(map(bool, cells))
        is_row_names = len(cells) == 2 and count == 1 and not cells[0]
        if count <= max(1, width // 2) and not is_row_names:
            continue
        if len(cells) < width or count < width - 1:
            # A title with commas in it, unless it is the last row of words above the numbers.
            following = rows[start + 1] if start + 1 < len(rows) else []
            is_words = sum(map(bool, following)) >= width and not any(map(_is_value, following))
            if is_words and any(map(_holds_values, _sample(records[start + 2 :], following))):
                continue
        if start == 0 or header:
            return start
        if header is None and _is_header(cells, _sample(records[start + 1 :], cells)):
            return start
        break
    # No header follows, so only a lone text that cannot be a row is a title.
    first = _sample(records[1:], rows[0])[0]
    for start, cells in enumerate(rows[:_MOST_TITLES]):
        is_lone = not any(cells[1:]) and not _is_value(cells[0]) and not is_unknown(cells[0])
        if not (is_lone and " " in cells[0] and (len(cells) == 1 or _holds_values(first))):
            return start
    return 0


def _is_header(cells: list[str], columns: list[list[str]]) -> bool | None:
    """None when the row is as likely to be either."""
    names = data = strangers = 0
    for cell, column in zip(cells, columns, strict=True):
        if cell.casefold() in _PLAIN_HEADINGS and not _recurs(cell, column):
            return True
        if is_unknown(cell):
            continue
        if _is_value(cell) or _recurs(cell, column):
            data += 1
        elif _holds_values(column):
            names += 1
        elif len(column) >= 6 and min(Counter(column).values()) > 1:
            strangers += 1
    if not data:
        return True if names or not any(cell == "?" for cell in cells) else None
    if names > data:
        return True
    if _counts_up(cells):
        return True if names or strangers or len(cells) > 4 else None
    return None if names or strangers else False


def _counts_up(cells: list[str]) -> bool:
    """Columns named 0, 1, 2 by a data frame, or by year or wavelength."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    steps = {after - before for before, after in pairwise(numbers)}
    is_most = len(numbers) >= max(3, len(cells) - 2)
    return is_most and len(steps) == 1 and min(steps) > 0 and (len(numbers) > 3 or not numbers[0])


def _is_units(cells: list[str], columns: list[list[str]]) -> bool:
    if set(cells) == {"", "-"}:
        return True
    if "?" in cells:
        return False
    units = others = 0
    for cell, column in zip(cells, columns, strict=False):
        if is_unknown(cell):
            continue
        if _is_value(cell) or _recurs(cell, column):
            return False
        if not _UNIT.fullmatch(cell[:40]):
            others += 1
        elif _holds_values(column):
            units += 1
    return units > 0 and units >= 2 * others


def _is_sum(rows: list[list[str]], at: int, cell: str) -> bool:
    texts = [cell, *(cells[at] for cells in rows if at < len(cells))]
    if len(rows) < 2 or not all(map(PLAIN_NUMBER.fullmatch, texts)):
        return False
    total, *parts = map(float, texts)
    return total != 0 and isclose(total, sum(parts), rel_tol=1e-6)


def _is_footer(rows: list[Record], top: list[str]) -> bool:
    line, (first, *rest) = rows[-1]
    if _TOTAL.fullmatch(first):
        above = [cells for _, cells in rows[:-1]]
        if not all(is_numeric(cell) or not cell for cell in rest):
            return False
        is_sums = "" in rest or any(_is_sum(above, at, cell) for at, cell in enumerate(rest, 1))
        return is_sums and any(rest) and not any(cells[0] == first for cells in above)
    if len(top) == 1 or any(rest) or _is_value(first) or " " not in first:
        return False
    is_apart = line > rows[-2].line + 1 and "\n" not in "".join(rows[-2].cells)
    is_note = re.match(r"(sources?|notes?|exported|generated)\b.*|[*#]", first, re.IGNORECASE)
    return bool(is_note or is_apart) and (not rest or len(top) > 2)
