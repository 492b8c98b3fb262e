"""Match the rows of another file to a table's: for predictions, truths, sheets and answers.

Ids are matched only with ids, never with the numbers given to a table that has none. Rows are
paired by their order only if nothing in the two files contradicts that order.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.notation.numbers import PLAIN_NUMBER, format_number
from race_tui.table.table import Column, NumberColumn, Table, TextColumn

_ID_NAME = re.compile(r"(?i:(.*[\W_])?(ids?|uu?id|guid|key|identifier)|id[\W_].*)|.*[a-z](Id|ID)")
_INDEX_NAME = re.compile(r"(.*[\W_])?(index|idx)|unnamed: 0.*|level_0|__index_level_0__|\.+1", re.I)
_POSITION_NAME = re.compile(r"\.?(row|line)[ _.]?(n|no|nr|num|number|names?|ids?|index)?|#", re.I)
_FEWEST_ROWS_TO_JUDGE = 5
"""On fewer rows, a column of class numbers may equal the ids by chance."""


class RowFinder:
    """Finds rows by their ids, also as a spreadsheet gives them back."""

    def __init__(self, row_ids: Sequence[str]) -> None:
        self._exact = {row: number for number, row in enumerate(row_ids)}

    def find(self, text: str) -> int | None:
        """The row that `text` names exactly, else the only one up to case and leading zeros."""
        return self._exact[text] if text in self._exact else self._loose.get(_id_key(text))

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        for row, number in self._exact.items():
            key = _id_key(row)
            found[key] = None if key in found else number
        return found


@dataclass(frozen=True, eq=False)
class Pairing:
    """Which row of another file belongs to each row of a table."""

    rows: Ints
    """Per row of the table, a row of the file. Each is used once."""
    key: str | None = None
    """The file's column that says so; None if the rows pair by their order."""

    def note(self, what: str) -> str:
        how = "by their order" if self.key is None else f"by the column {self.key}"
        return f"{what} paired with the table's rows {how}"


def pair_rows(table: Table, grid: Grid, ignored: Collection[str] = ()) -> Pairing:
    """Pair the rows one to one, or refuse. The grid's `ignored` columns are no evidence."""
    columns = {name: texts for name, texts in grid.columns.items() if name not in ignored}
    copies = {
        name: _texts(column)
        for column in table.columns
        if column.name != table.label_name and (name := match_name(column.name, grid.header))
    }
    id_name = table.id_name and match_name(table.id_name, columns)
    if id_name:
        pairing = _by_id(table, grid, id_name)
    else:
        pairing = _without_shared_id(table, grid, columns, copies)
    for name, own in copies.items():
        _require_same_rows(grid, name, own, pairing, is_ignored=name in ignored)
    return pairing


def names_rows(name: str, grid: Grid) -> bool:
    """Whether a column's name says that it holds ids or row numbers."""
    return _is_index(name, grid) or bool(_ID_NAME.fullmatch(name))


def counts_rows(texts: Sequence[str]) -> bool:
    """Whether the texts are 0, 1, 2, ... or 1, 2, 3, ..."""
    rows = _by_position(texts)
    return rows is not None and _is_in_order(rows)


def _by_id(table: Table, grid: Grid, name: str) -> Pairing:
    finder, rows = RowFinder(table.row_ids), [-1] * len(table)
    for row, text in enumerate(grid.columns[name]):
        number = finder.find(text)
        if number is None or rows[number] >= 0:
            cause = "the table has no row" if number is None else "a second line for row"
            raise InputError(f"{grid.place(row, name)}: {cause} {quoted(text)}")
        rows[number] = row
    if -1 in rows:
        lacking = quoted(table.row_ids[rows.index(-1)])
        size = f"has {counted(len(grid.rows), 'row')} for the table's {len(table):,}"
        raise InputError(f"{grid.source}: {size}, and no line for row {lacking}")
    return Pairing(np.array(rows), name)


