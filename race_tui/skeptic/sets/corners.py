"""The corners, or extreme points, of a credal set. Every expectation is lowest at one of them.

There may be too many to list, so decisions only ever ask for the corner that maximises something.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from race_tui.skeptic.sets.probabilities import Values, WrittenProbabilities
from race_tui.support.arrays import Floats, Ints


class Corners(ABC):
    """A set's corners in floats or, if `is_exact`, in integers over the denominator `one`."""

    numbers: Values
    one: Any

    def __init__(self, written: WrittenProbabilities, *, is_exact: bool = False) -> None:
        self.written, self.is_exact = written, is_exact
        self.numbers, self.one = written.whole() if is_exact else (written.floats, 1.0)

    @cached_property
    def exact(self) -> Self:
        """The same corners in exact arithmetic, for comparisons that floats leave in doubt."""
        return type(self)(self.written, is_exact=True)

    @property
    def joints(self) -> Values | None:
        """Corners by label vectors: the probabilities, if the corners are few enough to list."""
        return None

    def zeros(self, *shape: int) -> Values:
        return np.zeros(shape, dtype=self.numbers.dtype)

    @abstractmethod
    def lower_label_gains(self) -> Values:
        """One row per label: the lower expectations of 2Y − 1 and of 1 − 2Y."""

    @abstractmethod
    def best_joint(self, values: Values) -> Values:
        """The distribution under which `values` has the highest expectation.

        Both have an entry per label vector, in the order 00, 01, 10, 11. Whole numbers come
        multiplied by `one` to the power of the number of labels.
        """


class GainCorners(Corners):
    """Corners that also bound sums over labels, which is all that Hamming and ranking loss need.

    A row of signs σ, one per label, stands for the gain Σ σᵢ (2Yᵢ − 1): the errors saved by saying
    1 rather than 0 where σ is +1, and 0 rather than 1 where it is −1.
    """

    @property
    def scale(self) -> Any:
        """The factor by which the results below are multiplied; 1 for floats."""
        return self.one

    @abstractmethod
    def lower_gains(self, rows: Ints) -> Values:
        """The lower expected gain of each row of signs."""

    @abstractmethod
    def lower_gain_table(self, signs: Sequence[Sequence[int]]) -> Floats:
        """`lower_gains` of every row in `itertools.product(*signs)`, for floats only."""

    @abstractmethod
    def best_marginals(self, weights: Values) -> Values:
        """Each label's E[2Y − 1] under a distribution that maximises their weighted sum."""


def product_distributions(chances: Values, one: Any) -> Values:
    """From rows by labels of the chance of a 1, to rows by vectors, for independent labels."""
    joints = np.ones((len(chances), 1), dtype=chances.dtype)
    for chance in chances.T[::-1, :, None]:
        joints = np.hstack([joints * (one - chance), joints * chance])
    return joints
