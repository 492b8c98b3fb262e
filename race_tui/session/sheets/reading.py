"""Written replies, on a sheet or on the command line, read as the table was."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from race_tui.race.moves import Answer, OutOfRangeError, Skip, contained, covers
from race_tui.race.places import value_columns
from race_tui.session.history import answerers
from race_tui.session.session import Session
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import counted, quoted
from race_tui.table.cells import Cell, Interval
from race_tui.table.formats.files import read_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.doubts import is_code
from race_tui.table.notation.answers import UnknownNameError, parse_answer, says_unknown
from race_tui.table.notation.cells import spell_cell
from race_tui.table.notation.intervals import read_notation, shown_mark
from race_tui.table.notation.names import is_braced, match_name
from race_tui.table.notation.phrases import is_date
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.table import CategoryColumn, Mark, NumberColumn, Table, ValueColumn

_MARKS: tuple[Mark, Mark] = (".", ",")


@dataclass(frozen=True)
class SheetResult:
    """How many lines of a sheet did what."""

    answers: int
    skips: int
    already_known: int

    @property
    def summary(self) -> str:
        if not self.answers + self.skips + self.already_known:
            return "Nothing was saved: the sheet's answer column is empty"
        summary = f"Saved {counted(self.answers, 'answer')}"
        if self.skips:
            summary += f" and {counted(self.skips, 'skip')}"
        if self.already_known:
            summary += f"; {counted(self.already_known, 'line')} added nothing new"
        return summary


@dataclass(frozen=True, eq=False)
class Replies:
    """Reads replies against the race as it stands. It changes nothing."""

    session: Session
    table: Table
    correct: bool
    """Whether a reply may contradict the record, or bring a new class or category."""
    person: str | None = None
    is_sheet: bool = False
    """A sheet's wider reply to an answered cell is out of date, not a correction."""
    marks: frozenset[Mark] = frozenset()
    """The decimal marks that the replies' file shows."""

    @cached_property
    def _answerers(self) -> dict[tuple[str, str], str | None]:
        return answerers(self.session)

    def move(self, row: str, column: str, text: str) -> Answer | Skip | None:
        """An answer, a skip for "unknown", or None if the reply is no news."""
        session = self.session
        number, position = session.locate(row, column)
        values, row = value_columns(self.table)[position], self.table.row_ids[number]
        if says_unknown(text, values, self.table):
            skip = Skip(row, values.name)
            return skip if values.open[number] and skip not in session.record.skipped else None
        known = values.cell(number)
        try:
            given = parse_answer(text, values, self.table, decimal=self._mark(text, values, known))
        except UnknownNameError as error:
            if self.correct and not is_date(text):
                return session.check_answer(row, column, text, correct=True)
            raise _with_advice(error, text, values) from None
        inside = contained(known, given)
        is_answered = (row, values.name) in self._answerers
        may_widen = self.correct and not (self.is_sheet and is_answered)
        if inside == known or (covers(given, known) and not may_widen):
            return None
        try:
            return session.check_answer(row, column, given, correct=self.correct and inside is None)
        except OutOfRangeError as error:
            message, when = error.message, "if the record is wrong"
            if is_answered:
                earlier = self._answerers[row, values.name] or "an earlier answer"
                message = f"{self.person or 'this answer'} says {spell_cell(given)}, but "
                message += f"{earlier} said {spell_cell(known)}"
                when = "to replace the earlier answer; to keep it, leave this one out"
            raise InputError(message, fixes=[Fix("correct", when=when)]) from None

    def _mark(self, text: str, column: ValueColumn, known: Cell) -> Mark | None:
        """How to read 1,234: as the table did or, where the marks differ, as it fits the cell."""
        notation = read_notation(text) if isinstance(column, NumberColumn) else None
        marks = {*self.marks, self.table.decimal or self._likely_mark(text)}
        if notation is None or not notation.is_ambiguous or marks in ({"."}, {","}):
            return marks.pop() if len(marks) == 1 else None
        fitting = [mark for mark in _MARKS if contained(known, notation.interval(mark))]
        if len(fitting) != 1:
            advice = "leave out the thousands mark, or add a 0 to the decimals"
            raise InputError(f"{notation.doubt}; {advice}")
        return fitting[0]

    def _likely_mark(self, text: str) -> Mark | None:
        if "," not in text or self.marks == {"."}:
            return "."
        return "," if self.marks == {","} and "." not in text else None


