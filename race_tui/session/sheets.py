"""Questions on a sheet, to be answered away from the screen."""

from dataclasses import dataclass
from pathlib import Path

from race_tui.errors import InputError
from race_tui.race.batch import next_questions
from race_tui.race.moves import Move, OutOfRangeError, Skip, contained
from race_tui.session.session import Session
from race_tui.table.grid import Grid, read_grid
from race_tui.table.names import is_unknown, match_name
from race_tui.table.notation import describe_cell, format_cell, parse_cell
from race_tui.table.table import CategoryColumn, Table, TextColumn
from race_tui.table.write import write_grid


def write_questions(session: Session, path: Path, count: int) -> int:
    """Write the next `count` questions, or all for 0, and say how many there were."""
    race, table = session.race, session.race.table
    if race.status in ("proven", "stalled"):
        raise InputError(f"{session.path}: the race is {race.status}, so there is nothing to ask")
    rows = []
    for question in next_questions(race, count):
        column = race.column(race.locate(question.row, question.column)[1])
        context = _context(table, question.row_number, question.column)
        rows.append(
            (question.row, question.column, format_cell(question.known, column), "", context)
        )
    write_grid(path, ("row", "column", "known", "answer", "context"), rows)
    return len(rows)


def _context(table: Table, row: int, asked: str) -> str:
    return "; ".join(
        f"{c.name}: {c.texts[row] if isinstance(c, TextColumn) else describe_cell(c.cell(row), c)}"
        for c in table.columns
        if c.name != asked
    )[:30_000]  # A spreadsheet's cell holds 32,767 characters.


def read_move(
    session: Session,
    row: str,
    column: str,
    text: str,
    *,
    correct: bool,
    decimal_comma: bool | None = None,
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
    given = parse_cell(text, values, decimal_comma=decimal_comma)
    if (given if correct else contained(known, given)) == known:
        return None
    try:
        return race.check_answer(row, column, given, correct=correct)
    except OutOfRangeError as error:
        raise InputError(f"{error}. If the record is wrong, pass --correct") from None


@dataclass(frozen=True)
class SheetResult:
    answers: int
    skips: int
    already_known: int


def apply_sheet(session: Session, path: Path, *, correct: bool = False) -> SheetResult:
    """Apply every filled-in line, or none if one of them is at fault."""
    grid = read_grid(path, header=True)
    row_at, column_at = _column(grid, "row"), _column(grid, "column")
    answer_at = _column(grid, "answer", "value")
    seen, moves = session.snapshot(), []
    given: dict[tuple[int, int], Move | None] = {}
    with session.all_or_nothing():
        for line, texts in enumerate(grid.rows):
            if not texts[answer_at]:
                continue
            row, column, text = texts[row_at], texts[column_at], texts[answer_at]
            try:
                move = read_move(
                    session, row, column, text, correct=correct, decimal_comma=grid.decimal_comma
                )
                if given.setdefault(session.race.locate(row, column), move) is not move and move:
                    raise InputError("an earlier line answers this cell differently")
            except InputError as error:
                raise InputError(
                    f"{grid.source}, line {grid.lines[line]} (row {row}, {column}): {error}. "
                    "Nothing was applied"
                ) from None
            moves.append(move)
            if move is not None:
                session.make(move, "sheet", seen)
    skips, known = sum(isinstance(move, Skip) for move in moves), moves.count(None)
    return SheetResult(len(moves) - skips - known, skips, known)


def _column(grid: Grid, *names: str) -> int:
    for name in filter(None, (match_name(name, grid.header) for name in names)):
        return grid.header.index(name)
    raise InputError(
        f"{grid.source}: there is no column {names[0]!r}; a sheet has the columns row, column "
        "and answer, as `export --questions` writes them"
    )
