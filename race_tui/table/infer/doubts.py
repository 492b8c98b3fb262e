"""The questions that a column of numbers can raise, each with the options that settle it."""

import re
from collections.abc import Iterator

import numpy as np

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation import phrases
from race_tui.table.notation.meanings import flag_fixes, means_fix
from race_tui.table.notation.numbers import format_number
from race_tui.table.table import NumberColumn

_BELOW_A_LIMIT = re.compile(rf"{phrases.NOT_DETECTED}|trace|[<≤]\D*", re.IGNORECASE)
_FLAGGED = re.compile(r".*[0-9] ?([A-Z]{1,2}|[*†]+)|([A-Z]{1,2}) [0-9.,]+")
_CODE = re.compile(r"-9|-?99+(\.9+)?|-([78])\2{2,}|99+[78]")
"""The usual codes for a missing number: -9, 99, -999.9, -8888, 9998 and the like."""
_DATE_SERIALS = (20_000, 60_000)
"""1954 to 2064, as a spreadsheet counts days."""


def word_refusal(column: ColumnTexts, text: str, cause: str) -> InputError:
    """For a text that is no number, or none in the column's unit."""
    name = column.name
    fixes = [means_fix(name, text, "NOTATION", "such as 3, 3..4, <5, or ?", is_example=True)]
    if _BELOW_A_LIMIT.fullmatch(text):
        cause = f"{quoted(text)} says that the value lies below a limit, but not which"
        fixes = [means_fix(name, text, "<LIMIT", "to give the limit", is_example=True)]
    elif flagged := _FLAGGED.fullmatch(text):
        fixes += flag_fixes(name, flagged[1] or flagged[2])
    elif not re.search("[0-9<>]", text):
        fixes.append(Fix("missing", text, "if it says nothing about the value"))
    fixes += column.grid.skip_fixes(column.texts.index(text)) * (column.tally[text] == 1)
    fixes.append(Fix("categories", name, "if the column holds categories"))
    return column.refusal(text, cause, [*fixes, Fix("ignore", name, "to keep it from the models")])


def is_code(value: float) -> bool:
    """Whether files often write this number for an unknown one."""
    return _CODE.fullmatch(format_number(value)) is not None


def number_questions(column: ColumnTexts, read: NumberColumn) -> Iterator[InputError]:
    """About numbers that are probably something else: flags, codes for missing, or dates."""
    name, flags = column.name, {notation.flag for notation in column.notations.values()}
    if flags == {"u"} and not column.plain_texts:
        text = next(iter(column.notations))
        cause = f"the U in {quoted(text)} may mean not detected, or be a unit"
        yield column.refusal(text, cause, flag_fixes(name, "U"))
    codes = _missing_codes(column, read)
    for value in codes or _date_serials(column, read)[:1]:
        text = column.texts[int(np.argmax(column.plain == value))]
        cause = "a code for unknown" if codes else "a spreadsheet's date, which it made of a range"
        fixes = [Fix("missing", text, "if so, in every column")] * bool(codes)
        fixes.append(means_fix(name, text, "?" if codes else "LOW..HIGH", "if so", not codes))
        fixes.append(means_fix(name, text, text, "if it is a real value"))
        yield column.refusal(text, f"{quoted(text)} may be {cause}", fixes)


def _missing_codes(column: ColumnTexts, read: NumberColumn) -> list[float]:
    """The numbers such as -999 that lie so far from the rest that they may mean unknown."""
    values = column.plain[~np.isnan(column.plain)]
    if not len(values) or not (is_code(values.min()) or is_code(values.max())):
        return []
    distinct = np.unique(values).tolist()
    codes = list(filter(is_code, dict.fromkeys([*distinct[:4], *distinct[::-1][:4]])))
    ends = np.concatenate([read.low, read.high])
    rest = np.unique(ends[np.isfinite(ends) & ~np.isin(ends, codes)])
    if len(rest) < 2:
        return [code for code in codes if code < -99]
    # A lone 99 or -9 is an ordinary number, except among the few answers of a rating scale.
    is_scale = len(values) >= 3 * len(rest) and set(rest.tolist()) <= set(range(11))
    return [
        code
        for code in codes
        if is_scale or not -99 < code < 100 or (values == code).sum() > 1
        if abs(code) > 5 * np.abs(rest).max() or code < 0 <= rest.min()
    ]


def _date_serials(column: ColumnTexts, read: NumberColumn) -> list[float]:
    """Five-digit numbers among small ranges, where 10-14 once stood."""
    is_range = read.open & np.isfinite(read.high - read.low)
    if not is_range.any() or read.high[is_range].max() > 1000:
        return []
    large, (first, last) = column.plain[column.plain > 1000], _DATE_SERIALS
    return list(large) if ((first < large) & (large < last) & (large % 1 == 0)).all() else []
