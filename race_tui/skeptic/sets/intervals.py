"""Probability intervals, kept as they were written so that ties can be settled exactly."""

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
from race_tui.support.exact import as_written

Number = float | Decimal | Fraction
Exact = NDArray[Any]
"""An object array of Python integers or fractions."""

DOUBT = 1e-10
"""A floating-point result this close to a threshold is computed again in exact arithmetic."""

_MOST_DECIMAL_PLACES = 350  # Enough for any float.


class ProbabilityIntervals:
    """Rows of [lower, upper], as floats at once and as fractions on demand."""

    def __init__(self, written: NDArray[Any]) -> None:
        self._written = written
        self.floats: Floats = written.astype(float)

    @classmethod
    def checked(cls, pairs: Sequence[Any] | Floats, place: Callable[[int], str]) -> Self:
        """Refuse what is not a probability interval, naming its `place`."""
        if isinstance(pairs, np.ndarray) and pairs.dtype == float and pairs.shape[1:] == (2,):
            low, high = pairs.T
            if np.all((low >= 0) & (low <= high) & (high <= 1)):
                return cls(pairs.copy())
        for at, pair in enumerate(pairs):
            if fault := _fault(pair):
                raise InputError(f"{place(at)}: {fault}")
        return cls(np.array([tuple(pair) for pair in pairs], dtype=object))

    def __len__(self) -> int:
        return len(self.floats)

    @cached_property
    def fractions(self) -> Exact:
        return np.array([as_written(each) for each in self._written.flat]).reshape(-1, 2)

    def widened(self, amount: Number) -> Self:
        if amount < 0:
            raise InputError(f"intervals cannot be widened by {amount}, which is below 0")
        step = as_written(amount)
        return type(self)(np.clip(self.fractions + np.array([-step, step]), 0, 1))


def _fault(pair: object) -> str | None:
    if not isinstance(pair, list | tuple | np.ndarray) or len(pair) != 2:
        return "the bounds must be a pair of numbers, such as [0.2, 0.7]"
    for end in pair:
        if isinstance(end, bool) or not isinstance(end, Real | Decimal):
            return f"{end!r:.40} is not a number"
        if end != end:
            return "NaN is not a probability"
        if isinstance(end, Decimal) and end.is_finite():
            places = -int(end.as_tuple().exponent)
            if abs(places) > _MOST_DECIMAL_PLACES:
                return f"{end:.3g} has more than {_MOST_DECIMAL_PLACES} digits"
    low, high = pair
    if not (0 <= low <= 1 and 0 <= high <= 1):
        return f"[{low}, {high}] is out of range; a probability lies between 0 and 1"
    if low > high:
        return f"[{low}, {high}] is reversed; the lower bound comes first"
    return None
