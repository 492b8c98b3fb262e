"""Match the rows of another file to a table's: for predictions, truths, sheets and answers.

Rows pair by a column that both hold, or else by their order unless a column speaks against it.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import headings
from race_tui.table.infer.column_types import counts_rows
from race_tui.table.notation.cells import spell_cell
from race_tui.table.notation.names import match_name, value_key
from race_tui.table.table import CategoryColumn, Column, Table, TextColumn
from race_tui.table.write import per_row

ABSENT = -1
_FEWEST_ROWS_TO_JUDGE = 5
"""On fewer rows, a column of class numbers may equal the ids by chance."""


class RowFinder:
    """Finds rows by their ids, also as a spreadsheet gives them back."""

    def __init__(self, row_ids: Sequence[str]) -> None:
        self._exact = {row: number for number, row in enumerate(row_ids)}

    def find(self, text: str) -> int | None:
        """The row that `text` names exactly, else the only one up to case and leading zeros."""
        return self._exact[text] if text in self._exact else self._loose.get(value_key(text))

    @cached_property
    def _loose(self) -> dict[object, int]:
        uses = Counter(map(value_key, self._exact))
        return {key: at for row, at in self._exact.items() if uses[key := value_key(row)] == 1}


class Pairing(NamedTuple):
    """Which row of another file belongs to each row of a table."""

    rows: Ints
    """Per row of the table, a row of the file or `ABSENT`. Each is used once."""
    key: str | None = None
    """The file's column that says so; None if the rows pair by their order."""

    def note(self, what: str) -> str:
        how = "by their order" if self.key is None else f"by the column {self.key}"
        return f"{what} paired with the table's rows {how}"


def shared_key(table: Table, grid: Grid) -> tuple[str, Sequence[str]] | None:
    """The file's column that has the name of the table's ids, and those ids."""
    named = [c for c in table.columns if isinstance(c, TextColumn) and headings.names_ids(c.name)]
    for name, ids in [(table.id_name or "", table.row_ids), *((c.name, c.texts) for c in named)]:
        if (key := match_name(name, grid.header)) and _are_distinct(ids):
            texts = grid.columns[key]  # tidymodels calls its column of folds `id`.
            is_unrelated = not _are_distinct(texts) and _matched(texts[:1], RowFinder(ids)) is None
            return None if is_unrelated else (key, ids)
    return None


def with_rows_of(table: Table, grid: Grid) -> Table:
    """The table, and an unlabelled row for each id that only the file has."""
    key, ids = shared_key(table, grid) or ("", ())
    finder = RowFinder(ids)
    lines = {text: line for line, text in enumerate(grid.columns.get(key, ())) if text}
    new = {str(text): line for text, line in lines.items() if finder.find(text) is None}
    # With a row that the file lacks, these are more likely other ids than more rows.
    if not new or len(lines) - len(new) < len(table):
        return table
    columns: list[Column] = []
    for column in (as_context(c) if c in table.features else c for c in table.columns):
        if isinstance(column, TextColumn):
            own = grid.columns.get(match_name(column.name, grid.header) or "")
            more = (str(own[line]) if own else "" for line in new.values())
            columns.append(replace(column, texts=(*column.texts, *more)))
        elif isinstance(column, CategoryColumn):
            possible = np.pad(column.possible, ((0, len(new)), (0, 0)), constant_values=True)
            blank = np.pad(column.blank, (0, len(new)), constant_values=True)
            columns.append(column.with_possible(possible, blank=blank))
    numbers = map(str, range(len(table) + 1, len(table) + len(new) + 1))
    row_ids = (*table.row_ids, *(new if ids is table.row_ids else numbers))
    return replace(table, row_ids=row_ids, columns=tuple(columns))


def pair_rows(
    table: Table, grid: Grid, ignored: Collection[str] = (), absent: Sequence[Fix] | None = ()
) -> Pairing:
    """Pair the rows one to one, or refuse. The grid's `ignored` columns are no evidence.

    `absent` are the ways out if the file lacks a row; with None, it may.
    """
    copies: dict[str, Sequence[str]] = {
        name: as_context(column).texts
        for column in table.columns
        if column.name != table.label_name and (name := match_name(column.name, grid.header))
    }
    if (shared := shared_key(table, grid)) and shared[0] not in ignored:
        pairing = _by_id(grid, *shared)
        if absent is not None and ABSENT in pairing.rows:
            lacking = quoted(shared[1][int(pairing.rows.argmin())])
            size = f"has {counted(len(grid.rows), 'row')} for the table's {len(table):,}"
            raise InputError(f"{grid.source}: {size}, and no line for row {lacking}", fixes=absent)
    elif len(grid.rows) != len(table):
        size = f"has {counted(len(grid.rows), 'row')}, but the table has {len(table):,}"
        raise InputError(f"{grid.source}: {size}; give both files a column of the same ids")
    else:
        pairing = _by_values(table, grid, copies, ignored)
    for name, own in copies.items():
        _require_same_rows(grid, name, own, pairing, is_ignored=name in ignored)
    return pairing


