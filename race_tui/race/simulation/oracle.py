"""The simulated oracle: a hidden table that answers questions."""

from race_tui.race.moves import Answer, Move, Skip, contained
from race_tui.race.ranking import Question
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.table import Table


def reply(truth: Table, question: Question) -> Move:
    """What the truth adds to a cell. It skips where it knows no more."""
    true = truth.values(question.column).cell(question.row_number)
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
