"""Columns of flags that say which values of a number column are bounds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.doubts import flag_fixes
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.intervals import read_notation
from race_tui.table.notation.meanings import SIGNS, means_fix
from race_tui.table.notation.names import is_unknown, match_name
from race_tui.table.notation.phrases import NOT_DETECTED
from race_tui.table.options import find_column
from race_tui.table.table import NumberColumn

_BELOW = re.compile(
    rf"<=?|≤|uj?|l[te]|less than|left(.censored)?|(?:present )?(?:{NOT_DETECTED})", re.IGNORECASE
)
_ABOVE = re.compile(r">=?|≥|g[te]|greater than|right(.censored)?|(present )?above .*|tntc", re.I)
_EXACT = re.compile(r"=+|eq|j[+-]?|e|d|detect(ed)?|estimated|exact|uncensored|ok", re.IGNORECASE)
_SURE_FLAG = re.compile(r"[<>≤≥]=?|uj?|nd|bdl|[lg]t|<.{2,3}", re.IGNORECASE)
_TRUE = frozenset(["true", "t", "yes", "y", "x", "1", "1.0"])
_FALSE = frozenset(["false", "f", "no", "n", "0", "0.0"])

# These are searched in a column's name, as `_words` spells it.
_NAME_OF_FLAGS = re.compile(
    r"\b(q|quals?|qualifiers?|flags?|remarks?|rmk|detect\w*|sign|operator|relation|modifier"
    r"|prefix|result (status|type|code))\b"
)
_NAME_OF_BOUNDS = re.compile(
    r"\b(cens?|censor\w*|nd|lt|bdl|b?lo[dq]|blq|no[nt] ?detect\w*|detect flag)\b"
)
_NAME_OF_DETECTS = re.compile(r"(?<!no[nt] )(?<!below )\bdetect")
_NAME_OF_TIMES = re.compile(r"time|days|weeks|months|years|duration|surviv", re.IGNORECASE)
_NAME_OF_LIMITS = re.compile(r"limit|(?<![a-z])(lo[dq]|[mp]?[drq]l)(?![a-z])", re.IGNORECASE)
_NAME_OF_VALUES = re.compile(r"result|value|conc", re.IGNORECASE)


class Qualifier(NamedTuple):
    """The names of a number column, of its flags, and of the limits for its blank cells."""

    values: str
    flags: str
    limits: str | None = None


def _words(name: str) -> str:
    """`lead cen` for `LeadCen` and `lead_cen`."""
    return re.sub(r"[\W_]+|(?<=[A-Za-z])(?=[A-Z][a-z])", " ", name).lower()


def parse_qualifiers(texts: Sequence[str], grid: Grid) -> list[Qualifier]:
    """Each text is COLUMN=FLAGS or COLUMN=FLAGS,LIMITS."""
    qualifiers = []
    for text in texts:
        values, _, rest = text.partition("=")
        others = [rest] if match_name(rest, grid.header) else rest.split(",")
        if not values or not rest or len(others) > 2:
            raise InputError(
                f"{quoted(text)}: write COLUMN=FLAGS, such as lead=lead_flag", field="qualifiers"
            )
        names = [find_column(n, grid.header, "qualifiers", grid.source) for n in (values, *others)]
        if len(set(names)) < len(names):
            raise InputError(f"{quoted(text)} names one column twice", field="qualifiers")
        qualifiers.append(Qualifier(*names))
    return qualifiers


def find_qualifier(flags: ColumnTexts, numbers: Mapping[str, ColumnTexts]) -> Qualifier | None:
    """The number column that `flags` qualifies; None if it is no column of flags.

    It raises if `flags` looks like flags but its column or its meaning is unclear.
    """
    others = [name for name in numbers if name != flags.name]
    if not others or not _looks_like_flags(flags, others):
        return None
    named = _named_after(flags.name, others)
    is_plain = all(_sign(flags, text) is not None for text in flags.counts)
    if named and is_plain and not _is_boolean(flags):
        return Qualifier(named, flags.name)
    header = flags.grid.header
    limits = next(filter(_NAME_OF_LIMITS.search, others), None)
    nearest = sorted(
        (name for name in others if name != limits or len(others) == 1),
        key=lambda name: (
            not _NAME_OF_VALUES.search(name),
            abs(header.index(name) - header.index(flags.name)),
        ),
    )
    fixes = []
    for name in [named] if named else nearest[:2]:
        has_limits = limits not in (None, name) and "" in numbers[name].texts
        value = f"{name}={flags.name},{limits}" if has_limits else f"{name}={flags.name}"
        fixes.append(Fix("qualifiers", value, f"if it says which values of {name} are bounds"))
    fixes.append(Fix("categories", flags.name, "if it is a feature of its own"))
    raise InputError(
        f"{flags.grid.source}: the column {quoted(flags.name)} ({listed(flags.counts, 4)}) looks "
        "like flags that mark values as bounds",
        fixes=fixes,
    )


def _looks_like_flags(flags: ColumnTexts, numbers: list[str]) -> bool:
    words = _words(flags.name)
    has_telling_name = _NAME_OF_FLAGS.search(words) or _NAME_OF_BOUNDS.search(words)
    if not (has_telling_name or flags.others) or not 0 < len(flags.counts) <= 20:
        return False
    if _is_boolean(flags):
        is_of_detects = _NAME_OF_DETECTS.search(words) and _named_after(flags.name, numbers)
        return bool(_NAME_OF_BOUNDS.search(words) or is_of_detects)
    signs = [_sign(flags, text) for text in flags.counts]
    sure = {text.upper() for text in flags.counts if _SURE_FLAG.fullmatch(text.strip("'"))}
    if not any(signs) or flags.plain_texts:
        return False
    if has_telling_name or _named_after(flags.name, numbers):
        return bool(sure) or None not in signs
    # Letters are also categories, such as ND for North Dakota. Flags leave most cells blank.
    is_sure = sure - {"U", "ND", "LT", "GT"} or "" in flags.texts or "J" in flags.counts
    return bool(is_sure) and None not in signs and (bool(sure) or _says_not_detected(flags))


def _says_not_detected(flags: ColumnTexts) -> bool:
    """And never `detected`, as the result of a test would."""
    return all(re.fullmatch(NOT_DETECTED, text.lower()) for text in flags.counts)


def _is_boolean(flags: ColumnTexts) -> bool:
    return all(text.lower() in _TRUE | _FALSE for text in flags.counts)


def _named_after(name: str, numbers: list[str]) -> str | None:
    """`lead` for `lead_remark`, `remark.lead` or `LeadCen`."""
    stems = (
        stem
        for stem in numbers
        if re.search(rf"\A(?i:{re.escape(stem)})(?![a-z0-9])|[\W_](?i:{re.escape(stem)})\Z", name)
    )
    return max(stems, key=len, default=None)


def _sign(flags: ColumnTexts, text: str) -> str | None:
    """`<`, `>` or nothing, for what a flag says of its value. None if the flag is not known."""
    meant = flags.meanings.of(text).strip("'")
    if meant in SIGNS:
        return SIGNS[meant]
    if is_unknown(meant) or _EXACT.fullmatch(meant):
        return ""
    if meant.lower() in _TRUE | _FALSE:
        marks_detects = _NAME_OF_DETECTS.search(_words(flags.name)) is not None
        return "" if (meant.lower() in _TRUE) == marks_detects else "<"
    if _BELOW.fullmatch(meant):
        return "<"
    return ">" if _ABOVE.fullmatch(meant) else None


def qualified(
    column: NumberColumn, flags: ColumnTexts, limits: NumberColumn | None
) -> NumberColumn:
    """`column` with its flagged values as bounds. A flagged blank takes its bound from `limits`."""
    low, high = column.low.copy(), column.high.copy()
    texts = np.array(flags.texts, dtype=object)
    for text in dict.fromkeys(flags.texts):
        rows = texts == text
        stated = flags.meanings.stated(text)
        if stated is not None and (notation := read_notation(stated)):
            cell = notation.interval(".")
            low[rows], high[rows] = cell.low, cell.high
            continue
        sign = _checked_sign(column, flags, text)
        if not sign:
            continue
        bound, free = (high, low) if sign == "<" else (low, high)
        free[rows] = -inf if sign == "<" else inf
        if limits is not None:
            ends = limits.high if sign == "<" else limits.low
            bound[:] = np.where(rows & np.isinf(bound), ends, bound)
        if (unbounded := np.flatnonzero(rows & np.isinf(bound))).size:
            fixes = [
                Fix("qualifiers", f"{column.name}={flags.name},LIMITS", "if a column has it", True),
                means_fix(flags.name, text, f"{sign}LIMIT", "to give the limit", is_example=True),
            ]
            place = flags.grid.place(int(unbounded[0]), column.name)
            raise InputError(f"{place}: flagged {quoted(text)}, but with no limit", fixes=fixes)
    return replace(column, low=low, high=high)


def _checked_sign(column: NumberColumn, flags: ColumnTexts, text: str) -> str:
    sign = _sign(flags, text)
    # A censored time is usually a lower bound, and a censored concentration an upper one.
    is_censored_time = (
        sign and text.lower() in _TRUE | _FALSE and _NAME_OF_TIMES.search(column.name)
    )
    if sign is None or (is_censored_time and not flags.meanings.stated(text)):
        fixes = flag_fixes(flags.name, text)
        fixes.insert(1, means_fix(flags.name, text, ">", f"if {text} flags a value above it"))
        cause = f"it is not clear what {quoted(text)} says about {column.name}"
        raise flags.refusal(text, cause, fixes)
    return sign


def require_one_unit(units: ColumnTexts, numbers: Sequence[str]) -> None:
    """Refuse a column of units such as mg/l and ug/l: the numbers beside it are on two scales."""
    if not numbers or not re.search(r"\b(units?|uom)\b", _words(units.name)):
        return
    spellings: dict[str, dict[str, str]] = {}
    for text in units.counts:
        unit = re.sub("[µμ]", "u", text.lower())
        if found := re.fullmatch(r"[kcmunp]?((?:g|l|m|mol|bq|s)(?:/.+)?)|pp[mbt]", unit):
            spellings.setdefault(found[1] or "parts", {})[unit] = text
    mixed = next((each for each in spellings.values() if len(each) > 1), None)
    if mixed is not None:
        raise InputError(
            f"{units.grid.source}: the column {quoted(units.name)} says that the numbers are in "
            f"different units ({listed(mixed.values())}); convert them to one",
            fixes=[Fix("categories", units.name, "to race on the numbers as they are written")],
        )
