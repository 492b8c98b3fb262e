"""Where the table stands among a file's rows: titles, header, units, data and footer."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from race_tui.support.errors import InputError
from race_tui.support.text import counted, listed
from race_tui.table.formats.delimited import Record
from race_tui.table.infer.footer import is_footnote, is_total
from race_tui.table.notation.names import is_braced, is_unknown, name_key
from race_tui.table.notation.numbers import is_numeric, is_value

_SAMPLE = 200
_MOST_TITLES = 40
_PLAIN_HEADINGS = frozenset(["label", "class", "target", "outcome", "id"])
_RULE = re.compile(r":?[-=]{3,}:?")
_UNIT = re.compile(
    r"(?![<>≤≥]|n/|b/d)(?:.*[%‰°µμ²³$€£]|\S*\w/\w).*|units?:?|[kcmndu]?(?:m|g|l|s|mol|pa|hz|v|w|j)"
    r"[23]?|mm ?hg|pp[mbt]|bpm|k?cal|h|hrs?|hours?|min|sec|d|days?|weeks?|months?|y|yrs?|years?"
    r"|lbs?|in|ft|[ckf]|deg\w*|usd|eur|gbp|ph|ntu|db|bar|psi|rpm|count|percent",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TablePosition:
    header: list[str] | None
    records: list[Record]
    notes: list[str]


def find_layout(
    records: list[Record], header: bool | None, source: str, *, totals: bool = True
) -> TablePosition:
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
    elif body and all(_RULE.fullmatch(cell) for cell in body[0].cells if cell):
        del body[0]
    elif body and _is_units(body[0].cells, _sample(body[1:], top.cells)):
        notes.append(f"Skipped the units on line {body.pop(0).line}")
    # Under the names 0, 1, 2, the same cells are a row.
    may_repeat = header and len(top.cells) > 1 and not all(map(str.isdecimal, top.cells))
    rows = [
        record
        for record in body
        if not (may_repeat and _repeats(record.cells, top.cells))
        and not (len(record.cells) == 1 < len(top.cells) and record.cells[0].startswith("#"))
    ]
    if len(rows) < len(body):
        notes.append(f"Skipped {counted(len(body) - len(rows), 'comment or repeated header')}")
    while len(rows) > 1 and ((totals and is_total(rows)) or is_footnote(rows, top.cells)):
        notes.append(f"Skipped the total or footnote on line {rows.pop().line}")
    last = rows[-1].line if rows else 0
    empty = sum(top.line < line < last and not any(cells) for line, cells in records)
    if empty:
        notes.append(f"Skipped {counted(empty, 'empty row')} (a row of ? stays in the table)")
    return TablePosition(top.cells if header else None, rows, notes)


def _sample(records: list[Record], top: list[str]) -> list[list[str]]:
    """The known cells of each column below `top`, from rows all over the table."""
    step = len(records) // _SAMPLE + 1
    spread = records[:_SAMPLE] + records[_SAMPLE::step]
    rows = [cells for _, cells in spread if not _repeats(cells, top) or any(map(is_numeric, cells))]
    return [
        [row[at] for row in rows if at < len(row) and not is_unknown(row[at])]
        for at in range(len(top))
    ]


def _repeats(cells: list[str], top: list[str]) -> bool:
    """A file that was pasted below another brings its own header, and its byte order mark."""
    return len(cells) == len(top) and all(
        cell.lstrip("\ufeff").casefold() == name.casefold()
        for cell, name in zip(cells, top, strict=True)
    )


def _holds_values(column: list[str]) -> bool:
    cells = column[:30]
    return bool(cells) and 2 * sum(map(is_value, cells)) >= len(cells)


def _is_prose(column: list[str]) -> bool:
    return sum(len(text.split()) for text in column) > 3 * len(column)


def _recurs(cell: str, column: list[str]) -> bool:
    return not _keys(cell).isdisjoint(key for text in set(column) for key in _keys(text))


def _keys(cell: str) -> set[str]:
    names = re.split("[,;|]", cell[1:-1]) if is_braced(cell) else cell.split("|")
    return set(map(name_key, names))


def _has_plain_heading(cells: list[str], columns: list[list[str]]) -> bool:
    return any(
        cell.casefold() in _PLAIN_HEADINGS and not _recurs(cell, column)
        for cell, column in zip(cells, columns, strict=True)
    )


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
        # A title with separators in it shows by the header that follows.
        following = rows[start + 1] if start + 1 < len(rows) else []
        if sum(map(bool, following)) >= width and not any(map(is_value, following)):
            below = _sample(records[start + 2 :], following)
            if (len(cells) < width or count < width - 1) and any(map(_holds_values, below)):
                continue
            may_be_title = header is None and _PLAIN_HEADINGS.isdisjoint(map(str.casefold, cells))
            if may_be_title and _has_plain_heading(following, below):
                continue
        if start == 0 or header:
            return start
        if header is None and _is_header(cells, _sample(records[start + 1 :], cells)):
            return start
        break
    # No header follows, so only a lone text that cannot be a row is a title.
    first = _sample(records[1:], rows[0])[0]
    for start, cells in enumerate(rows[:_MOST_TITLES]):
        is_lone = not any(cells[1:]) and not is_value(cells[0]) and not is_unknown(cells[0])
        if not (is_lone and " " in cells[0] and (len(cells) == 1 or _holds_values(first))):
            return start
    return 0


def _is_header(cells: list[str], columns: list[list[str]]) -> bool | None:
    """None when the row is as likely to be either."""
    if _has_plain_heading(cells, columns):
        return True
    has_values = any(map(is_value, cells))
    names = values = words = strangers = 0
    for cell, column in zip(cells, columns, strict=True):
        if is_unknown(cell):
            continue
        if is_value(cell):
            values += 1
            strangers += len(column) > 1 and not any(map(is_value, column))
        elif _recurs(cell, column):
            words += 1
        elif _holds_values(column):
            names += 1
        elif has_values:
            # A new word is a surprise only where nearly all the others repeat.
            singles = sum(count == 1 for count in Counter(column).values())
            strangers += len(column) >= 6 and 20 * singles <= len(column)
        else:
            is_above_prose = " " not in cell and _is_prose(column)
            strangers += is_above_prose or len(set(column)) < len(column)
    if names > values + words:
        return True
    if not values + words:
        above_values = (
            cell
            for cell, column in zip(cells[1:], columns[1:], strict=True)
            if _holds_values(column)
        )
        return None if "?" in cells or "" in above_values else True
    if _counts_up(cells):
        return True if names or strangers or (len(cells) > 4 and not words) else None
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
    units = bracketed = others = 0
    for cell, column in zip(cells, columns, strict=False):
        if is_unknown(cell):
            continue
        if is_value(cell) or _recurs(cell, column):
            return False
        if _UNIT.fullmatch(cell[:40].strip("[]() ")):
            units += _holds_values(column)
        elif cell[0] in "[(" and cell[-1] in "])":
            bracketed += _holds_values(column)
        else:
            others += 1
    # One unknown word in brackets may as well be a remark, such as (lost).
    return (units > 0 or bracketed > 1) and units + bracketed >= 2 * others
