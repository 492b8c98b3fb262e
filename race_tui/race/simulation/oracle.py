"""The simulated oracle: a hidden table that answers questions."""

import numpy as np

from race_tui.race.moves import Answer, Move, Skip, contained
from race_tui.race.ranking import Question
from race_tui.support.errors import InputError
from race_tui.support.text import counted
from race_tui.table.align import RowFinder
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.notation.cells import spell_cell
from race_tui.table.table import CategoryColumn, NumberColumn, Table, TextColumn


def reply(truth: Table, question: Question) -> Move:
    """What the truth adds to a cell. It skips where it knows no more."""
    column = truth.column(question.column)
    assert not isinstance(column, TextColumn)
    true = column.cell(question.row_number)
    common = _overlap(question.known, true)
    if common == question.known:
        return Skip(question.row, question.column)
    # Only an answer typed by a person can have led a cell away from the truth.
    return Answer(question.row, question.column, question.known, common or true, common is None)


def _overlap(known: Cell, true: Cell) -> Cell | None:
    if isinstance(known, Options):
        assert isinstance(true, Options)
        return contained(known, Options(known.names & true.names))
    assert isinstance(true, Interval)
    return contained(known, Interval(max(known.low, true.low), min(known.high, true.high)))


def matched_truth(table: Table, truth: Table, source: str) -> tuple[Table, Table]:
    """Both tables with the same categories, and the truth in the table's order of rows."""
    if len(truth) != len(table):
        rows = counted(len(truth), "row")
        raise InputError(f"{source}: has {rows}, but the data has {len(table):,}")
    if table.id_name is not None and truth.id_name is not None:
        finder = RowFinder(table.row_ids)
        places = {finder.find(row): at for at, row in enumerate(truth.row_ids)}
        for row in (row for at, row in enumerate(table.row_ids) if at not in places):
            raise InputError(f"{source}: there is no row {row!r}")
        truth = truth.take(np.array([places[at] for at in range(len(table))]))
    for column in (*table.features, table.label):
        true = truth.column(column.name)
        if isinstance(column, CategoryColumn):
            assert isinstance(true, CategoryColumn)
            column = column.with_categories(true.categories)
            table = table.with_column(column)
            apart = ~(column.possible & true.possible).any(axis=1)
        else:
            assert isinstance(true, NumberColumn)
            apart = (true.high < column.low) | (true.low > column.high)
        for at in np.flatnonzero(apart)[:1].tolist():
            raise InputError(
                f"{source}, row {table.row_ids[at]}, column {column.name!r}: "
                f"this says {spell_cell(true.cell(at))}, but the data says "
                f"{spell_cell(column.cell(at))}"
            )
    return table, truth
