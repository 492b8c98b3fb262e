"""An earlier session's answers as known cells of a new race's table."""

from collections import defaultdict
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from race_tui.models.pool import Pool
from race_tui.race.moves import Answer, overlap
from race_tui.race.recording.new_names import for_models, widened
from race_tui.session.history import answerers
from race_tui.session.session import Session
from race_tui.session.storage.paths import located
from race_tui.support.errors import InputError
from race_tui.support.text import counted, listed
from race_tui.table.align import RowFinder
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.table import (
    OTHER,
    CategoryColumn,
    NumberColumn,
    Reused,
    Table,
    TextColumn,
    ValueColumn,
)


def reuse(
    session: str | Path, table: Table, pool: Pool | None = None
) -> tuple[Table, Pool | None, str]:
    """Fill in the session's answers by row id and column. Its file is only read.

    It gives the table, the pool with any classes that the answers bring, and a note of their count.
    """
    source = Session.open(located(Path(session)), lazy=True)
    then, now = ({name_key(c.name) for c in each.columns} for each in (source.table, table))
    if table.id_name is None and then & now <= {name_key(table.label.name)}:
        raise InputError(
            "the table has no ids, and no column to show that its rows are the earlier ones; "
            "give it a column of ids",
            field="reuse",
        )
    earlier = _answers(source)
    finder, names = RowFinder(table.row_ids), [column.name for column in table.askable]
    records, changed = list(table.reused), dict[str, str]()
    cells: dict[str, dict[int, Cell]] = defaultdict(dict)
    for old in earlier:
        row, name = finder.find(old.row), match_name(old.column, names)
        if row is not None and name == table.label_name:
            table = _with_classes(table, old.after)
        if row is None or name is None or (after := _in(table.values(name), old.after)) is None:
            records.append(old)
            continue
        given = table.values(name).cell(row)
        # A correction holds as long as the table has the value that it corrected.
        is_as_before = old.before is not None and given == _in(table.values(name), old.before)
        cell = after if is_as_before else overlap(given, after)
        column = name if cell is None else _changed_column(old, table, row)
        if cell is None or column:
            changed[table.row_ids[row]] = str(column)
            continue
        cells[name][row] = cell
        records.append(old._replace(row=table.row_ids[row], column=name, fingerprint=None))
    if changed:
        raise InputError(
            f"{counted(len(changed), 'answered row')} changed since {session}: "
            f"{listed((f'{row} (in {column})' for row, column in changed.items()), 5)}. Give a "
            "changed row a new id, or rename a column that has no bearing on the answers",
            field="reuse",
        )
    for name, filled in cells.items():
        table = table.with_column(table.values(name).with_cells(filled))
    pool = None if pool is None else widened(pool, table)
    count = sum(map(len, cells.values()))
    note = f"Reused {count:,} of {counted(len(earlier), 'answer')} from {session}"
    if count < len(earlier):
        note += "; the others fit no cell of this table, and are kept for a later race"
    distinct = {(each.row, each.column): each for each in records}
    return replace(table, reused=tuple(distinct.values())), pool, note


def _answers(session: Session) -> list[Reused]:
    """The last answer to each cell, whether the session got it, reused it or only kept it."""
    table, people = session.table, answerers(session)
    found = {(each.row, each.column): each for each in table.reused}
    for move in session.moves:
        if isinstance(move, Answer):
            key = move.row, move.column
            column = session.problem.table.values(move.column)
            was_blank = isinstance(column, CategoryColumn) and column.blank[session.locate(*key)[0]]
            before = found[key].before if key in found else None if was_blank else move.before
            found[key] = Reused(*key, before, move.after, people[key])
    finder, answered = RowFinder(table.row_ids), defaultdict(set)
    for row, name in found:
        answered[row].add(name_key(name))

    def with_fingerprint(answer: Reused) -> Reused:
        if answer.fingerprint is not None or (row := finder.find(answer.row)) is None:
            return answer
        cells = _fingerprint(table, row).items()
        others = {name: cell for name, cell in cells if name not in answered[answer.row]}
        return answer._replace(fingerprint=others)

    return list(map(with_fingerprint, found.values()))


def _fingerprint(table: Table, row: int) -> dict[str, Cell]:
    """The row's cells that say anything. Words are digests, so that no dropped text lives on."""
    cells: dict[str, Cell] = {}
    for column in table.columns:
        if isinstance(column, NumberColumn):
            cells[name_key(column.name)] = column.cell(row)
            continue
        if isinstance(column, TextColumn):
            words = {column.texts[row]} - {""}
        else:
            words = set() if column.blank[row] else set(column.cell(row).names)
        if words and OTHER not in words:
            cells[name_key(column.name)] = Options(frozenset(map(_digest, words)))
    return cells


def _digest(text: str) -> str:
    return sha256(name_key(text).encode(errors="replace")).hexdigest()[:12]


def _changed_column(answer: Reused, table: Table, row: int) -> str | None:
    """A column that cannot hold the same value in the answered row and in this one."""
    then, now = answer.fingerprint or {}, _fingerprint(table, row)
    shared = [name for name, cell in then.items() if type(now.get(name)) is type(cell)]
    return next((name for name in shared if overlap(then[name], now[name]) is None), None)


def _with_classes(table: Table, label: Cell) -> Table:
    if isinstance(label, Interval) or table.label.declared:
        return table
    new = sorted(name for name in label.names if not match_name(name, table.classes))
    return table.with_column(table.label.with_categories(new)) if new else table


def _in(column: ValueColumn, cell: Cell) -> Cell | None:
    """The cell in the column's own names, or None if the column cannot hold it."""
    if not isinstance(column, CategoryColumn):
        return cell if isinstance(cell, Interval) else None
    if isinstance(cell, Interval):
        return None
    names = frozenset(match_name(name, column.categories) or name for name in cell.names)
    held = for_models(Options(names), column)
    return held if isinstance(held, Options) and held.names else None