def _with_advice(error: UnknownNameError, text: str, column: ValueColumn) -> InputError:
    if is_date(text):
        hint = "A spreadsheet may have made this date of your answer; put that in {braces}"
        return InputError(f"{error.message}. {hint}")
    is_closed = isinstance(column, CategoryColumn) and column.declared
    fixes = (
        [] if is_closed else [Fix("correct", when=f"to add it, if {column.name} can also be that")]
    )
    hint = "" if error.suggestions else ". If you cannot tell, write ?"
    return InputError(error.message + hint, fixes=fixes)


def apply_sheet(
    session: Session,
    path: str | Path,
    *,
    by: str | None = None,
    correct: bool = False,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> SheetResult:
    """Apply every filled-in line, or none if any is at fault. `options` give the layout."""
    grid, table = read_grid(Path(path), replace(options, header=True), totals=False), session.table
    cells = zip(
        _texts(grid, "row"), _texts(grid, "column"), _texts(grid, "answer", "value"), strict=True
    )
    ids, names = set(table.row_ids), {column.name for column in table.columns}
    lines = [
        (line, _unprotected(row, ids), _unprotected(column, names), text)
        for line, (row, column, text) in zip(grid.lines, cells, strict=True)
        if text
    ]
    replies = Replies(session, table, correct, by, is_sheet=True, marks=_marks(grid, table, lines))
    faults = Questions()
    firsts: dict[tuple[int, int], tuple[int, Answer | Skip | None]] = {}
    for line, row, column, text in lines:
        try:
            move = replies.move(row, column, text)
            if isinstance(move, Answer) and not correct:
                _require_no_code(move, table)
            first_line, first = firsts.setdefault(session.locate(row, column), (line, move))
            if first != move:
                raise InputError(f"line {first_line} answers this cell differently")
        except InputError as error:
            place = f"{grid.source}, line {line} (row {row}, column {quoted(column)})"
            # The reading options are the session's, and cannot be stated again.
            fixes = [fix for fix in error.fixes if fix.field == "correct"]
            faults.append(InputError(f"{place}: {error.message}", fixes=fixes))
    if faults:
        faults[-1] = InputError(
            f"{faults[-1].message} (nothing was applied)", fixes=faults[-1].fixes
        )
    faults.refuse()
    moves = [move for _, move in firsts.values() if move is not None]
    if moves:
        session.apply(moves, "sheet", by)
    skips = sum(isinstance(move, Skip) for move in moves)
    return SheetResult(len(moves) - skips, skips, len(lines) - len(moves))


def _require_no_code(answer: Answer, table: Table) -> None:
    """A lab may return -9999 for a value that it could not measure."""
    column, cell = table.column(answer.column), answer.after
    if not (isinstance(column, NumberColumn) and isinstance(cell, Interval)) or cell.is_open:
        return
    seen = column.observed
    if cell.low <= -99 and is_code(cell.low) and (seen is None or seen.low >= 0):
        message = f"{cell.low:g} may be a code for unknown; if so, write ?"
        raise InputError(message, fixes=[Fix("correct", when="if it is a real value")])


def _marks(grid: Grid, table: Table, lines: list[tuple[int, str, str, str]]) -> frozenset[Mark]:
    """Only the numbers that the person typed show their mark; failing those, semicolons do."""
    numbers = [column.name for column in table.numbers]
    asked = {name for name in {line[2] for line in lines} if match_name(name, numbers)}
    marks = {shown_mark([text]) for _, _, column, text in lines if column in asked}
    shown = frozenset(mark for mark in marks if mark is not None)
    return frozenset([","]) if not shown and grid.delimiter == ";" else shown


def _unprotected(text: str, names: Container[str]) -> str:
    return text[1:-1] if is_braced(text) and text not in names else text


def _texts(grid: Grid, *names: str) -> Sequence[str]:
    found = next(filter(None, (match_name(name, grid.header) for name in names)), None)
    if found is None:
        raise InputError(
            f"{grid.source}: there is no column {names[0]!r}; a sheet has the columns row, column "
            "and answer, as an exported one does"
        )
    return grid.columns[found]
