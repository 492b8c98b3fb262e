"""Where the table stands among a file's rows: below any titles, with or without a header.

A row is judged by whether its cells fit the other rows' columns. Any doubt is a question.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import pairwise
from math import isclose

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed
from race_tui.table.formats.grid import Grid, Record, make_grid
from race_tui.table.notation.intervals import is_value
from race_tui.table.notation.names import is_unknown, name_key
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.notation.phrases import KNOWN_UNIT
from race_tui.table.options import ReadOptions

_SAMPLE_ROWS, _EDGE_ROWS, _JUDGED_COLUMNS = 200, 4, 50
_COMMENT_OR_RULE = re.compile(r"#.*|```|:?[-=]{3,}:?")
_PLAIN_HEADINGS = frozenset(["label", "class", "target", "outcome", "id"])
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median|sd|lo[dq]|mdl|[\w ]*limits?)( \(.*\))?:?", re.I
)
_NOTE = re.compile(r"\w+ ?: |\*")
_AS_NAMES = Fix("header", True, "if the first row is names")


def find_table(
    records: list[Record], options: ReadOptions, source: str, totals: bool = True
) -> Grid:
    """Every line that is left out is reported, and `options.keep_rows` brings it back."""
    skip, keep = set(options.skip_rows), set(options.keep_rows)
    records = [record for record in records if record.line not in skip]
    filled = [record for record in records if any(record.cells) or record.line in keep]
    if not filled:
        raise InputError(f"{source}: the file is empty")
    top, *rows = filled[_count_titles(filled, keep, options.header) :]
    has_header = _is_header(top.cells, rows) if options.header is None else options.header
    if has_header is None:
        cause = f"this may be column names or a row of data ({listed(top.cells, 6)})"
        fixes = [_AS_NAMES, Fix("header", False, "if it is data")]
        raise InputError(f"{source}, line {top.line}: {cause}", fixes=fixes)
    rows = [r for r in rows if r.line in keep or not _is_spare(r.cells, top.cells, has_header)]
    names, rows = (top.cells, rows) if has_header else (None, [top, *rows])
    odd = dict([*_odd_rows(rows, keep), *_odd_rows(rows[::-1], keep)] if totals else [])
    if asked := {line: text for line, text in sorted(odd.items()) if text}:
        lines = ",".join(map(str, asked))
        fixes = [Fix("skip_rows", lines, "if not data"), Fix("keep_rows", lines, "if data")]
        cause = f"this may be a heading, a summary or a note ({listed(asked.values(), 3)})"
        raise InputError(f"{source}, line {min(asked)}: {cause}", fixes=fixes)
    grid = make_grid(source, names, rows, odd)
    used = {top.line, *grid.lines}
    if not has_header:
        grid = grid.noting("No header: the columns are numbered", _AS_NAMES)
    inside = range(top.line, max(used))
    if spare := [str(n) for n, cells in records if n not in used and (any(cells) or n in inside)]:
        note = f"Skipped lines that hold no data: {listed(spare, 6)}"
        grid = grid.noting(note, Fix("keep_rows", ",".join(spare[:6]), "to read those as data"))
    return grid


def _is_spare(cells: list[str], top: list[str], is_header: bool = True) -> bool:
    """A comment, a rule, or the header of a file that was pasted below. 0, 1, 2 may be a row."""
    repeats = is_header and cells[0].lstrip("\ufeff") == top[0] and cells[1:] == top[1:]
    is_comment = _COMMENT_OR_RULE.fullmatch(cells[0]) and len(set(cells)) == 1
    return len(top) > 1 and bool(is_comment or (repeats and not all(map(str.isdecimal, top))))


def _count_titles(records: list[Record], keep: Container[int], header: bool | None) -> int:
    """Titles have fewer cells than the table. They are lone texts, or else a header follows."""
    rows = [cells for _, cells in records[:_SAMPLE_ROWS]]
    lower = rows[len(rows) // 2 :]
    used = len({at for cells in lower for at, cell in enumerate(cells) if cell})
    width = min(used, Counter(map(len, lower)).most_common(1)[0][0])
    for start, (line, cells) in enumerate(records[:_SAMPLE_ROWS]):
        count = sum(map(bool, cells)) + (len(cells) == 2 and not cells[0])
        following = rows[min(start + 1, len(rows) - 1)]
        is_plainer = _is_plain(following) > _is_plain(cells) and not any(map(is_value, following))
        is_outdone = header is None and is_plainer
        if line in keep or (len(cells) >= width and 2 * count > width and not is_outdone):
            are_lone = all(" " in r[0] and not (is_value(r[0]) or any(r[1:])) for r in rows[:start])
            if are_lone or (_is_header(cells, records[start + 1 :]) if header is None else header):
                return start
            break
    return 0


def _is_plain(cells: list[str]) -> bool:
    return not _PLAIN_HEADINGS.isdisjoint(map(str.casefold, cells))


def _is_header(cells: list[str], below: list[Record]) -> bool | None:
    """Whether a row names its columns; None if it may as well be data."""
    below = [row for row in below[: 50 * _SAMPLE_ROWS] if not _is_spare(row.cells, cells)]
    judged = _judged(cells, below)
    fits = [fit for _, fit in judged]
    if _is_plain([cell for cell, fit in judged if not fit]):
        return True
    is_partial = "?" in cells or "" in cells[1:]
    if fits.count(False) > 2 * fits.count(True) + is_partial or not (any(fits) or is_partial):
        return True
    # Columns may be named 0, 1, 2 by a data frame, or by year or wavelength.
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    steps = {after - before for before, after in pairwise(numbers)}
    counts_up = len(numbers) >= max(2, len(cells) - 2) and len(steps) == 1 and min(steps) > 0
    is_sure = all(fits) or (False not in fits and any(map(is_value, cells)))
    return False if is_sure and not (counts_up and (len(numbers) > 2 or not numbers[0])) else None


def _judged(cells: list[str], others: list[Record]) -> list[tuple[str, bool | None]]:
    """Each known cell of a row, and whether it fits the known cells from all over its column."""
    step = len(others) // _SAMPLE_ROWS + 1
    rows = [own for _, own in others[:_SAMPLE_ROWS] + others[_SAMPLE_ROWS::step]]
    known = [at for at, cell in enumerate(cells) if not is_unknown(cell)]
    places = dict.fromkeys(known[:_JUDGED_COLUMNS] + known[-_EDGE_ROWS:])
    return [(cells[at], is_value(cells[at]) or _fits(cells[at], rows, at)) for at in places]


def _fits(cell: str, rows: list[list[str]], at: int) -> bool | None:
    """Whether a word fits column `at`; None if that is too varied to tell."""
    column = [row[at] for row in rows if at < len(row) and not is_unknown(row[at])]
    if cell in column:
        return True
    if 2 * sum(map(is_value, column[:30])) >= len(column[:30]) > 0:
        return False
    if set(map(name_key, re.split("[{,|}]", cell))) & set(map(name_key, column[:50])):
        return True
    # A new word is a surprise only where the others repeat. The next two may be headings too.
    counts, rest = Counter(column), column[2:]
    return False if 20 * sum(counts[text] == 1 for text in rest) < len(rest) > 1 else None


def _is_unit(cell: str) -> bool:
    return not cell[0].isdigit() and KNOWN_UNIT.fullmatch(cell[:40].strip("[]() ")) is not None


def _odd_rows(rows: list[Record], keep: Container[int]) -> Iterator[tuple[int, str]]:
    """The leading rows that look like a summary or a note, or in which no cell fits.

    Each has its first cell to ask about, or nothing if it is surely units, a total or a footnote.
    """
    for at, (line, cells) in enumerate(rows[: min(_EDGE_ROWS, len(rows) - 1)]):
        if line in keep or "?" in cells or not (judged := _judged(cells, rows[at + 1 :])):
            return
        (first, is_usual), fits = judged[0], [fit for _, fit in judged]
        are_units = 2 * sum(_is_unit(cell) for cell, fit in judged if fit is False) > len(judged)
        is_lone = " " in first and len(rows[-1].cells) > 1 and not any(cells[1:])
        is_note = is_lone and (_NOTE.match(first) or " " not in rows[-1].cells[0])
        is_unlike = not any(fits) and (are_units or fits.count(False) > (at == 0))
        is_summary = (is_note or _SUMMARY.fullmatch(first)) and not is_usual
        is_sum = (is_summary or not cells[0]) and _adds_up(cells, rows[at + 1 :])
        if not (is_unlike or is_summary or is_sum):
            return
        is_total = is_sum or (first.lower().startswith("total") and "" in cells)
        is_footnote = is_note and " " not in rows[-1].cells[0] and _NOTE.match(first)
        yield line, "" if are_units or is_total or is_footnote else first


def _adds_up(cells: list[str], others: list[Record]) -> bool:
    """Whether a row has two or more numbers, and each is the sum of its column."""
    places = [at for at, cell in enumerate(cells) if PLAIN_NUMBER.fullmatch(cell)]
    for at in places:
        column = filter(PLAIN_NUMBER.fullmatch, (row[at] for _, row in others if at < len(row)))
        total, parts = float(cells[at]), list(map(float, column))
        if total in (0, *parts) or not isclose(total, sum(parts)):
            return False
    return len(places) > 1
