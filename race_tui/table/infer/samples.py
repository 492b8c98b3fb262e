"""A sample of each column, against which a row near the table's edge is judged."""

import re
from collections.abc import Collection

from race_tui.table.formats.records import Record
from race_tui.table.notation.intervals import is_numeric, is_value
from race_tui.table.notation.names import is_braced, is_unknown, name_key

SAMPLE_ROWS = 200


def sample_columns(records: list[Record], top: list[str]) -> list[list[str]]:
    """The known cells of each column below `top`, from rows all over the table."""
    step = len(records) // SAMPLE_ROWS + 1
    spread = records[:SAMPLE_ROWS] + records[SAMPLE_ROWS::step]
    rows = [cells for _, cells in spread if not repeats(cells, top) or any(map(is_numeric, cells))]
    return [
        [row[at] for row in rows if at < len(row) and not is_unknown(row[at])]
        for at in range(len(top))
    ]


def repeats(cells: list[str], top: list[str]) -> bool:
    """A file that was pasted below another brings its own header, and its byte order mark."""
    return len(cells) == len(top) and all(
        cell.lstrip("\ufeff").casefold() == name.casefold()
        for cell, name in zip(cells, top, strict=True)
    )


def holds_values(column: list[str]) -> bool:
    cells = column[:30]
    return bool(cells) and 2 * sum(map(is_value, cells)) >= len(cells)


def is_prose(column: Collection[str]) -> bool:
    return sum(len(text.split()) for text in column) > 3 * len(column)


def recurs(cell: str, column: list[str]) -> bool:
    """Whether the column names `cell` again, alone or in a set."""
    return not _keys(cell).isdisjoint(key for text in set(column) for key in _keys(text))


def _keys(cell: str) -> set[str]:
    names = re.split("[,;|]", cell[1:-1]) if is_braced(cell) else cell.split("|")
    return set(map(name_key, names))