def _without_shared_id(
    table: Table,
    grid: Grid,
    columns: Mapping[str, Sequence[str]],
    copies: Mapping[str, Sequence[str]],
) -> Pairing:
    if len(grid.rows) != len(table):
        rows = counted(len(grid.rows), "row")
        raise InputError(f"{grid.source}: has {rows}, but the table has {len(table):,}")
    for name, own in copies.items():
        # A counter in both files may have been made anew in each.
        if counts_rows(own) or (found := _matched(own, grid.columns[name])) is None:
            continue
        if not (_is_index(name, grid) and counts_rows(grid.columns[name])):
            return Pairing(found, name)
        if name in columns:
            raise InputError(
                f"{grid.source}: the column {quoted(name)} may hold the table's shuffled index or "
                "only number the rows",
                fixes=[Fix("id", name, "if it holds the table's index"), _in_order(name)],
            )
    for name, texts in columns.items():
        if name not in copies and (pairing := _by_values(table, grid, name, texts)):
            return pairing
    is_confirmed = any(
        len(set(own)) > 1 and not counts_rows(own) and tuple(own) == tuple(grid.columns[name])
        for name, own in copies.items()
    )
    for name, texts in columns.items():
        if not _are_distinct(texts) or counts_rows(texts):
            continue
        positions = _by_position(texts)
        is_numbering = positions is not None and len(texts) >= _FEWEST_ROWS_TO_JUDGE
        if not (is_numbering or names_rows(name, grid)):
            continue
        if positions is not None and (name in copies or _POSITION_NAME.fullmatch(name)):
            return Pairing(positions, name)
        if not is_confirmed:
            _refuse_stray_ids(table, grid, name, is_shuffled=positions is not None)
    return Pairing(np.arange(len(table)))


def _by_values(table: Table, grid: Grid, name: str, texts: Sequence[str]) -> Pairing | None:
    """Pair by a column that holds the table's ids, or one of its columns, under another name."""
    if not (names_rows(name, grid) or len(texts) >= _FEWEST_ROWS_TO_JUDGE or _is_worded(texts)):
        return None
    found = dict(_columns_holding(table, texts)) if _are_distinct(texts) else {}
    positions = _by_position(texts) if found else None
    if positions is None:
        return next((Pairing(rows, name) for rows in found.values()), None)
    # These are the numbers from 0 or 1 up, which may be ids as well as places.
    if table.id_name in found:
        rows = found[str(table.id_name)]
        may_be_places = _POSITION_NAME.fullmatch(name) or (
            _is_index(name, grid) and _is_in_order(positions)
        )
        if may_be_places and not np.array_equal(rows, positions):
            raise InputError(
                f"{grid.source}: the column {quoted(name)} may hold the table's ids or only "
                f"number the rows; if it holds ids, name it {quoted(str(table.id_name))}",
                fixes=[_in_order(name)] if _is_in_order(positions) else [],
            )
        return Pairing(rows, name)
    others = [own for own, rows in found.items() if not np.array_equal(rows, positions)]
    if others and _ID_NAME.fullmatch(name):
        raise InputError(
            f"{grid.source}: the column {quoted(name)} holds ids, and the table does not say "
            "which of its columns they stand for",
            fixes=[*(Fix("id", own, "if it holds these ids") for own in found), _in_order(name)],
        )
    return None


