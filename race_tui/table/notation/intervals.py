"""The notations for a number and for an interval, such as `<0.5`, `18-24 years` and `ND (2)`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from math import inf
from typing import NamedTuple

from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.cells import Interval
from race_tui.table.limits import MAX_MAGNITUDE
from race_tui.table.notation import phrases
from race_tui.table.notation.numbers import PLAIN_NUMBER, PointText, format_number, plain_digits
from race_tui.table.notation.quantities import QUANTITY, UNIT, read_quantity
from race_tui.table.table import Mark

_LONGEST = 200
_SIGNS = str.maketrans("−‐‑–—’＜＞．，０１２３４５６７８９", "-----'<>.,0123456789")
# These patterns are long, and few tables need them all, so `re` compiles each on first use.
_END = rf"(?:{QUANTITY}|[+-]?(?:inf(?:inity)?|∞))"
_BELOW = rf"(?:{phrases.AT_MOST}) ?({QUANTITY})|({QUANTITY}),? ?(?:{phrases.OR_LESS})"
_ABOVE = rf"(?:{phrases.AT_LEAST}) ?({QUANTITY})|({QUANTITY}),? ?(?:{phrases.OR_MORE})({UNIT})?"
_NOT_DETECTED = (
    rf"(?:{phrases.NOT_DETECTED}) ?(?:at |[@:=] ?)?[(\[]? ?<? ?({QUANTITY})[)\]]?"
    rf"|(?:< ?)?({QUANTITY})(?: |(?= ?[(\[])) ?[(\[]?(?:{phrases.NOT_DETECTED})[)\]]?"
)
_TOLERANCE = rf"({QUANTITY}) ?(?:±|\+/?-) ?({QUANTITY})"
_RANGE = (
    rf"(?:(?:from|von|{phrases.AT_LEAST}) ?)?({_END}),? ?(?:(?:\.\.\.?|[-~]|to|through|bis)"
    rf" ?(?:{phrases.AT_MOST})?|(?:and|but|&)? ?(?:{phrases.AT_MOST})|<=? ?x ?<=?) ?({_END})"
)
_BETWEEN = rf"between ({QUANTITY}) (?:and|&|-) ({QUANTITY})"
_BRACKETS = rf"[\[(\]] ?(.*?) ?[\])\[]({UNIT})?"
_PAIRS = [rf"({_END}|) ?{between} ?({_END}|)" for between in (";", ", ", ",")]

_WRAPPED = re.compile(r"""(?:\\?['"])+(.+?)(?:\\?['"])+|\{([^,;|]+)\}|==? ?([^<>].*)""")
_NAMED = re.compile(
    r"(?:[^\W\d][^():]{0,30}: ?|\w{1,2}[.)] |age[ds]? )(.+)|[^\W\d][^()]{0,30} \((.+)\)"
)
"""A bracket with its name: `q1: [1, 4)`, `b) 25-34`, `low (<10)`."""
_AS_WRITTEN = re.compile(r"\[(-?[0-9]+(?:\.[0-9]+)?), (-?[0-9]+(?:\.[0-9]+)?)\]")
_DIGIT = re.compile("[0-9０-９∞]|inf", re.IGNORECASE)
_TIMES_TEN = re.compile(r"(?<=[0-9]) ?[x×*·] ?10(?:\^|\*\*|(?=⁻?[⁰¹²³⁴-⁹]))(-?[0-9]+|⁻?[⁰¹²³⁴-⁹]+)")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_LAB_FLAG = re.compile(r"(.*[0-9]) ?\(?(uj|u|j)\)?")
_WORD = re.compile(r"(?!(?:e|to|inf|infinity)(?![a-z]))(?<![a-z])[^\W\d_]")

Ends = tuple[float, float]


class Notation(NamedTuple):
    """A text that is written as a number or an interval, before the decimal mark is decided."""

    text: str
    with_point: Ends
    with_comma: Ends
    shows: Mark | None = None
    """The decimal mark that the text proves: `0,5` proves the comma, and `1,234` nothing."""
    unit: str = ""
    flag: str = ""
    """A lab's flag: `u` and `uj` for not detected, `j` for estimated."""

    @property
    def is_ambiguous(self) -> bool:
        return self.with_point != self.with_comma

    @property
    def is_reversed(self) -> bool:
        return self.with_point[0] > self.with_point[1]

    @property
    def is_open(self) -> bool:
        return self.with_point[0] != self.with_point[1]

    def interval(self, decimal: Mark | None) -> Interval:
        """Without a mark, `1.234` has a decimal point and `1,234` is refused."""
        if decimal is None and self.is_ambiguous and "," in self.text:
            raise InputError(f"{self.doubt}; write it as one of these")
        low, high = self.with_comma if decimal == "," else self.with_point
        if low > high or low == inf or high == -inf:
            raise InputError(
                f"{quoted(self.text)} is a reversed interval; write the lower end first"
            )
        if MAX_MAGNITUDE < abs(low) < inf or MAX_MAGNITUDE < abs(high) < inf:
            raise InputError(f"{quoted(self.text)} is too large; the limit is ±{MAX_MAGNITUDE:g}")
        return Interval(low + 0.0, high + 0.0)

    @property
    def doubt(self) -> str:
        """The two readings of an ambiguous text, for a message."""
        pairs = zip(self.with_point, self.with_comma, strict=True)
        point, comma = map(format_number, next(pair for pair in pairs if pair[0] != pair[1]))
        verb = "hold" if self.is_open else "mean"
        return f"{quoted(self.text)} could {verb} {point} or {comma}"


def read_notation(text: str) -> Notation | None:
    """None if `text` is not written as a number or an interval. A reversed interval is one."""
    if len(text) > _LONGEST or not _DIGIT.search(text):
        return None
    if pair := _AS_WRITTEN.fullmatch(text):  # Written tables are full of these.
        both = float(pair[1]), float(pair[2])
        return Notation(text, both, both)
    tidy = " ".join(text.translate(_SIGNS).replace("…", "..").lower().split())
    tidy = _TIMES_TEN.sub(lambda power: f"e{power[1].translate(_SUPERSCRIPTS)}", tidy)
    if wrapped := _WRAPPED.fullmatch(tidy):
        tidy = (wrapped[1] or wrapped[2] or wrapped[3]).strip()
    flag = ""
    if flagged := _LAB_FLAG.fullmatch(tidy):
        tidy, flag = flagged[1], flagged[2]
        if flag != "j" and re.fullmatch(QUANTITY, tidy):
            tidy = f"<{tidy}"
    if phrases.is_date(tidy):
        return None
    written = _split(tidy)
    if written is None and (named := _NAMED.fullmatch(tidy)):
        written = _split(named[1] or named[2])
        if written is not None and written.low == written.high:
            return None
    return None if written is None else _notation(text, written, flag)


def shown_mark(texts: Iterable[str]) -> Mark | None:
    """The decimal mark that these numbers prove, if they prove just one."""
    return only_mark(notation.shows for notation in map(read_notation, texts) if notation)


def only_mark(marks: Iterable[Mark | None]) -> Mark | None:
    shown = set(marks) - {None}
    return shown.pop() if len(shown) == 1 else None


def is_numeric(text: str) -> bool:
    """Whether `text` is a number or an interval in signs alone. `2020 sales` may be a name."""
    if PLAIN_NUMBER.fullmatch(text):
        return True
    return not _WORD.search(text.lower()) and read_notation(text) is not None


def is_value(text: str) -> bool:
    """A number, an interval or a date, as against a word."""
    return is_numeric(text) or phrases.is_date(text)


def parse_number(text: str, *, decimal: Mark | None = None) -> float:
    """A precise number. `decimal` settles `1,234` and `1.234`."""
    notation = read_notation(text)
    if notation is None or notation.is_open or any(map(str.isalpha, notation.unit)):
        raise not_a_number(text, "")
    return notation.interval(decimal).low


def not_a_number(text: str, others: str = " or an interval, such as 3.5, 3..4 or <5") -> InputError:
    # No spreadsheet makes 1:40 of a range, and it may be a titre.
    if phrases.is_date(text.strip()) and not text.strip().replace(":", "").isdecimal():
        cause = "spreadsheets turn a range such as 10-14 into a date, but leave 10..14 alone"
        return InputError(f"{quoted(text)} is a date, not a number; {cause}")
    return InputError(f"{quoted(text)} is not a number{others}")


class _Written(NamedTuple):
    """The two quantities of a notation, still as text. An absent end is empty."""

    low: str
    high: str
    is_tolerance: bool = False
    """If so, `low` is the middle and `high` the radius."""
    has_points: bool = False
    """Whether a comma separates the ends, so that it is hardly their decimal mark."""


def _split(text: str) -> _Written | None:
    if brackets := re.fullmatch(_BRACKETS, text):
        text, unit = brackets[1], brackets[2] or ""
        # Accountants write a negative number as (1,234).
        if brackets[0] == f"({text})" and plain_digits(text, "."):
            return None
        for pair in _PAIRS if text.count(",") == 1 else _PAIRS[:2]:
            if found := re.fullmatch(pair, text):
                high = found[2] + unit if found[2][-1:].isdigit() else found[2]
                return _Written(found[1], high, has_points=pair is not _PAIRS[0])
    elif found := re.fullmatch(_BELOW, text) or re.fullmatch(_NOT_DETECTED, text):
        return _Written("", found[1] or found[2])
    elif found := re.fullmatch(_ABOVE, text):
        return _Written(found[1] or found[2] + (found[3] or ""), "")
    elif re.fullmatch(QUANTITY, text):
        return _Written(text, text)
    elif found := re.fullmatch(_TOLERANCE, text):
        return _Written(found[1], found[2], is_tolerance=True)
    found = re.fullmatch(_RANGE, text) or re.fullmatch(_BETWEEN, text)
    return _Written(found[1], found[2]) if found else None


def _notation(text: str, written: _Written, flag: str) -> Notation | None:
    """A decimal mark is ruled out if it leaves the digits ill formed, or reverses the interval."""
    point = _evaluated(written, ".")
    comma = _evaluated(written, ",") if re.search("[.,]", written.low + written.high) else point
    readings = [reading for reading in (point, comma) if reading]
    if not readings:
        return None
    readings = [(ends, unit) for ends, unit in readings if ends[0] <= ends[1]] or readings
    is_stored = isinstance(text, PointText)
    with_point, unit = readings[0]
    with_comma = with_point if is_stored or written.has_points else readings[-1][0]
    # Brackets prove nothing: a spreadsheet leaves them as they were, whatever its language.
    if len(readings) > 1 or is_stored or text.lstrip().startswith(("[", "(")):
        return Notation(text, with_point, with_comma, None, unit, flag)
    return Notation(text, with_point, with_comma, "." if readings[0] == point else ",", unit, flag)


def _evaluated(written: _Written, mark: Mark) -> tuple[Ends, str] | None:
    """The ends and their unit."""
    both = f"{written.low} {written.high}"
    low = read_quantity(written.low or "-inf", mark, both)
    high = read_quantity(written.high or "inf", mark, both)
    if low is None or high is None:
        return None
    is_relative = written.is_tolerance and high.unit == "%" != low.unit
    if len(units := {low.unit, "" if is_relative else high.unit} - {""}) > 1:
        return None
    if written.is_tolerance:
        return _around(low.value, high.value, is_relative), "".join(units)
    # In `$10-50K` the K belongs to both ends, but in `$500-1K` it does not.
    scaled = low._replace(power=low.power or high.power).value
    start = scaled if high.value / 10 <= scaled <= high.value else low.value
    return (start, high.value), "".join(units)


def _around(middle: float, radius: float, is_relative: bool) -> Ends:
    # Decimal arithmetic, so that 0.3 ± 0.1 ends at 0.2 and not just beside it.
    centre, step = Decimal(repr(middle)), Decimal(repr(radius))
    if is_relative:
        step *= abs(centre) / 100
    return float(centre - step), float(centre + step)
