"""The number columns of a table, read together since they share one decimal mark.

A number that proves its own mark, such as `0,5`, is always read by it. For `1,234` and `1.234`, the
column's own numbers decide, then the stated mark, then the other columns.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import inf

import numpy as np

from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import quoted
from race_tui.table.infer import doubts
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.intervals import not_a_number, only_mark
from race_tui.table.notation.names import name_key
from race_tui.table.notation.numbers import AMBIGUOUS_NUMBER, PointText
from race_tui.table.notation.phrases import CURRENCY_SIGNS, MONEY_POWERS
from race_tui.table.table import Mark, NumberColumn, Table

_MOST_FAULTS = 20
_MARK_FIXES = (
    Fix("decimal", ".", "if 1.500 is one and a half, and 1,500 is fifteen hundred"),
    Fix("decimal", ",", "if 1,500 is one and a half, and 1.500 is fifteen hundred"),
)
_PADDED = re.compile(r"\.[0-9]{2}0(?![0-9])")
_WHOLE = re.compile(r"(?<![0-9.,])[0-9]{2,3}(?![0-9]|[.,][0-9])")
_CHOICES = re.compile(r"[0-9](,[0-9])*")


def read_numbers(
    columns: Sequence[ColumnTexts], stated: Mark | None, template: Table | None, faults: Questions
) -> tuple[dict[str, NumberColumn], Mark | None]:
    """The columns that can be read, by name, and their decimal mark, or else the `template`'s."""
    shown = {column.name: _shown_marks(column) for column in columns}
    in_table: set[Mark] = set().union(*shown.values())
    usual = template.decimal if template else None
    in_table = in_table or ({usual} if usual else set())
    # Where the template has large values, 15.000 may well mean 15000.
    seen = {name_key(each.name): each.observed for each in template.numbers} if template else {}
    large = {key for key, ends in seen.items() if ends and ends.high >= 100 and in_table == {usual}}
    marks: dict[str, Mark] = {}
    with faults.noting():  # One option settles the mark, so it is asked about once.
        with_commas = [column for column in columns if "," in shown[column.name]]
        if stated is None and with_commas and all(map(_may_be_choices, with_commas)):
            column = with_commas[0]
            text = next(text for text in column.counts if "," in text)
            fixes = [Fix("categories", column.name, "if a list"), Fix("decimal", ",", "if not")]
            raise column.refusal(text, f"{quoted(text)} may be a number or a list", fixes)
        for column in columns:
            own = shown[column.name] or (in_table if name_key(column.name) in large else set())
            marks[column.name] = _column_mark(column, own, in_table, stated)
    read = {}
    for column in columns:
        with faults.noting():
            read[column.name] = _read_column(column, marks.get(column.name, column.separator))
    return read, stated or only_mark(in_table)


def _shown_marks(column: ColumnTexts) -> set[Mark]:
    marks = {notation.shows for notation in column.notations.values() if notation.shows}
    mark = column.separator
    typed = (text for text in column.plain_texts if type(text) is not PointText)
    if mark in column.joined and any(mark in t and not _is_ambiguous(t) for t in typed):
        marks.add(mark)
    return marks


def _may_be_choices(column: ColumnTexts) -> bool:
    """A survey writes the ticked boxes 1 and 3 as `1,3`."""
    return column.grid.delimiter != ";" and all(
        _CHOICES.fullmatch(text) and text.split(",") == sorted(set(text.split(",")))
        for text in column.counts
    )


def _is_ambiguous(text: str) -> bool:
    return type(text) is not PointText and AMBIGUOUS_NUMBER.fullmatch(text) is not None


def _column_mark(
    column: ColumnTexts, own: set[Mark], in_table: set[Mark], stated: Mark | None
) -> Mark:
    ambiguous = [text for text, notation in column.notations.items() if notation.is_ambiguous]
    # Plain numbers that prove their own mark need no search for ambiguous ones.
    if column.separator in column.joined and own != {column.separator}:
        ambiguous += filter(_is_ambiguous, column.plain_texts)
    if not ambiguous:
        return column.separator
    has_commas = any("," in text for text in ambiguous)
    has_points = any("." in text.replace("..", "") for text in ambiguous)
    if len(own) == 1 and not (has_commas if "." in own else has_points):
        return min(own)
    if stated or in_table == {"."}:
        return stated or "."
    whole = [number for text in column.texts for number in _WHOLE.findall(text)]
    # A column of 1.019 and 1.021 may well have come from a tool that writes points.
    if in_table == {","} and (own or not has_points or any(len(each) == 3 for each in whole)):
        return ","
    # Whoever writes 95 does not pad 2.5 to 2.500, and no price or bracket has 10.000 for ten.
    is_padded = (whole or column.notations) and any(map(_PADDED.search, ambiguous))
    if not (in_table or has_commas or column.grid.delimiter == ";" or is_padded):
        return "."
    notation = column.notation(ambiguous[0])
    assert notation is not None
    raise column.refusal(ambiguous[0], notation.doubt, _MARK_FIXES)


def _read_column(column: ColumnTexts, mark: Mark) -> NumberColumn:
    low, high = column.plain.copy(), column.plain.copy()
    is_left = np.isnan(low)
    if mark != column.separator:
        is_left |= np.array(list(map(_is_ambiguous, column.texts)))
    rows = np.flatnonzero(is_left)
    keys = [(column.texts[row], type(column.texts[row])) for row in rows.tolist()]
    ends, faults = {}, Questions()
    for key in dict.fromkeys(keys):
        try:
            ends[key] = _ends(column, key[0], mark)
        except InputError as error:
            faults.append(doubts.word_refusal(column, key[0], error.message))
            if len(faults) == _MOST_FAULTS:
                break
    faults.refuse()
    if keys:
        low[rows], high[rows] = np.array([ends[key] for key in keys]).T
    return NumberColumn(column.name, low, high, _shared_unit(column))


def _ends(column: ColumnTexts, text: str, mark: Mark) -> tuple[float, float]:
    if notation := column.notation(text):
        cell = notation.interval(mark)
        return cell.low, cell.high
    if column.is_no_number(text):
        return -inf, inf
    raise not_a_number(text)


def _shared_unit(column: ColumnTexts) -> str:
    """A unit is dropped only if the cells agree on it: 12% beside 0.12 would be misread."""
    written = {t: n for t, n in column.notations.items() if not column.meanings.stated(t)}
    units = Counter(notation.unit for notation in written.values() if notation.unit)
    if not units:
        return ""
    unit = units.most_common(1)[0][0]
    example = next(text for text, notation in written.items() if notation.unit == unit)
    odd = [text for text, notation in written.items() if notation.unit not in ("", unit)]
    # Money is often written without its sign, and so are zero and brackets such as 65+.
    if unit[-1] not in CURRENCY_SIGNS:
        is_scale = unit == "%" or unit in MONEY_POWERS
        odd += [text for text, n in written.items() if not n.unit and (is_scale or not n.is_open)]
        odd += [text for text in column.plain_texts if text.strip("0.,")]
    if odd:
        text, other = (example, odd[0]) if len(odd) > units[unit] else (odd[0], example)
        cause = f"{quoted(text)} and {quoted(other)} differ in unit; write the column in one unit"
        raise doubts.word_refusal(column, text, cause)
    return unit