def as_context(column: Column) -> TextColumn:
    """The column as texts, which are empty where it is open."""
    if isinstance(column, TextColumn):
        return column
    texts = per_row(column, lambda cell: "" if cell.is_open else spell_cell(cell))
    return TextColumn(column.name, tuple(texts), "context")


def _by_id(grid: Grid, key: str, ids: Sequence[str]) -> Pairing:
    finder, rows = RowFinder(ids), [ABSENT] * len(ids)
    for row, text in enumerate(grid.columns[key]):
        number = finder.find(text)
        if number is None or rows[number] != ABSENT:
            cause = "the table has no row" if number is None else "a second line for row"
            message = f"{grid.place(row, key)}: {cause} {quoted(text)}"
            raise InputError(message, fixes=[*grid.skip_fixes(row), _in_order(key)])
        rows[number] = row
    return Pairing(np.array(rows), key)


def _by_values(
    table: Table, grid: Grid, copies: dict[str, Sequence[str]], ignored: Collection[str]
) -> Pairing:
    """By a column that holds the table's ids, context or places, under any name; else by order."""
    held = {c.name: c.texts for c in table.columns if isinstance(c, TextColumn)}
    held = ({table.id_name: table.row_ids} if table.id_name else {}) | held
    held = {name: own for name, own in held.items() if _are_distinct(own)}
    order, doubts = np.arange(len(table)), []
    for name, texts in grid.columns.items():
        is_named = headings.names_rows(name) or name in grid.unnamed
        is_telling = is_named or len(texts) >= _FEWEST_ROWS_TO_JUDGE or not texts[0].isdecimal()
        if name in ignored or not is_telling or not _are_distinct(texts):
            continue
        finder, is_counter = RowFinder(texts), counts_rows(texts)
        for own_name, own in held.items():
            if (rows := _matched(own, finder)) is None:
                continue
            # A counter may have been made anew in either file.
            if not is_counter and (own_name == table.id_name or not counts_rows(own)):
                return Pairing(rows, name)
            if not np.array_equal(rows, order) and is_named:
                fixes = [Fix("id", own_name, f"if both hold the same ids; then name it {own_name}")]
                doubts.append((name, f"may hold the ids in {own_name}, or number the rows", fixes))
        first = 0 if "0" in texts else 1
        places = _matched(list(map(str, range(first, first + len(texts)))), finder)
        if is_counter:
            continue
        if places is not None and headings.PLACE.fullmatch(name):
            return Pairing(places, name)
        if places is not None:
            doubts.append((name, "numbers the rows in another order; if so, name it 'row'", []))
        elif headings.names_ids(name) or (is_named and table.id_name):
            doubts.append((name, "holds ids that match no column of the table", []))
    is_confirmed = any(
        len(set(own)) > 1 and not counts_rows(own) and tuple(own) == tuple(grid.columns[name])
        for name, own in copies.items()
    )
    for name, cause, fixes in [] if is_confirmed else doubts[:1]:
        message = f"{grid.source}: the column {quoted(name)} {cause}"
        raise InputError(message, fixes=[*fixes, _in_order(name)])
    return Pairing(order)


def _require_same_rows(
    grid: Grid, name: str, own: Sequence[str], pairing: Pairing, *, is_ignored: bool
) -> None:
    """Refuse a pairing under which a copy of a column holds the values of other rows."""
    texts = grid.columns[name]
    paired = [
        own[at] if row == ABSENT else texts[row] for at, row in enumerate(pairing.rows.tolist())
    ]
    if paired == list(own) or (counts_rows(texts) and (is_ignored or counts_rows(own))):
        return
    ours, theirs = list(map(value_key, own)), list(map(value_key, paired))
    held = set(ours) - {""}
    moved = [at for at, key in enumerate(theirs) if own[at] and key != ours[at] and key in held]
    is_shuffled = Counter(ours) == Counter(theirs)
    # Beside ids, a few such cells are corrections.
    if moved and (is_shuffled or (pairing.key is None and not is_ignored)):
        place, ours_there = grid.place(int(pairing.rows[moved[0]]), name), quoted(own[moved[0]])
        cause = f"the table has {ours_there} here, so the files' rows are in another order"
        fixes = [] if is_shuffled else [_in_order(name)]
        raise InputError(f"{place}: {cause}; give both a column of the same ids", fixes=fixes)


def _in_order(name: str) -> Fix:
    return Fix("ignore", name, "if the rows are in the table's order")


def _matched(own: Sequence[str], finder: RowFinder) -> Ints | None:
    """Where the finder has each of `own`, if it has them all."""
    if finder.find(own[0]) is None:
        return None
    rows = list(map(finder.find, own))
    return None if None in rows or not _are_distinct(rows) else np.array(rows)


def _are_distinct(values: Sequence[object]) -> bool:
    start = values[:200]
    return len(set(start)) == len(start) and len(set(values)) == len(values)
