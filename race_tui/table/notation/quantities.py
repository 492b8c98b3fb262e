"""One end of an interval: a number, perhaps with a currency, a multiplier and a unit."""

import re
from decimal import Decimal
from math import inf
from typing import NamedTuple

from race_tui.table.notation import phrases
from race_tui.table.notation.numbers import readings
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


class Quantity(NamedTuple):
    """A written number, before the decimal mark is decided."""

    numbers: dict[Mark, float]
    """Under each decimal mark with which the digits are well formed."""
    power: int = 0
    """Of ten: 3 for `K`."""
    unit: str = ""

    @property
    def shows(self) -> Mark | None:
        return next(iter(self.numbers)) if len(self.numbers) == 1 else None

    def value(self, mark: Mark) -> float:
        """`mark` matters only if the digits are well formed with both marks."""
        number = self.numbers[self.shows or mark]
        return float(Decimal(repr(number)).scaleb(self.power)) if self.power else number


def read_quantity(text: str, cell: str) -> Quantity | None:
    """`text` matches QUANTITY or is an infinity. `cell` holds both ends, and may show money."""
    parts = _PARTS.fullmatch(_SIGN_INSIDE.sub(r"-\1", text) if "-" in text else text)
    if parts is None:
        end = -inf if text.startswith("-") else inf
        return Quantity({".": end, ",": end})
    sign, currency, digits, exponent, rest = parts.groups("")
    # An overflow must stay finite, to be refused as too large.
    numbers = {
        mark: max(-_HUGE, min(float(sign + number + exponent), _HUGE))
        for mark, number in readings(digits).items()
    }
    if not numbers:
        return None
    if currency in ("$", "£", "¥", "₹") and "," in digits and "." in numbers:
        numbers.pop(",", None)  # These are never written with three decimals after a comma.
    if not rest:
        return Quantity(numbers, 0, currency)
    first, after = re.split(r"(?<=\w)\b|$", rest.strip(), maxsplit=1)
    is_money = _MONEY.search(cell) is not None
    powers = phrases.POWERS | phrases.MONEY_POWERS if is_money else phrases.POWERS
    is_kelvin = rest == " k" and not is_money
    if first in powers and not is_kelvin:
        return Quantity(numbers, powers[first], currency or unit_key(after))
    return Quantity(numbers, 0, currency or unit_key(rest))


def unit_key(text: str) -> str:
    """One spelling for `years`, `yrs` and `years old`."""
    unit = re.sub(r" (old|of age)$|\.$", "", text.strip()).replace("μ", "u").replace("µ", "u")
    unit = re.sub(r"(?<=[a-z]{3})s\b|(?<=\b[hy]r)s\b", "", unit)
    return _SHORT_UNITS.get(unit, unit)
