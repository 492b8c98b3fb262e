"""Where the table stands among a file's rows: titles, header, odd first and last rows, and data.

A row is judged by whether its cells fit the columns below it. Any doubt is a question.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import pairwise
from math import isclose

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed
from race_tui.table.formats.grid import Grid, Record, make_grid
from race_tui.table.notation.intervals import is_value, read_notation
from race_tui.table.notation.names import is_unknown, name_key
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.notation.phrases import KNOWN_UNIT
from race_tui.table.options import ReadOptions

_SAMPLE_ROWS, _MOST_TITLES, _EDGE_ROWS, _JUDGED_COLUMNS = 200, 100, 4, 50
_COMMENT_OR_RULE = re.compile(r"#.*|```|:?[-=]{3,}:?")
_PLAIN_HEADINGS = frozenset(["label", "class", "target", "outcome", "id"])
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median|sd|lo[dq]|mdl|[\w ]*limits?)( \(.*\))?:?", re.I
)
_NOTE = re.compile(r"\w+ ?:|[*#]")


def find_table(
    records: list[Record], options: ReadOptions, source: str, totals: bool = True
) -> Grid:
    """Every line that is left out is reported, and `options.keep_rows` brings it back."""
    skip, keep = set(options.skip_rows), set(options.keep_rows)
    records = [record for record in records if record.line not in skip]
    filled = [record for record in records if any(record.cells) or record.line in keep]
    if not filled:
        raise InputError(f"{source}: the file is empty")
    first_kept = next((at for at, record in enumerate(filled) if record.line in keep), len(filled))
    start = min(_first_table_row(filled, options.header), first_kept)
    top, rows = filled[start], filled[start + 1 :]
    has_header = _is_header(top.cells, rows) if options.header is None else options.header
    if has_header is None:
        cause = f"this may be column names or a row of data ({listed(top.cells, 6)})"
        fixes = [Fix("header", True, "if it is names"), Fix("header", False, "if it is data")]
        raise InputError(f"{source}, line {top.line}: {cause}", fixes=fixes)
    rows = rows if has_header else [top, *rows]
    skipped = {line: "the title" for line, _ in filled[:start]}
    # Under the names 0, 1, 2, the same cells are a row.
    may_repeat = has_header and not all(map(str.isdecimal, top.cells))
    for line, cells in rows if len(top.cells) > 1 else ():
        if line not in keep and _COMMENT_OR_RULE.fullmatch(cells[0]) and len(set(cells)) == 1:
            skipped[line] = "comments"
        elif line not in keep and may_repeat and _repeats(cells, top.cells):
            skipped[line] = "the repeated header"
    if len(top.cells) > 1 and totals:
        skipped |= _odd_rows([r for r in rows if r.line not in skipped], keep, source)
    grid = make_grid(source, top.cells if has_header else None, rows, skipped)
    empty = (line for line, cells in records if not any(cells) and line not in keep)
    skipped |= {n: "empty rows" for n in empty if grid.lines and top.line < n < grid.lines[-1]}
    if not has_header:
        fix = Fix("header", True, "if the first row names the columns")
        grid = grid.noting("No header: the columns are numbered", fix)
    for what in dict.fromkeys(skipped.values()):
        lines = [str(line) for line in sorted(skipped) if skipped[line] == what]
        note = f"Skipped {what} on line{'s' * (len(lines) > 1)} {listed(lines, 6)}"
        grid = grid.noting(note, Fix("keep_rows", ",".join(lines[:6]), "to read that as data"))
    return grid


def _repeats(cells: list[str], top: list[str]) -> bool:
    """A file that was pasted below another brings its own header, and its byte order mark."""
    return cells[1:] == top[1:] and cells[0].lstrip("\ufeff") == top[0]


def _first_table_row(records: list[Record], header: bool | None) -> int:
    """The index of the first record below the titles, which have fewer cells than the table."""
    rows = [cells for _, cells in records[:_SAMPLE_ROWS]]
    lower = rows[min(len(rows) // 2, _MOST_TITLES) :]
    used = len({at for cells in lower for at, cell in enumerate(cells) if cell})
    lengths = Counter(len(cells) for cells in lower if len(cells) > 1)
    width = min(used, max(lengths, key=lengths.__getitem__, default=0))
    for start, (cells, following) in enumerate(pairwise([*rows[:_MOST_TITLES], []])):
        count, below = sum(map(bool, cells)), records[start + 1 :]
        if width < 2 or (len(cells) == 2 and not cells[0]):  # Row names need no heading.
            return start
        # A title with separators in it shows by the header that follows.
        is_short = len(cells) < width or count < width - 1
        is_outdone = header is None and _is_plain(following) and not _is_plain(cells)
        is_next_whole = sum(map(bool, following)) >= width and not any(map(is_value, following))
        may_be_title = (is_short or is_outdone) and is_next_whole
        if count <= max(1, width // 2) or (may_be_title and _is_header(following, below[1:])):
            continue
        # Where no header follows, short rows are data, unless they are lone texts.
        are_texts = all(" " in r[0] and not (is_value(r[0]) or any(r[1:])) for r in rows[:start])
        return start if are_texts or header or (header is None and _is_header(cells, below)) else 0
    return 0


def _is_plain(cells: list[str]) -> bool:
    return not _PLAIN_HEADINGS.isdisjoint(map(str.casefold, cells))


def _is_header(cells: list[str], below: list[Record]) -> bool | None:
    """Whether a row names its columns; None if it may as well be data."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    if len(cells) > 1 and not numbers:
        below = [row for row in below[: 50 * _SAMPLE_ROWS] if not _repeats(row.cells, cells)]
    filled = _with_columns(cells, below)
    fits = [_fits(cell, column) for cell, column in filled]
    if _is_plain([cell for (cell, _), fit in zip(filled, fits, strict=True) if not fit]):
        return True
    is_partial = "?" in cells or "" in cells[1:]
    if fits.count(False) > 2 * sum(map(bool, fits)) + is_partial or not (any(fits) or is_partial):
        return True
    # Columns may be named 0, 1, 2 by a data frame, or by year or wavelength.
    steps = {after - before for before, after in pairwise(numbers)}
    counts_up = len(numbers) >= max(2, len(cells) - 2) and len(steps) == 1 and min(steps) > 0
    is_sure = all(fits) or (False not in fits and any(map(is_value, cells)))
    return False if is_sure and not (counts_up and (len(numbers) > 2 or not numbers[0])) else None


