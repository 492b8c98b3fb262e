"""An imprecise probability tree: a credal set in which each label depends on those before it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from race_tui.skeptic.sets.corners import GainCorners
from race_tui.skeptic.sets.dependent import MOST_LABELS, DependentLabels
from race_tui.skeptic.sets.probabilities import DOUBT, Number, Values, WrittenProbabilities
from race_tui.skeptic.sets.vectors import TooLargeError, VectorSet
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.support.text import counted

_MOST_FLOATS_AT_ONCE = 2**22
_MOST_INTEGERS_AT_ONCE = 2**19
MOST_LABELS_FOR_E_ADMISSIBILITY = 14

_INDEPENDENT_INSTEAD = (
    'Binary relevance takes any number of labels: give "marginals" in place of "nodes", '
    "or predict without a chain"
)


class TreeCorners(GainCorners):
    """`numbers` has a [lower, upper] row per node, level by level. A corner picks their ends.

    Expectations take one pass from the leaves to the root. A subtree's lower gain depends only on
    the signs of the labels below it, so rows of signs with the same ending share that work.
    """

    @property
    def depth(self) -> int:
        return len(self.numbers).bit_length()

    @property
    def scale(self) -> Any:
        return self.one**self.depth

    def level(self, depth: int) -> Values:
        return self.numbers[2**depth - 1 : 2 ** (depth + 1) - 1]

    def unit_below(self, depth: int) -> Any:
        """What 1 is in the values of the children of the nodes at `depth`."""
        return self.one ** (self.depth - depth - 1)

    def lower_expectation(self, leaves: Floats) -> float:
        values = leaves
        for depth in reversed(range(self.depth)):
            values = values[0::2] + _least_rise(self.level(depth), values[1::2] - values[0::2])
        return float(values[0])

    def lower_gain_table(self, signs: Sequence[Sequence[int]]) -> Floats:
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
            below = range(top, self.depth)
            widest = max((int(endings[depth]) << (depth - top) for depth in below), default=0)
            if widest > _MOST_FLOATS_AT_ONCE:
                children = np.vstack([subtree(top + 1, 2 * node + side) for side in (0, 1)])
                return lifted(children, self.level(top)[node : node + 1], top)
            values = self.zeros(2 ** len(below), 1)
            for depth in reversed(below):
                width = 2 ** (depth - top)
                values = lifted(values, self.level(depth)[node * width : (node + 1) * width], depth)
            return values

        return subtree(0, 0).ravel()

    def lower_gains(self, rows: Ints) -> Values:
        plan = []
        ending = np.zeros(len(rows), dtype=np.int64)
        for depth in reversed(range(self.depth)):
            distinct, ending = np.unique(3 * ending + rows[:, depth] + 1, return_inverse=True)
            plan.append((depth, distinct // 3, distinct % 3 - 1))
        if len(rows) > 1 and max(len(sign) << at for at, _, sign in plan) > _MOST_INTEGERS_AT_ONCE:
            gains = self.zeros(len(rows))
            for half in np.array_split(np.argsort(ending), 2):
                gains[half] = self.lower_gains(rows[half])
            return gains

        values = self.zeros(2**self.depth, 1)
        for depth, rest, sign in plan:
            step = sign.astype(self.numbers.dtype) * self.unit_below(depth)
            zero, one = values[0::2, rest] - step, values[1::2, rest] + step
            values = zero * self.one + _least_rise(self.level(depth), one - zero)
        return np.asarray(values[0, ending])

    def lower_label_gains(self) -> Values:
        unit = np.eye(self.depth, dtype=np.int8)
        return self.lower_gains(np.vstack([unit, -unit])).reshape(2, -1).T

    def best_marginals(self, weights: Values) -> Values:
        chances = self._best_chances(self.zeros(2**self.depth), weights)
        marginals = self.zeros(self.depth)
        for depth, reach in enumerate(self._reach(chances)):
            marginals[depth] = 2 * reach[1::2].sum() * self.unit_below(depth) - self.scale
        return marginals

    def best_joint(self, values: Values) -> Values:
        return self._reach(self._best_chances(values, self.zeros(self.depth)))[-1]

    def _best_chances(self, values: Values, weights: Values) -> list[Values]:
        """By level, the end of each node that maximises the expectation of values + Σ wᵢYᵢ."""
        chances = []
        for depth in reversed(range(self.depth)):
            rise = values[1::2] - values[0::2] + weights[depth] * self.unit_below(depth)
            level = self.level(depth)
            chances.append(np.where(rise > 0, level[:, 1], level[:, 0]))
            values = values[0::2] * self.one + chances[-1] * rise
        return chances[::-1]

    def _reach(self, chances: list[Values]) -> list[Values]:
        """By level, the probability of reaching each child of its nodes."""
        levels = [self.zeros(1) + 1]
        for chance in chances:
            ones = levels[-1] * chance
            levels.append(np.repeat(levels[-1] * self.one - ones, 2))
            levels[-1][1::2] = ones
        return levels[1:]


def _least_rise(bounds: Values, rise: Values) -> Values:
    """The least of p × rise over each node's interval. It overwrites `rise`."""
    low, high = bounds.T.reshape(2, -1, *[1] * (rise.ndim - 1))
    least = rise * low
    rise *= high
    return np.minimum(least, rise, out=least)  # type: ignore[no-any-return]


