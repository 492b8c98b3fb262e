"""Cells of a number column that may not be what they seem, each with the options that settle it."""

import re

import numpy as np

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation import phrases
from race_tui.table.notation.dates import is_date, range_behind
from race_tui.table.notation.intervals import not_a_number
from race_tui.table.notation.meanings import means_fix
from race_tui.table.notation.names import is_spreadsheet_error
from race_tui.table.notation.numbers import format_number
from race_tui.table.table import NumberColumn

_NOT_DETECTED = re.compile(rf"{phrases.NOT_DETECTED}|traces?|neg(ative)?|absent|[<≤].*", re.I)
_TOO_HIGH = re.compile(r"tntc|too numerous.*|[ou]l|uloq|[>≥].*|above .*|over .*", re.IGNORECASE)
_FLAGGED = re.compile(r".*[0-9] ?([A-Z]{1,2}|[*†]+)|([A-Z]{1,2}) [0-9.,]+")
_HOLDS_A_BOUND = re.compile(rf"[0-9]|(?<!\w)({phrases.AT_MOST}|{phrases.AT_LEAST})(?!\w)", re.I)
_CODE = re.compile(r"-9|-?([789])\1+(\.(9+|25))?|99+[78]|-32768")
"""The usual codes for a missing number: -9, 99, -999.9, 9998 and the like."""
_DATE_SERIALS = (20_000, 60_000)
"""1954 to 2064, as a spreadsheet counts days."""


def not_numbers_fixes(column: ColumnTexts) -> list[Fix]:
    return [
        Fix("categories", column.name, "if the column holds categories"),
        Fix("ignore", column.name, "to keep the column from the models"),
    ]


def word_refusal(column: ColumnTexts, text: str) -> InputError:
    """For a text that is no number. Reading it as unknown is offered only if it holds no bound."""
    name, meant = column.name, column.meanings.of_number(text)
    cause = not_a_number(meant).message
    if is_date(meant):
        fixes = [_range_fix(name, text)]
    elif _NOT_DETECTED.fullmatch(meant) and not re.search("[0-9]", meant):
        cause = f"{quoted(text)} says that the value lies below a limit, but not which"
        fixes = [means_fix(name, text, "<LIMIT", "to give the limit", is_example=True)]
    elif _TOO_HIGH.fullmatch(meant) and not re.search("[0-9]", meant):
        fixes = [means_fix(name, text, ">LIMIT", "to give the limit", is_example=True)]
    else:
        fixes = [means_fix(name, text, "NOTATION", "such as 3, 3..4 or <5", is_example=True)]
        fixes += _fixes_if_flagged(name, text)
        if is_spreadsheet_error(meant) or not _HOLDS_A_BOUND.search(meant):
            fixes.append(Fix("missing", text, "if it means unknown"))
    if _stands_out(column, text):
        fixes += column.grid.skip_fixes(column.texts.index(text))
    return column.refusal(text, cause, fixes + not_numbers_fixes(column))


def _stands_out(column: ColumnTexts, text: str) -> bool:
    """Whether its row may be a heading: the text occurs once, and no plain number is beside it."""
    row = column.grid.rows[column.texts.index(text)]
    return column.others.get(text) == 1 and not any(re.fullmatch("[-0-9.,]+", cell) for cell in row)


def _range_fix(name: str, text: str) -> Fix:
    return means_fix(name, text, range_behind(text) or "LOW..HIGH", "if so", is_example=True)


def unit_refusal(column: ColumnTexts, text: str, example: str) -> InputError:
    name = column.name
    fixes = [means_fix(name, text, "NUMBER", "to give it in the column's unit", is_example=True)]
    fixes += _fixes_if_flagged(name, text) + _fixes_if_flagged(name, example)
    for odd in (text, example):
        if column.others.get(odd) == 1:
            fixes += column.grid.skip_fixes(column.texts.index(odd))
    cause = f"{quoted(text)} and {quoted(example)} differ in unit; write the column in one unit"
    return column.refusal(text, cause, fixes + not_numbers_fixes(column))


def _fixes_if_flagged(name: str, text: str) -> list[Fix]:
    flagged = _FLAGGED.fullmatch(text)
    return flag_fixes(name, flagged[1] or flagged[2]) if flagged else []


