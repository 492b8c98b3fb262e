"""Rows between the header and the data: units, detection limits and what survey tools add."""

import re
from collections.abc import Container

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed
from race_tui.table.formats.records import Record
from race_tui.table.infer.samples import holds_values, recurs, sample_columns
from race_tui.table.notation.intervals import is_value, read_notation
from race_tui.table.notation.names import is_unknown
from race_tui.table.notation.phrases import KNOWN_UNIT, NO_ANSWER

_MOST_ROWS = 5
_EVERY_CELL = {
    "the rule": re.compile(r":?[-=]{3,}:?"),
    "the column widths": re.compile(r"[0-9]{1,3}[snd]"),  # USGS's RDB format.
    "the import ids": re.compile(r'\{"ImportId".*'),  # Qualtrics.
    "the column types": re.compile(
        r"continuous|discrete|string|numeric|nominal|categorical|integer|float(64)?|int(64)?|meta"
        r"|object|bool(ean)?|real|double|<(dbl|chr|int|fct|lgl)>",
        re.IGNORECASE,
    ),
}
_ANSWER_KINDS = frozenset(["Response", "Open-Ended Response"])  # SurveyMonkey.
_LIMIT_HEADING = re.compile(
    r"(l?lo[dqr]|[mp]?[dq]l|m?rl|(\w+ )?(detection|reporting|quantif\w+|quantit\w+) limits?"
    r"|limits? of \w+|units?|(\w+ )?guidelines?( values?)?)( ?\(.*\))?:?",
    re.IGNORECASE,
)


def metadata_rows(
    header: list[str], body: list[Record], keep: Container[int], source: str
) -> list[tuple[int, str]]:
    """The line of each such row, and what it holds. A row that may as well be data is refused."""
    found: list[tuple[int, str]] = []
    for at, (line, cells) in enumerate(body[:_MOST_ROWS]):
        if line in keep or at + 1 == len(body):
            break
        # A name that is merged over two rows of a workbook stands in both.
        names = dict(enumerate(header))
        own = ["" if cell == names.get(place) else cell for place, cell in enumerate(cells)]
        columns = sample_columns(body[at + 1 :], header)
        what = _kind_of_row(own, columns, is_below_units=bool(found))
        if what is None and _is_every_cell("the import ids", body[at + 1].cells):
            what = "the questions"
        if what is None and _looks_like_questions(own, columns):
            cause = f"this may be a second row of headings ({listed(filter(None, cells), 3)})"
            raise doubtful_rows([line], cause, source)
        if what is None:
            break
        found.append((line, what))
    return found


def doubtful_rows(lines: list[int], cause: str, source: str) -> InputError:
    numbers = ",".join(map(str, lines))
    fixes = [Fix("skip_rows", numbers, "if not data"), Fix("keep_rows", numbers, "if data")]
    return InputError(f"{source}, line {lines[0]}: {cause}", fixes=fixes)


def _is_every_cell(what: str, cells: list[str]) -> bool:
    return any(cells) and all(_EVERY_CELL[what].fullmatch(cell) for cell in cells if cell)


def _kind_of_row(cells: list[str], columns: list[list[str]], *, is_below_units: bool) -> str | None:
    filled = [(cell, column) for cell, column in zip(cells, columns, strict=False) if cell]
    if not filled:
        return None
    is_new = not any(recurs(cell, column) for cell, column in filled)
    for what in _EVERY_CELL:
        if _is_every_cell(what, cells) and (what == "the rule" or (is_new and len(filled) > 1)):
            return what
    if any(cell in _ANSWER_KINDS and not recurs(cell, column) for cell, column in filled):
        return "the kinds of answer"
    if _is_units(cells, columns):
        return "the units"
    # A row of limits says nothing in the columns of words, such as the label.
    first, *rest = filled
    is_headed = bool(_LIMIT_HEADING.fullmatch(first[0])) and not recurs(*first)
    if is_headed and rest and all(holds_values(column) for _, column in rest):
        return "the limits"
    if is_below_units and all(_has_unit(cell) and holds_values(column) for cell, column in filled):
        return "the limits"
    return None


def _has_unit(cell: str) -> bool:
    notation = read_notation(cell)
    return notation is not None and any(map(str.isalpha, notation.unit))


def _is_units(cells: list[str], columns: list[list[str]]) -> bool:
    if set(cells) == {"", "-"}:
        return True
    if "?" in cells:
        return False
    units = bracketed = others = 0
    for cell, column in zip(cells, columns, strict=False):
        if is_unknown(cell):
            continue
        if read_notation(cell) or is_value(cell) or recurs(cell, column):
            return False
        if KNOWN_UNIT.fullmatch(cell[:40].strip("[]() ")):
            units += holds_values(column)
        elif cell[0] in "[(" and cell[-1] in "])":
            bracketed += holds_values(column)
        else:
            others += 1
    # One unknown word in brackets may as well be a remark, such as (lost).
    return (units > 0 or bracketed > 1) and units + bracketed >= 2 * others


def _looks_like_questions(cells: list[str], columns: list[list[str]]) -> bool:
    """New phrases above several columns that otherwise hold numbers or a few repeated words."""
    are_phrases = []
    for cell, column in zip(cells, columns, strict=False):
        if is_unknown(cell) or NO_ANSWER.fullmatch(cell) or not column:
            continue
        if is_value(cell) or recurs(cell, column):
            return False
        if holds_values(column) or 2 * len(set(column)) <= len(column):
            are_phrases.append(" " in cell and len(cell) > max(map(len, column)))
    return sum(are_phrases) >= max(2, len(are_phrases) / 2)
