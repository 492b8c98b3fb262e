"""Questions on a sheet, to be answered away from the screen."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from race_tui.race.batch import next_questions
from race_tui.race.moves import Answer, Move, OutOfRangeError, Skip, contained
from race_tui.race.race import Race
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.support.text import counted, quoted
from race_tui.table.cells import Cell, Options
from race_tui.table.formats.grid import Grid, read_grid
from race_tui.table.notation.answers import parse_answer
from race_tui.table.notation.cells import describe_cell, spell_cell
from race_tui.table.notation.dates import is_date
from race_tui.table.notation.decimal_mark import shown_mark
from race_tui.table.notation.names import is_braced, is_unknown, match_name, name_key
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.options import ReadOptions
from race_tui.table.table import CategoryColumn, Mark, Table, TextColumn, ValueColumn
from race_tui.table.write import write_grid

_CELL_LENGTH = 30_000  # A spreadsheet's cell holds 32,767 characters.
_SHORT_INTEGER = re.compile(r"[0-9]{1,11}")  # Longer ones are saved as 1.23457E+11.
_TWO_NUMBERS = re.compile(r"[0-9]{1,4}[-/][0-9]{1,4}")


def write_questions(session: Session, path: Path, count: int) -> int:
    """Write the next `count` questions, or all for 0, and say how many there were."""
    race, table = session.race, session.race.table
    questions = [] if race.status == "proven" else next_questions(race, count)
    ids = _kept_apart(table.row_ids)
    rows = [
        (
            ids[question.row_number],
            question.column,
            spell_cell(question.known)[:_CELL_LENGTH],
            "",
            _context(table, question.row_number, question.column),
        )
        for question in questions
    ]
    write_grid(path, ("row", "column", "known", "answer", "context"), rows)
    return len(rows)


def _kept_apart(ids: Sequence[str]) -> list[str]:
    """A spreadsheet would turn the id 1.10 into its neighbour 1.1, but leaves {1.10} alone."""
    numbers = {row: f"{float(row):.15g}" for row in ids if PLAIN_NUMBER.fullmatch(row)}
    uses = Counter(numbers.values())
    merged = {row for row, number in numbers.items() if uses[number] > 1}
    return [f"{{{row}}}" if row in merged or _is_rewritten(row) else row for row in ids]


def _is_rewritten(row: str) -> bool:
    """Whether a spreadsheet may give this id back as a date, or as another spelling of a number."""
    if PLAIN_NUMBER.fullmatch(row):
        return not _SHORT_INTEGER.fullmatch(row)
    spaced = re.sub(r"\A([A-Za-z]+)(?=[0-9])", r"\1 ", row)  # MAR1 is the first of March.
    return is_date(spaced) or _TWO_NUMBERS.fullmatch(row) is not None


def _context(table: Table, row: int, asked: str) -> str:
    return "; ".join(
        f"{c.name}: {c.texts[row] if isinstance(c, TextColumn) else describe_cell(c.cell(row), c)}"
        for c in table.columns
        if c.name != asked
    )[:_CELL_LENGTH]


def read_move(
    session: Session,
    row: str,
    column: str,
    text: str,
    *,
    correct: bool,
    decimal: Mark | None = None,
) -> Move | None:
    """What a written reply does: an answer, a skip for "unknown", or None if it is no news."""
    race = session.race
    number, position = race.locate(row, column)
    values, row = race.column(position), race.table.row_ids[number]
    known = values.cell(number)
    is_class = isinstance(values, CategoryColumn) and match_name(text, values.categories)
    if is_unknown(text) and not is_class:
        is_news = known.is_open and Skip(row, values.name) not in race.skipped
        return race.check_skip(row, column) if is_news else None
    given = _parsed(text, values, race.table, decimal)
    inside = contained(known, given)
    if inside == known or (not correct and _covers(given, known)):
        return None
    try:
        return race.check_answer(row, column, given, correct=correct and inside is None)
    except OutOfRangeError as error:
        raise InputError(f"{error}. If the record is wrong, pass --correct") from None


def _parsed(text: str, column: ValueColumn, table: Table, decimal: Mark | None) -> Cell:
    try:
        return parse_answer(text, column, table, decimal=decimal)
    except InputError as error:
        if not is_date(text):
            hint = ". If you cannot tell, write ?" * (not any(map(str.isdigit, text)))
        elif isinstance(column, CategoryColumn):
            hint = ". A spreadsheet may have made this date of your answer; put that in {braces}"
        else:
            raise
        raise InputError(f"{error}{hint}") from None


def _covers(wider: Cell, cell: Cell) -> bool:
    if isinstance(wider, Options):
        return isinstance(cell, Options) and cell.names <= wider.names
    return not isinstance(cell, Options) and wider.low <= cell.low and cell.high <= wider.high


@dataclass(frozen=True)
class SheetResult:
    answers: int
    skips: int
    already_known: int

    @property
    def summary(self) -> str:
        if not self.answers + self.skips + self.already_known:
            return "Nothing was saved: the sheet's answer column is empty"
        skips = f" and {counted(self.skips, 'skip')}" * bool(self.skips)
        old = f"; {counted(self.already_known, 'line')} added nothing new"
        return f"Saved {counted(self.answers, 'answer')}{skips}{old * bool(self.already_known)}"


def apply_sheet(session: Session, path: Path, *, correct: bool = False) -> SheetResult:
    """Apply every filled-in line, or none if one of them is at fault."""
    grid = read_grid(path, ReadOptions(header=True))
    row_at, column_at = _column(grid, "row"), _column(grid, "column")
    answer_at = _column(grid, "answer", "value")
    replies = [
        (line, texts[row_at], texts[column_at], texts[answer_at])
        for line, texts in zip(grid.lines, grid.rows, strict=True)
        if texts[answer_at]
    ]
    # Only what the person typed shows their decimal mark.
    mark = shown_mark(text for *_, text in replies)
    race, seen, moves = session.race, session.snapshot(), []
    first_replies: dict[tuple[int, int], tuple[int, str]] = {}
    with session.all_or_nothing():
        for line, written_row, column, text in replies:
            try:
                row = _row_id(written_row, race.table)
                cell = race.locate(row, column)
                first_line, first_text = first_replies.setdefault(cell, (line, text))
                if name_key(first_text) != name_key(text):
                    raise InputError(f"line {first_line} answers this cell differently")
                move = read_move(session, row, column, text, correct=correct, decimal=mark)
            except InputError as error:
                raise InputError(
                    f"{grid.source}, line {line} (row {written_row}, column {quoted(column)}): "
                    f"{error}. Nothing was applied"
                ) from None
            if isinstance(move, Answer) and _widens_an_answer(move, race):
                move = None
            moves.append(move)
            if move is not None:
                session.make(move, "sheet", seen)
    skips, known = sum(isinstance(move, Skip) for move in moves), moves.count(None)
    return SheetResult(len(moves) - skips - known, skips, known)


def _widens_an_answer(move: Answer, race: Race) -> bool:
    """Such a line is only out of date: --correct was meant for another."""
    return _covers(move.after, move.before) and any(
        isinstance(old, Answer) and (old.row, old.column) == (move.row, move.column)
        for old in race.moves
    )


def _row_id(text: str, table: Table) -> str:
    return text[1:-1] if is_braced(text) and text not in table.row_ids else text


def _column(grid: Grid, *names: str) -> int:
    for name in filter(None, (match_name(name, grid.header) for name in names)):
        return grid.header.index(name)
    raise InputError(
        f"{grid.source}: there is no column {names[0]!r}; a sheet has the columns row, column "
        "and answer, as `export --questions` writes them"
    )
