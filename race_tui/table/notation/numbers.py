"""One number to and from text, with either decimal mark."""

import math
import re

from race_tui.table.table import Mark

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE][+-]?[0-9]+)?")
"""Its mark may stand before decimals or between thousands."""

# Groups of three, or of two before the last, as in India.
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:[, '][0-9]{3})+|(?:,[0-9]{2})+,[0-9]{3})"
_WITH_POINT = re.compile(rf"(?:[0-9]*|{_GROUPED})(?:\.[0-9]*)?")
_WITH_COMMA = re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[. '][0-9]{3})+)(?:,[0-9]+)?")
_FROM_POINT = str.maketrans("", "", ", '")
_FROM_COMMA = str.maketrans(",", ".", ". '")


class PointText(str):
    """Text made from a stored number, such as a workbook's. Its decimal mark is the point.

    It says nothing about the mark of the text cells beside it.
    """

    __slots__ = ()


def plain_digits(digits: str, mark: Mark) -> str:
    """`digits` as Python writes a number; empty if they are ill formed with this decimal mark."""
    pattern, changes = (_WITH_POINT, _FROM_POINT) if mark == "." else (_WITH_COMMA, _FROM_COMMA)
    return digits.translate(changes) if pattern.fullmatch(digits) else ""


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def finite_or_none(end: float) -> float | None:
    return end if math.isfinite(end) else None