def _columns_holding(table: Table, texts: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    """The table's columns that hold just these texts, the ids first, and how each pairs rows."""
    held = {c.name: c.texts for c in table.columns if isinstance(c, TextColumn)}
    if table.id_name is not None:
        held = {table.id_name: table.row_ids, **held}
    finder = RowFinder(texts)
    for name, own in held.items():
        if finder.find(own[0]) is not None and (rows := _matched(own, texts)) is not None:
            yield name, rows


def _refuse_stray_ids(table: Table, grid: Grid, name: str, *, is_shuffled: bool) -> None:
    """Refuse a column of ids that matches nothing in the table.

    A data frame's index is let through if the table has no ids of its own.
    """
    if is_shuffled:
        cause = "numbers the rows in another order; if these are the table's rows, name it 'row'"
    elif table.id_name is not None:
        finder = RowFinder(table.row_ids)
        stray = next((text for text in grid.columns[name] if finder.find(text) is None), "")
        cause = f"does not hold the table's ids: the table has no row {quoted(stray)}"
    elif not _is_index(name, grid):
        cause = "holds ids, but the table has none to match them"
    else:
        return
    raise InputError(f"{grid.source}: the column {quoted(name)} {cause}", fixes=[_in_order(name)])


def _require_same_rows(
    grid: Grid, name: str, own: Sequence[str], pairing: Pairing, *, is_ignored: bool
) -> None:
    """Refuse a pairing under which a copy of a column holds the values of other rows."""
    texts = grid.columns[name]
    paired = [texts[row] for row in pairing.rows.tolist()]
    if paired == list(own) or (counts_rows(texts) and (is_ignored or counts_rows(own))):
        return
    ours, theirs = list(map(_value_key, own)), list(map(_value_key, paired))
    held = set(ours) - {""}
    moved = [at for at, key in enumerate(theirs) if ours[at] and key != ours[at] and key in held]
    is_shuffled = sorted(ours) == sorted(theirs)
    # Beside ids, a few such cells are corrections.
    if moved and (is_shuffled or (pairing.key is None and not is_ignored)):
        raise InputError(
            f"{grid.place(int(pairing.rows[moved[0]]), name)}: the table has "
            f"{quoted(own[moved[0]])} in this row, so the files' rows are in another order; "
            "give both files a column of the same ids",
            fixes=[] if is_shuffled else [_in_order(name)],
        )


def _in_order(name: str) -> Fix:
    return Fix("ignore", name, "if the rows are in the table's order")


def _is_index(name: str, grid: Grid) -> bool:
    return name in grid.unnamed or any(p.fullmatch(name) for p in (_INDEX_NAME, _POSITION_NAME))


def _matched(own: Sequence[str], texts: Sequence[str]) -> Ints | None:
    """Where each of `own` stands among `texts`, if both hold the same distinct values."""
    if not (_are_distinct(own) and _are_distinct(texts)):
        return None
    rows = list(map(RowFinder(texts).find, own))
    return None if None in rows or not _are_distinct(rows) else np.array(rows)


def _by_position(texts: Sequence[str]) -> Ints | None:
    """Where each number stands, if the texts are all the numbers from 0 or 1 up, in any order."""
    if not all(text.isdecimal() and len(text) < 10 for text in texts):
        return None
    numbers = np.array(list(map(int, texts)))
    rows = np.argsort(numbers)
    first = numbers[rows[0]]
    return rows if first <= 1 and _is_in_order(numbers[rows] - first) else None


def _is_in_order(rows: Ints) -> bool:
    return np.array_equal(rows, np.arange(len(rows)))


def _are_distinct(values: Sequence[object]) -> bool:
    start = values[:200]
    return len(set(start)) == len(start) and len(set(values)) == len(values)


def _is_worded(texts: Sequence[str]) -> bool:
    return not all(map(PLAIN_NUMBER.fullmatch, texts))


def _texts(column: Column) -> Sequence[str]:
    """A column's cells as text, empty where they are open."""
    if isinstance(column, TextColumn):
        return column.texts
    if isinstance(column, NumberColumn):
        texts = list(map(format_number, column.low.tolist()))
    else:
        texts = [column.categories[at] for at in column.possible.argmax(axis=1).tolist()]
    return ["" if is_open else text for text, is_open in zip(texts, column.open, strict=True)]


def _value_key(text: str) -> str:
    return format_number(float(text)) if PLAIN_NUMBER.fullmatch(text) else name_key(text)


def _id_key(text: str) -> str:
    return re.sub(r"\A0+(?=[0-9]+\Z)", "", name_key(text))
