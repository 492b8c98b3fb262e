"""Lower expectations on a tree, by passes from the leaves to the root.

A row of signs σ, one per label, stands for the gain Σ σᵢ (2Yᵢ − 1): the errors saved by saying
1 rather than 0 where σ is +1, and 0 rather than 1 where it is −1. A subtree's lower gain depends
only on the signs of the labels below it, so rows with the same ending share that work.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from race_tui.skeptic.sets.intervals import ProbabilityIntervals
from race_tui.support.arrays import Floats, Ints
from race_tui.support.exact import over_one_denominator

Values = NDArray[Any]

_MOST_FLOATS_AT_ONCE = 2**22
_MOST_INTEGERS_AT_ONCE = 2**19


@dataclass(frozen=True)
class Nodes:
    """A tree's bounds, level by level, as floats or as whole numbers over a denominator.

    With whole numbers the passes are exact, and a result is its true value times `one ** depth`.
    """

    bounds: Values
    one: Any

    @classmethod
    def floating(cls, bounds: ProbabilityIntervals) -> Self:
        return cls(bounds.floats, 1.0)

    @classmethod
    def whole(cls, bounds: ProbabilityIntervals) -> Self:
        numerators, denominator = over_one_denominator(bounds.fractions.flat)
        return cls(np.array(numerators, dtype=object).reshape(-1, 2), denominator)

    @property
    def depth(self) -> int:
        return len(self.bounds).bit_length()

    def level(self, depth: int) -> Values:
        return self.bounds[2**depth - 1 : 2 ** (depth + 1) - 1]

    def unit_below(self, depth: int) -> Any:
        """What 1 is in the values of the children of the nodes at `depth`."""
        return self.one ** (self.depth - depth - 1)

    def zeros(self, *shape: int) -> Values:
        return np.zeros(shape, dtype=self.bounds.dtype)


def _least_rise(bounds: Values, rise: Values) -> Values:
    """The least of p × rise over each node's interval. It uses up `rise`."""
    low, high = bounds.T.reshape(2, -1, *[1] * (rise.ndim - 1))
    least = rise * low
    rise *= high
    return np.minimum(least, rise, out=least)  # type: ignore[no-any-return]


def lower_expectation(nodes: Nodes, leaves: Floats) -> float:
    values = leaves
    for depth in reversed(range(nodes.depth)):
        values = values[0::2] + _least_rise(nodes.level(depth), values[1::2] - values[0::2])
    return float(values[0])


def lower_gain_table(nodes: Nodes, signs: Sequence[Sequence[int]]) -> Floats:
    """The lower gain of every row that takes one of `signs[i]` for label i; one axis per label."""
    counts = [len(choices) for choices in signs]
    endings = np.cumprod(counts[::-1])[::-1]

    def lifted(values: Floats, bounds: Floats, depth: int) -> Floats:
        zero, one = values[0::2, None, :], values[1::2, None, :]
        sign = np.array(signs[depth], dtype=float)[:, None]
        gains = _least_rise(bounds, one - zero + 2 * sign)
        gains += zero
        gains -= sign
        return gains.reshape(len(bounds), -1)

    def subtree(top: int, node: int) -> Floats:
        below = range(top, nodes.depth)
        widest = max((int(endings[depth]) << (depth - top) for depth in below), default=0)
        if widest > _MOST_FLOATS_AT_ONCE:
            children = np.vstack([subtree(top + 1, 2 * node + side) for side in (0, 1)])
            return lifted(children, nodes.level(top)[node : node + 1], top)
        values = nodes.zeros(2 ** len(below), 1)
        for depth in reversed(below):
            width = 2 ** (depth - top)
            values = lifted(values, nodes.level(depth)[node * width : (node + 1) * width], depth)
        return values

    return subtree(0, 0).reshape(counts)


def lower_gains(nodes: Nodes, rows: Ints) -> Values:
    """The lower gain of each of the given rows of signs."""
    plan = []
    ending = np.zeros(len(rows), dtype=np.int64)
    for depth in reversed(range(nodes.depth)):
        distinct, ending = np.unique(3 * ending + rows[:, depth] + 1, return_inverse=True)
        plan.append((depth, distinct // 3, distinct % 3 - 1))
    if len(rows) > 1 and max(len(sign) << at for at, _, sign in plan) > _MOST_INTEGERS_AT_ONCE:
        gains = nodes.zeros(len(rows))
        for half in np.array_split(np.argsort(ending), 2):
            gains[half] = lower_gains(nodes, rows[half])
        return gains

    values = nodes.zeros(2**nodes.depth, 1)
    for depth, rest, sign in plan:
        step = sign.astype(nodes.bounds.dtype) * nodes.unit_below(depth)
        zero, one = values[0::2, rest] - step, values[1::2, rest] + step
        values = zero * nodes.one + _least_rise(nodes.level(depth), one - zero)
    return np.asarray(values[0, ending])


def lower_label_gains(nodes: Nodes) -> Values:
    """One row per label: the lower expectations of 2Y − 1 and of 1 − 2Y."""
    values = nodes.zeros(2**nodes.depth, 0)
    for depth in reversed(range(nodes.depth)):
        own = nodes.zeros(len(values), 2)
        own[0::2, 0] = own[1::2, 1] = -nodes.unit_below(depth)
        own[1::2, 0] = own[0::2, 1] = nodes.unit_below(depth)
        values = np.hstack([own, values])
        zero, one = values[0::2], values[1::2]
        values = zero * nodes.one + _least_rise(nodes.level(depth), one - zero)
    return values.reshape(-1, 2)


def best_corner(nodes: Nodes, weights: Values) -> Values:
    """Each label's E[2Y − 1] under a distribution that maximises their weighted sum."""
    chosen = []
    values = nodes.zeros(2**nodes.depth)
    for depth in reversed(range(nodes.depth)):
        # A constant per level changes no choice, so Y serves for 2Y − 1.
        rise = values[1::2] - values[0::2] + weights[depth] * nodes.unit_below(depth)
        level = nodes.level(depth)
        chosen.append(np.where(rise > 0, level[:, 1], level[:, 0]))
        values = values[0::2] * nodes.one + chosen[-1] * rise

    corner = nodes.zeros(nodes.depth)
    reach = nodes.zeros(1) + 1
    for depth, probability in enumerate(reversed(chosen)):
        ones = reach * probability
        corner[depth] = 2 * ones.sum() * nodes.unit_below(depth) - nodes.one**nodes.depth
        reach = np.repeat(reach * nodes.one - ones, 2)
        reach[1::2] = ones
    return corner
