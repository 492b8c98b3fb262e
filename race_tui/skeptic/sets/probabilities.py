"""Probabilities, kept as they were written so that ties can be settled exactly."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.exact import as_written, over_one_denominator

Number = float | Decimal | Fraction
Values = NDArray[Any]
"""An array of floats, or an object array of Python integers or fractions."""

DOUBT = 1e-10
"""A floating-point result this close to a threshold is computed again in exact arithmetic."""

_MOST_DECIMAL_PLACES = 350  # Enough for any float.
_ROW = (list, tuple, np.ndarray)


class WrittenProbabilities:
    """A matrix of probabilities, as floats at once and in exact forms on demand."""

    def __init__(self, written: Values) -> None:
        self._written = written
        self.floats: Floats = written.astype(float)

    @classmethod
    def intervals(cls, pairs: Sequence[Any] | Floats, place: Callable[[int], str]) -> Self:
        """Rows of [lower, upper]. An error about row i starts with `place(i)`."""
        if isinstance(pairs, np.ndarray) and pairs.dtype == float and pairs.shape[1:] == (2,):
            low, high = pairs.T
            if np.all((low >= 0) & (low <= high) & (high <= 1)):
                return cls(pairs.copy())
        for at, pair in enumerate(pairs):
            if not isinstance(pair, _ROW) or len(pair) != 2:
                cause = "the bounds must be a pair of numbers, such as [0.2, 0.7]"
            elif not (cause := _fault(pair)) and pair[0] > pair[1]:
                cause = f"[{pair[0]}, {pair[1]}] is reversed; the lower bound comes first"
            if cause:
                raise InputError(f"{place(at)}: {cause}")
        return cls(np.array(list(map(tuple, pairs)), dtype=object))

    @classmethod
    def members(cls, rows: Sequence[Any] | Floats) -> Self:
        """One row per member of an ensemble, with a probability for each label."""
        if not len(rows):
            raise InputError("there are no members; give the probabilities of at least one")
        for number, row in enumerate(rows, 1):
            if not isinstance(row, _ROW):
                cause = "a member is a list with one probability per label, such as [0.2, 0.7, 0.4]"
            elif len(row) != len(rows[0]):
                cause = f"its length is {len(row)}, but that of the first member is {len(rows[0])}"
            else:
                cause = _fault(row)
            if cause:
                raise InputError(f"member {number}: {cause}")
        return cls(np.array(list(map(tuple, rows)), dtype=object))

    def __len__(self) -> int:
        return len(self.floats)

    @cached_property
    def fractions(self) -> Values:
        exact = [as_written(each) for each in self._written.flat]
        return np.array(exact).reshape(self._written.shape)

    def whole(self) -> tuple[Values, int]:
        """The numerators over one common denominator, and that denominator."""
        numerators, denominator = over_one_denominator(self.fractions.flat)
        return np.array(numerators, dtype=object).reshape(self._written.shape), denominator

    def comparable(self) -> Values:
        """Machine numbers that compare with each other just as the exact probabilities do."""
        if self._written.dtype == float:
            return self.floats
        return np.unique(self.fractions, return_inverse=True)[1].reshape(self._written.shape)

    def widened(self, amount: Number) -> Self:
        """For rows of [lower, upper]: each wider by `amount` on both sides, within 0 and 1."""
        if amount < 0:
            raise InputError(f"intervals cannot be widened by {amount}, which is below 0")
        step = as_written(amount)
        return type(self)(np.clip(self.fractions + np.array([-step, step]), 0, 1))


def _fault(numbers: Sequence[Any] | Values) -> str:
    """Empty if all are probabilities."""
    for number in numbers:
        if isinstance(number, bool) or not isinstance(number, Real | Decimal):
            return f"{number!r:.40} is not a number"
        if number != number:
            return "NaN is not a probability"
        if isinstance(number, Decimal) and number.is_finite():
            places = -int(number.as_tuple().exponent)
            if abs(places) > _MOST_DECIMAL_PLACES:
                return f"{number:.3g} has more than {_MOST_DECIMAL_PLACES} digits"
        if number < 0 or not number <= 1:
            return f"{number} is out of range; a probability lies between 0 and 1"
    return ""