def check_label_count(count: int) -> None:
    if count > MOST_LABELS:
        raise TooLargeError(
            f"a tree holds at most {MOST_LABELS} labels, and this one has {count}. "
            + _INDEPENDENT_INSTEAD
        )


class CredalTree(DependentLabels):
    """Bounds on each label being 1, given the labels before it.

    `nodes` maps each prefix of a vector ("", "0", "1", "00", ...) to [lower, upper], or is an
    array of those pairs in that order.
    """

    _corners: TreeCorners
    _ALTERNATIVE = _INDEPENDENT_INSTEAD

    def __init__(
        self,
        nodes: Mapping[str, Sequence[Number]] | Floats | WrittenProbabilities,
        labels: Sequence[str] | None = None,
    ) -> None:
        pairs = _in_order(nodes) if isinstance(nodes, Mapping) else nodes
        if len(pairs) & (len(pairs) + 1):
            raise InputError(f"a tree has 1, 3, 7, 15, ... nodes, not {len(pairs)}")
        self._name_labels(len(pairs).bit_length(), labels)
        check_label_count(len(self.labels))
        if not isinstance(pairs, WrittenProbabilities):
            pairs = WrittenProbabilities.intervals(pairs, lambda at: f'node "{_prefix(at)}"')
        self._corners = TreeCorners(pairs)

    def lower_expectation(self, values: ArrayLike) -> float:
        """The lowest expectation of `values`, one per vector in the order 00, 01, 10, 11."""
        leaves = np.asarray(values, dtype=float).ravel()
        if len(leaves) != 2 ** len(self.labels):
            raise InputError(f"give {2 ** len(self.labels)} values, not {len(leaves)}")
        return self._corners.lower_expectation(leaves)

    @cached_property
    def marginals(self) -> Floats:
        return np.asarray(np.clip((1 + self._label_gains * [1, -1]) / 2, 0, 1))

    @cached_property
    def order(self) -> Bools:
        count = len(self.labels)
        unit = np.eye(count, dtype=np.int8)
        rows = (unit[:, None] - unit).reshape(-1, count)
        gains = self._corners.lower_gains(rows)
        above = gains > DOUBT
        if (doubtful := (abs(gains) <= DOUBT) & rows.any(axis=1)).any():
            above[doubtful] = self._corners.exact.lower_gains(rows[doubtful]) > 0
        return above.reshape(count, count)

    def _e_admissible(self, progress: Progress) -> VectorSet:
        if len(self.labels) > MOST_LABELS_FOR_E_ADMISSIBILITY and self.outer.count("*") > 1:
            raise TooLargeError(
                f"E-admissibility takes a tree of at most {MOST_LABELS_FOR_E_ADMISSIBILITY} "
                f"labels, and this one has {len(self.labels)}. {self._ALTERNATIVE}"
            )
        return super()._e_admissible(progress)


def _prefix(at: int) -> str:
    return bin(at + 1)[3:]


def _in_order(nodes: Mapping[str, Sequence[Number]]) -> list[Sequence[Number]]:
    for prefix in nodes:
        if not isinstance(prefix, str) or prefix.strip("01"):
            raise InputError(
                f"node {prefix!r:.40} is not binary; a node is named by the values of the labels "
                'before it, such as "01", and the first by ""'
            )
    count = 1 + max(map(len, nodes), default=0)
    check_label_count(count)
    try:
        return [nodes[_prefix(at)] for at in range(2**count - 1)]
    except KeyError as missing:
        raise InputError(
            f'node "{missing.args[0]}" is missing; a tree of {counted(count, "label")} '
            f"needs {2**count - 1}, one for each way to begin a vector"
        ) from None