def flag_fixes(name: str, flag: str) -> list[Fix]:
    return [
        means_fix(name, flag, "<", f"if {flag} flags a value below that number"),
        means_fix(name, flag, "exact", "if the number is the value"),
    ]


def require_no_doubt(column: ColumnTexts, read: NumberColumn) -> None:
    """Refuse numbers that are probably something else: flags, codes for missing, or dates."""
    _require_clear_flags(column)
    if codes := _missing_codes(column):
        text = _text_of(column, codes[0])
        others = f" (as may {listed(map(format_number, codes[1:]))})" if codes[1:] else ""
        fixes = [
            Fix("missing", text, "if it means unknown in every column"),
            means_fix(column.name, text, "?", "if it means unknown in this one"),
            means_fix(column.name, text, text, "if it is a real value"),
        ]
        raise column.refusal(text, f"{quoted(text)} may be a code for unknown{others}", fixes)
    if serial := _date_serial(column, read):
        text = _text_of(column, serial)
        cause = f"{quoted(text)} may be a spreadsheet's number for a date, which it made of a range"
        fixes = [_range_fix(column.name, text), means_fix(column.name, text, text, "if it is real")]
        raise column.refusal(text, cause, fixes)


def _text_of(column: ColumnTexts, value: float) -> str:
    return column.texts[int(np.argmax(column.plain == value))]


def _require_clear_flags(column: ColumnTexts) -> None:
    """U is a flag beside numbers without it. After every number, it may be the enzyme unit."""
    flags = {notation.flag for notation in column.notations.values()}
    if flags == {"u"} and not column.plain_texts:
        text = next(iter(column.notations))
        cause = f"the U in {quoted(text)} may mean not detected, or be a unit"
        raise column.refusal(text, cause, flag_fixes(column.name, "U"))


def _missing_codes(column: ColumnTexts) -> list[float]:
    """The numbers such as -999 that lie so far from the rest that they may mean unknown."""
    values = column.plain[~np.isnan(column.plain)]
    if not len(values) or not (is_code(values.min()) or is_code(values.max())):
        return []
    distinct, counts = np.unique(values, return_counts=True)
    count = dict(zip(distinct.tolist(), counts.tolist(), strict=True))
    extremes = dict.fromkeys([*distinct[:4].tolist(), *distinct[::-1][:4].tolist()])
    codes = [value for value in extremes if is_code(value)]
    ends = np.array([end for each in column.notations.values() for end in each.with_point])
    rest = np.concatenate([distinct[~np.isin(distinct, codes)], ends[np.isfinite(ends)]])
    if not len(rest):
        return [code for code in codes if code < -99]

    # A lone 99 or -9 is an ordinary number, except among the few answers of a rating scale.
    is_scale = len(values) >= 3 * len(rest) and set(rest.tolist()) <= set(range(11))
    are_prices = len(rest) > 2 and np.mean(np.floor(rest) % 10 == 9) > 0.5

    def is_apart(code: float) -> bool:
        if (-99 < code < 100 and count[code] == 1 and not is_scale) or (code > 0 and are_prices):
            return False
        is_far = abs(code) > 5 * np.abs(rest).max() and len(rest) > 1
        return bool(is_far or code < 0 <= rest.min())

    apart = list(filter(is_apart, codes))
    # Surveys use these only beside a code of nines.
    return [] if {77, 88, 777, 888}.issuperset(apart) else apart


def is_code(value: float) -> bool:
    """Whether files often write this number for an unknown one."""
    return _CODE.fullmatch(format_number(value)) is not None


def _date_serial(column: ColumnTexts, read: NumberColumn) -> float | None:
    """A five-digit number among small ranges, where 10-14 once stood."""
    is_range = read.open & np.isfinite(read.low) & np.isfinite(read.high)
    if not is_range.any() or read.high[is_range].max() > 1000:
        return None
    large = column.plain[column.plain > 1000]
    first, last = _DATE_SERIALS
    are_serials = len(large) and ((first < large) & (large < last) & (large % 1 == 0)).all()
    return float(large[0]) if are_serials else None
