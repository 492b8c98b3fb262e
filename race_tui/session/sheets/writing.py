"""The next questions as a sheet that survives a spreadsheet."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from race_tui.race.batch import next_questions
from race_tui.race.ranking import Question
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.support.files import require_new, stem_of
from race_tui.table.cells import Options
from race_tui.table.notation.cells import describe_cell, spell_cell
from race_tui.table.notation.names import sorted_names
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.notation.phrases import is_date
from race_tui.table.table import CategoryColumn, Table, TextColumn
from race_tui.table.write import separator_for, write_grid

_HEADER = ("row", "column", "known", "answer", "context")
_MOST_PARTS = 100
_CELL_LENGTH = 30_000  # A spreadsheet's cell holds 32,767 characters.
_MOST_LISTED = 30
_SHORT_INTEGER = re.compile(r"[0-9]{1,11}")  # Longer ones are saved as 1.23457E+11.
_DATE_OR_AMOUNT = re.compile(r"[0-9]{1,4}[-/][0-9]{1,4}|[$€£]?[0-9][0-9.,]* ?[%€]?")


def sheet_paths(path: Path, parts: int | None) -> list[Path]:
    """`path` or, in parts, `sheet-1.csv`, `sheet-2.csv` and so on. Each must be new."""
    paths = [path]
    if parts is not None:
        if not 1 <= parts <= _MOST_PARTS:
            raise InputError(f"give a number from 1 to {_MOST_PARTS}", field="parts")
        stem = stem_of(path)
        ending = path.name.removeprefix(stem)
        paths = [path.parent / f"{stem}-{part + 1}{ending}" for part in range(parts)]
    for each in paths:
        require_new(each, ("",))
    if not _is_workbook(path):
        separator_for(path)
    return paths


def write_questions(
    session: Session, path: str | Path, count: int = 20, parts: int | None = None
) -> int:
    """Write the next `count` questions, or all for 0, and say how many there were.

    Rows are dealt to the `parts` in turn. Drawn rows count only up to the first blank, so this
    way the most count while everyone works from the top.
    """
    paths = sheet_paths(Path(path), parts)
    questions, table = _questions(session, count), session.table
    turn = {row: at for at, row in enumerate(dict.fromkeys(each.row for each in questions))}
    for part, target in enumerate(paths):
        _write_sheet(target, table, [q for q in questions if turn[q.row] % len(paths) == part])
    return len(questions)


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _write_sheet(path: Path, table: Table, questions: list[Question]) -> None:
    ids = _protected(table.row_ids, {question.row for question in questions})
    names = [column.name for column in table.columns]
    # Unlike a row, a column is not found again once its leading zeros are lost.
    padded = {name: f"{{{name}}}" for name in names if re.fullmatch("0[0-9]+", name)}
    columns = _protected(names, set(names)) | padded
    rows = [
        (
            ids[question.row],
            columns[question.column],
            _known(table, question),
            "",
            _context(table, question, "\n" if _is_workbook(path) or table.item_name else "; "),
        )
        for question in questions
    ]
    if not _is_workbook(path):
        write_grid(path, _HEADER, rows)
        return
    from race_tui.session.sheets.workbook import write_workbook  # openpyxl is slow to import.

    choices = {
        column.name: (*sorted_names(column.named), "?")
        for column in table.askable
        if isinstance(column, CategoryColumn)
    }
    write_workbook(path, [_HEADER, *rows], [choices.get(each.column, ()) for each in questions])


def _questions(session: Session, count: int) -> list[Question]:
    if session.snapshot().winner is not None:
        return []
    drawn = session.draw(count or len(session.snapshot().ranking), by="sheet")
    if drawn and count:
        return session.snapshot().ranking[: min(count, drawn)]
    return next_questions(session, count)


def _protected(names: Sequence[str], wanted: set[str]) -> dict[str, str]:
    """How to write the `wanted` names. A spreadsheet turns 3-4 into a date, but leaves {3-4}."""
    uses = Counter(float(name) for name in names if PLAIN_NUMBER.fullmatch(name))

    def is_at_risk(name: str) -> bool:
        if PLAIN_NUMBER.fullmatch(name):
            return uses[float(name)] > 1 or not _SHORT_INTEGER.fullmatch(name)
        spaced = re.sub(r"\A([A-Za-z]+)(?=[0-9])", r"\1 ", name)  # MAR1 is the first of March.
        return is_date(spaced) or _DATE_OR_AMOUNT.fullmatch(name) is not None

    return {name: f"{{{name}}}" if is_at_risk(name) else name for name in wanted}


def _known(table: Table, question: Question) -> str:
    known, column = question.known, table.column(question.column)
    if isinstance(known, Options) and isinstance(column, CategoryColumn):
        is_blank = len(known.names) == len(column.categories) > _MOST_LISTED
        return "unknown" if is_blank else spell_cell(known)[:_CELL_LENGTH]
    return spell_cell(known, table.decimal)


def _context(table: Table, question: Question, after_text: str) -> str:
    cells = (
        f"{column.name}: {column.texts[question.row_number]}{after_text}"
        if isinstance(column, TextColumn)
        else f"{column.name}: {describe_cell(column.cell(question.row_number), column)}; "
        for column in table.columns
        if column.name != question.column
    )
    return "".join(cells).removesuffix("; ").rstrip()[:_CELL_LENGTH]
