"""Numbers as exact fractions, for decisions that rounding must not change."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm


def as_written(number: float | Fraction | Decimal) -> Fraction:
    """A float read as its shortest decimal, so that 0.1 + 0.2 is exactly 0.3."""
    if isinstance(number, Fraction | Decimal):
        return Fraction(number)
    return Fraction(str(number))


def over_one_denominator(fractions: Iterable[Fraction]) -> tuple[list[int], int]:
    """The fractions' numerators over their least common denominator, and that denominator."""
    fractions = list(fractions)
    denominator = lcm(*{each.denominator for each in fractions})
    return [each.numerator * (denominator // each.denominator) for each in fractions], denominator
