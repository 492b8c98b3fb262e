"""The notations for a number and for an interval."""

import re
from decimal import Context, Decimal
from math import inf

from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.cells import Interval
from race_tui.table.limits import MAX_MAGNITUDE

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
POINT_OR_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9.]|,[0-9])")
UNIT_SIGN = re.compile("[%‰$€£¥°]")

_LONGEST = 200
_SIGNS = str.maketrans(
    {"−": "-", "‐": "-", "‑": "-", "–": "-", "—": "-", "’": "'", "＜": "<", "＞": ">", "…": ".."}
)
_DIGITS = r"(?:[0-9]+(?:[.,'][0-9]+| [0-9]{3}(?![0-9]))*(?:\.(?![.0-9]))?|[.,][0-9]+)"
_NUMBER = rf"[+-]?(?:[$€£¥] ?)?{_DIGITS}(?:e[+-]?[0-9]+)?(?: ?[%‰$€£¥°])?"
_END = rf"(?:{_NUMBER}|[+-]?(?:inf(?:inity)?|∞))"
_SINGLE = re.compile(_NUMBER)
_RANGE = re.compile(rf"({_END}) ?(?:\.\.\.?|-|to) ?({_END})")
_BRACKETS = re.compile(r"[\[(\]] ?(.*?) ?[\])\[]")
_PAIRS = [re.compile(rf"({_END}|) ?{between} ?({_END}|)") for between in (";", ", ", ",")]
_TOLERANCE = re.compile(rf"({_NUMBER}) ?(?:±|\+/?-) ?({_NUMBER})")
_AT_MOST = re.compile(rf"(?:<=?|=<|≤|⩽|≦) ?({_NUMBER})")
_AT_LEAST = re.compile(rf"(?:>=?|=>|≥|⩾|≧) ?({_NUMBER})|({_NUMBER}) ?\+")
# Groups of three, or of two before the last, as in India.
_GROUPED = r"[1-9][0-9]{{0,2}}(?:(?:[{0}][0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}})"
_WITH_POINT = re.compile(rf"(?:[0-9]*|{_GROUPED.format(', ' + chr(39))})(?:\.[0-9]*)?")
_WITH_COMMA = re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[. '][0-9]{3})+)(?:,[0-9]+)?")

_MONTH = (
    "(?:jan|feb|mar|mär|mrz|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez|janv|févr|avr|juin|"
    "juil|août|déc|ene|abr|ago|dic|january|february|march|mars|april|june|july|august|sept|"
    r"september|october|november|december)\.?"
)
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)? ?(?:[ap]m|z|utc|[+-][0-9:]{2,5})?"
_DATE = re.compile(
    r"(?:(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2(?:[0-9]{2}){1,2}"
    rf"|(?:19|20)[0-9]{{2}}-(?:0[1-9]|1[0-2])|[0-9]{{1,2}}\.?[-/ ]?{_MONTH}(?:[-/ ]?[0-9]{{2,4}})?"
    rf"|{_MONTH}[-/ ][0-9]{{1,4}}(?:,? [0-9]{{4}})?)(?:[t ]{_TIME})?|{_TIME})",
    re.IGNORECASE,
)


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def is_numeric(text: str) -> bool:
    """Whether `text` has the shape of a number or an interval, even a reversed one."""
    return bool(PLAIN_NUMBER.fullmatch(text)) or _shape(text) is not None


def is_value(text: str) -> bool:
    """A number, an interval or a date, as against a word."""
    return is_numeric(text) or is_date(text)


def decimal_marks(text: str) -> set[str]:
    """The decimal marks that a numeric cell proves: `0,5` proves the comma, `1,234` nothing."""
    shape = _shape(text)
    readings = [_readings(token) for token in shape[1:] if token] if shape else []
    return {mark for reading in readings if len(reading) == 1 for mark in reading}


def parse_number(text: str, *, decimal_comma: bool | None = None) -> float:
    """A precise number. `decimal_comma` settles `1,234` and `1.234`; None means not known."""
    token = _tidy(text)
    if len(token) > _LONGEST or not _SINGLE.fullmatch(token):
        raise _not_a_number(text, "")
    return _finite(_value(token, decimal_comma), text)


