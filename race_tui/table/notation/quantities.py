"""One end of an interval: a number, perhaps with a currency, a multiplier and a unit."""

import re
from decimal import Decimal
from math import inf
from typing import NamedTuple

from race_tui.table.notation import phrases
from race_tui.table.notation.numbers import plain_digits
from race_tui.table.table import Mark

_DIGITS = r"(?:[0-9]+(?:[.,'][0-9]+| [0-9]{3}(?![0-9]))*(?:\.(?![.0-9]))?|[.,][0-9]+)"
_WORD = (
    rf"(?!(?:{phrases.NOT_A_UNIT})\b)(?:[%‰°{phrases.CURRENCY_SIGNS}]|[^\W\d_²³])"
    r"(?:[^\W\d_]|/[0-9]*|[.°]){0,14}[23]?"
)
UNIT = rf"(?:(?: {_WORD}){{1,4}}|{_WORD}(?: old| (?:per|a) {_WORD})?)"
QUANTITY = rf"[+-]?(?:(?:{phrases.CURRENCY}) ?|[$€£]-)?{_DIGITS}(?:e[+-]?[0-9]+)?{UNIT}?"

_PARTS = re.compile(rf"([+-]?)(?:({phrases.CURRENCY}) ?)?({_DIGITS})(e[+-]?[0-9]+)?(.*)")
_SIGN_INSIDE = re.compile(r"\A[+-]?([$€£])-")
_MONEY = re.compile(rf"[{phrases.CURRENCY_SIGNS}]|(?<![a-z])(?:{phrases.CURRENCY}) ?[0-9]|[0-9]k\b")
_SHORT_UNITS = {"yr": "year", "y": "year", "hr": "hour", "h": "hour", "minute": "min"}
_HUGE = 1e300
"""An overflow stays finite, to be refused as too large."""


class Quantity(NamedTuple):
    """A written number."""

    number: float
    power: int = 0
    """Of ten: 3 for `K`."""
    unit: str = ""

    @property
    def value(self) -> float:
        return float(Decimal(repr(self.number)).scaleb(self.power)) if self.power else self.number


def read_quantity(text: str, mark: Mark, cell: str) -> Quantity | None:
    """None if the digits are ill formed with this decimal mark.

    `text` matches QUANTITY or is an infinity. `cell` holds both ends, and may show money.
    """
    parts = _PARTS.fullmatch(_SIGN_INSIDE.sub(r"-\1", text) if "-" in text else text)
    if parts is None:
        return Quantity(-inf if text.startswith("-") else inf)
    sign, currency, digits, exponent, rest = parts.groups("")
    # These currencies are never written with three decimals after a comma.
    is_grouped = currency in ("$", "£", "¥", "₹") and "," in digits and plain_digits(digits, ".")
    if not (plain := plain_digits(digits, mark)) or (mark == "," and is_grouped):
        return None
    number = max(-_HUGE, min(float(sign + plain + exponent), _HUGE))
    if not rest:
        return Quantity(number, 0, currency)
    first, after = re.split(r"(?<=\w)\b|$", rest.strip(), maxsplit=1)
    is_money = _MONEY.search(cell) is not None
    powers = phrases.POWERS | phrases.MONEY_POWERS if is_money else phrases.POWERS
    is_kelvin = rest == " k" and not is_money
    if first in powers and not is_kelvin:
        return Quantity(number, powers[first], currency or unit_key(after))
    return Quantity(number, 0, currency or unit_key(rest))


def unit_key(text: str) -> str:
    """One spelling for `years`, `yrs` and `years old`."""
    unit = re.sub(r" (old|of age)$|\.$", "", text.strip()).replace("μ", "u").replace("µ", "u")
    unit = re.sub(r"(?<=[a-z]{3})s\b|(?<=\b[hy]r)s\b", "", unit)
    return _SHORT_UNITS.get(unit, unit)