def _with_columns(cells: list[str], below: list[Record]) -> list[tuple[str, list[str]]]:
    """Each known cell of a row, with known cells from all over its column."""
    step = len(below) // _SAMPLE_ROWS + 1
    rows = [own for _, own in below[:_SAMPLE_ROWS] + below[_SAMPLE_ROWS::step]]
    known = [at for at, cell in enumerate(cells) if not is_unknown(cell)]
    return [
        (cells[at], [row[at] for row in rows if at < len(row) and not is_unknown(row[at])])
        for at in dict.fromkeys(known[:_JUDGED_COLUMNS] + known[-_EDGE_ROWS:])
    ]


def _fits(cell: str, column: list[str]) -> bool | None:
    """Whether a cell is like those below it; None if they are too varied to tell."""
    if cell in column or is_value(cell):
        return True
    if 2 * sum(map(is_value, column[:30])) >= len(column[:30]) > 0:
        return False
    if not _names(cell).isdisjoint(name for text in column[:50] for name in _names(text)):
        return True
    # A new word is a surprise only where the others repeat. The next two may be headings too.
    counts, rest = Counter(column), column[2:]
    return False if 20 * sum(counts[text] == 1 for text in rest) < len(rest) > 1 else None


def _names(cell: str) -> set[str]:
    return set(map(name_key, re.split("[,;|]", cell[1:-1]) if cell[0] == "{" else cell.split("|")))


def _odd_rows(rows: list[Record], keep: Container[int], source: str) -> dict[int, str]:
    """The first and last lines to skip, and what each holds. Any other odd one is a question."""
    verdicts = dict(_from_the_top(rows, keep))
    verdicts |= _from_the_bottom([row for row in rows if row.line not in verdicts], keep)
    if doubtful := [row for row in rows if verdicts.get(row.line) == ""]:
        lines = ",".join(str(line) for line, _ in doubtful)
        raise InputError(
            f"{source}, line {doubtful[0].line}: this may be a heading, a summary or a note, and "
            f"no row of data ({listed(filter(None, doubtful[0].cells), 3)})",
            fixes=[Fix("skip_rows", lines, "if not data"), Fix("keep_rows", lines, "if data")],
        )
    return verdicts


def _from_the_top(rows: list[Record], keep: Container[int]) -> Iterator[tuple[int, str]]:
    """Each odd line with what it holds, or with nothing if that is a question."""
    for at, (line, cells) in enumerate(rows[: min(_EDGE_ROWS, len(rows) - 1)]):
        filled = _with_columns(cells, rows[at + 1 :])
        if line in keep or "?" in cells or not filled:
            return
        fits = [_fits(cell, column) for cell, column in filled]
        units = [cell for cell, column in filled if _is_unit(cell) and any(map(is_value, column))]
        is_summary = not fits[0] and _SUMMARY.fullmatch(filled[0][0])
        if not any(fits) and len(units) > len(filled) / 2:
            yield line, "the units"
        elif (fits.count(False) > (at == 0) and not any(fits)) or is_summary:
            yield line, ""
        else:
            return


def _is_unit(cell: str) -> bool:
    return not read_notation(cell) and bool(KNOWN_UNIT.fullmatch(cell[:40].strip("[]() ")))


def _from_the_bottom(rows: list[Record], keep: Container[int]) -> Iterator[tuple[int, str]]:
    for end in range(len(rows) - 1, 0, -1):
        line, (first, *rest) = rows[end]
        is_lone = not any(rest) and " " in first and not (read_notation(first) or is_value(first))
        is_summary = _SUMMARY.fullmatch(first) or (not first and _adds_up(rows[: end + 1]))
        if line in keep or not (is_lone or is_summary):
            return
        above = [cells[0] for _, cells in rows[:end]]
        is_under_texts = bool(rest) and 2 * sum(" " in text for text in above) > len(above)
        if (first and first in above) or (is_lone and is_under_texts and not _NOTE.match(first)):
            return
        if is_lone:
            is_apart = line - rows[end - 1].line > rows[1].line - rows[0].line
            is_footnote = (is_apart or _NOTE.match(first)) and not is_under_texts
            yield line, "the footnote" if is_footnote else ""
        else:
            is_total = ("total" in first.lower() and "" in rest) or _adds_up(rows[: end + 1])
            yield line, "the total" if is_total else ""


def _adds_up(rows: list[Record]) -> bool:
    """Whether each number in the last row is the sum of those above it."""
    last, is_sum = rows[-1].cells, []
    for at in (at for at, cell in enumerate(last) if PLAIN_NUMBER.fullmatch(cell)):
        texts = (cells[at] for _, cells in rows if at < len(cells))
        *parts, total = map(float, filter(PLAIN_NUMBER.fullmatch, texts))
        is_sum.append(len(parts) > 1 and total not in (0, *parts) and isclose(total, sum(parts)))
    return all(is_sum) and len(is_sum) > (0 if last[0] else 1)