def parse_interval(text: str, *, decimal_comma: bool | None = None) -> Interval:
    shape = _shape(text)
    if shape is None:
        raise _not_a_number(text, " or an interval, such as 3.5, 3..4 or <5")
    form, first, second = shape
    low, high = _end(first, -inf, decimal_comma), _end(second, inf, decimal_comma)
    if form == "±":
        # Decimal arithmetic, so that 0.3 ± 0.1 ends at 0.2 and not just beside it.
        middle, radius = Decimal(repr(low)), Decimal(repr(high))
        if "%" in second and "%" not in first:
            radius *= abs(middle) / 100
        low, high = (_finite(float(end), text) for end in (middle - radius, middle + radius))
    if low > high or low == inf or high == -inf:
        raise InputError(f"{quoted(text)} is a reversed interval; write the lower end first")
    return Interval(low, high)


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def round_towards(value: float, digits: int, rounding: str) -> float:
    """To significant digits of the number as written. `rounding` is one of `decimal`'s."""
    return float(Context(digits, rounding).create_decimal(repr(float(value))))


def _tidy(text: str) -> str:
    return " ".join(text.translate(_SIGNS).lower().split())


def _shape(text: str) -> tuple[str, str, str] | None:
    """The form and its two numbers, still as text. An absent end is empty."""
    text = _tidy(text)
    if len(text) > _LONGEST or is_date(text):
        return None
    if _SINGLE.fullmatch(text):
        return "..", text, text
    if found := _AT_MOST.fullmatch(text):
        return "..", "", found[1]
    if found := _AT_LEAST.fullmatch(text):
        return "..", found[1] or found[2], ""
    if found := _TOLERANCE.fullmatch(text):
        return "±", found[1], found[2]
    if brackets := _BRACKETS.fullmatch(text):
        inside = brackets[1]
        # Accountants write a negative number as (1,234).
        if text[0] + text[-1] == "()" and _WITH_POINT.fullmatch(inside):
            return None
        for pair in _PAIRS if inside.count(",") == 1 else _PAIRS[:2]:
            if found := pair.fullmatch(inside):
                return "..", found[1], found[2]
        text = inside
    found = _RANGE.fullmatch(text)
    return ("..", found[1], found[2]) if found else None


def _end(token: str, absent: float, decimal_comma: bool | None) -> float:
    if not token:
        return absent
    if "inf" in token or "∞" in token:
        return -inf if token.startswith("-") else inf
    return _finite(_value(token, decimal_comma), token)


def _readings(token: str) -> dict[str, float]:
    """The value under each decimal mark with which `token` is well formed."""
    digits, e, exponent = UNIT_SIGN.sub("", token.lstrip("+-")).strip().partition("e")
    sign = "-" if token.startswith("-") else ""
    return {
        mark: float(sign + re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".") + e + exponent)
        for mark, form in ((".", _WITH_POINT), (",", _WITH_COMMA))
        if digits and form.fullmatch(digits)
    }


def _value(token: str, decimal_comma: bool | None) -> float:
    readings = _readings(token)
    if not readings:
        raise _not_a_number(token, "")
    if len(readings) == 1:
        return next(iter(readings.values()))
    if decimal_comma is None and "," in token:
        raise InputError(
            f"{quoted(token)} could mean {format_number(readings['.'])} or "
            f"{format_number(readings[','])}; write it as one of these"
        )
    return readings["," if decimal_comma else "."]


def _finite(value: float, text: str) -> float:
    if abs(value) > MAX_MAGNITUDE:
        raise InputError(f"{quoted(text)} is too large; the limit is ±{MAX_MAGNITUDE:g}")
    return value + 0.0


def _not_a_number(text: str, alternatives: str) -> InputError:
    if is_date(text.strip()):
        return InputError(
            f"{quoted(text)} is a date, not a number. Excel and other spreadsheets turn a range "
            "such as 10-14 into a date; format the column as text, or write 10..14"
        )
    return InputError(f"{quoted(text)} is not a number{alternatives}")
