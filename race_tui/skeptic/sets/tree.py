"""An imprecise probability tree, and exact decisions on it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from race_tui.skeptic.sets import walks
from race_tui.skeptic.sets.admissibility import admissible
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.skeptic.sets.intervals import DOUBT, Number, ProbabilityIntervals
from race_tui.skeptic.sets.vectors import TooLargeError, VectorSet, signs_of, spelled
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress

MOST_LABELS = 18
MOST_UNDECIDED = 15
MOST_LABELS_FOR_E_ADMISSIBILITY = 14
MOST_UNDECIDED_FOR_E_ADMISSIBILITY = 12

_ALTERNATIVE = (
    'Binary relevance takes any number of labels: give "marginals" in place of "nodes", '
    "or predict without --chain"
)


def check_label_count(count: int) -> None:
    if count > MOST_LABELS:
        raise TooLargeError(
            f"a tree holds at most {MOST_LABELS} labels, and this one has {count}. {_ALTERNATIVE}"
        )


class CredalTree(CredalSet):
    """Bounds on each label being 1, given the labels before it.

    `nodes` maps each prefix of a vector ("", "0", "1", "00", ...) to [lower, upper], or is an
    array of those pairs in that order.
    """

    def __init__(
        self,
        nodes: Mapping[str, Sequence[Number]] | Floats | ProbabilityIntervals,
        labels: Sequence[str] | None = None,
    ) -> None:
        pairs = _in_order(nodes) if isinstance(nodes, Mapping) else nodes
        if len(pairs) & (len(pairs) + 1):
            raise InputError(f"a tree has 1, 3, 7, 15, ... nodes, not {len(pairs)}")
        super().__init__(len(pairs).bit_length(), labels)
        check_label_count(len(self.labels))
        if not isinstance(pairs, ProbabilityIntervals):
            pairs = ProbabilityIntervals.checked(pairs, lambda at: f'node "{_prefix(at)}"')
        self._bounds = pairs
        self._nodes = walks.Nodes.floating(pairs)

    def lower_expectation(self, values: ArrayLike) -> float:
        """Of a function given by its value at each vector, in the order 00, 01, 10, 11."""
        leaves = np.asarray(values, dtype=float).ravel()
        if len(leaves) != 2 ** len(self.labels):
            raise InputError(f"give {2 ** len(self.labels)} values, not {len(leaves)}")
        return walks.lower_expectation(self._nodes, leaves)

    def upper_expectation(self, values: ArrayLike) -> float:
        return -self.lower_expectation(-np.asarray(values, dtype=float))

    @cached_property
    def marginals(self) -> Floats:
        return np.asarray(np.clip((1 + self._label_gains * [1, -1]) / 2, 0, 1))

    @cached_property
    def outer(self) -> str:
        return "".join("1" if one > 0 else "0" if zero > 0 else "*" for one, zero in self._sides)

    def expected_losses(self, vectors: Sequence[str]) -> Floats:
        codes = np.array([int(vector, 2) for vector in vectors], dtype=int)
        gains = np.column_stack([-self._vector_gains[::-1][codes], self._vector_gains[codes]])
        return np.asarray(np.maximum((len(self.labels) - gains) / 2, 0))

    def dominator(self, vector: str) -> str | None:
        values = zip(self.outer, vector, strict=True)
        code = int("".join(value for own, value in values if own == "*") or "0", 2)
        while (change := int(self._improvements[code])) >= 0:
            code ^= change
        best = self._completed(code)
        return None if best == vector else best

    def advantage(self, better: str, worse: str) -> float:
        signs = [[int(one) - int(other)] for one, other in zip(better, worse, strict=True)]
        return float(walks.lower_gain_table(self._nodes, signs).item())

    def widened(self, amount: Number) -> Self:
        return type(self)(self._bounds.widened(amount), self.labels)

    def _maximal(self) -> VectorSet:
        unbeaten = np.flatnonzero(self._improvements < 0)
        if len(unbeaten) == len(self._improvements):
            return VectorSet(self.outer)
        return VectorSet.of(map(self._completed, unbeaten.tolist()))

    def _e_admissible(self, progress: Progress) -> VectorSet:
        count, undecided = len(self.labels), self.outer.count("*")
        if undecided < 2:
            return self._maximal()
        if (
            count > MOST_LABELS_FOR_E_ADMISSIBILITY
            or undecided > MOST_UNDECIDED_FOR_E_ADMISSIBILITY
        ):
            raise TooLargeError(
                f"E-admissibility takes a tree of at most {MOST_LABELS_FOR_E_ADMISSIBILITY} "
                f"labels, {MOST_UNDECIDED_FOR_E_ADMISSIBILITY} of them undecided; this one has "
                f"{count}, {undecided} undecided. {_ALTERNATIVE}"
            )
        codes = np.array([int(vector, 2) for vector in self._maximal()])
        signs = signs_of(codes, count)
        # A label that is on the vector's side under every distribution asks for nothing.
        assured = np.where(signs > 0, self._sides[:, 0], self._sides[:, 1]) >= 0
        demands = np.where(assured, 0, signs)
        return self._set_of(codes[admissible(self._nodes, lambda: self._whole, demands, progress)])

    def _gamma_minimax(self) -> VectorSet:
        return self._set_of(self._extreme_vectors(1))

    def _gamma_minimin(self) -> VectorSet:
        # A vector's best case is the worst case of its complement, turned round.
        return self._set_of(len(self._vector_gains) - 1 - self._extreme_vectors(-1))

    def _interval_dominance(self) -> VectorSet:
        safest = self._extreme_vectors(1)[:1]
        room = -self._vector_gains[::-1] - self._vector_gains[safest]
        kept = room >= 0
        if len(doubtful := np.flatnonzero(abs(room) <= DOUBT)):
            exact = self._exact_vector_gains(np.append(len(room) - 1 - doubtful, safest))
            kept[doubtful] = -exact[:-1] >= exact[-1]
        return self._set_of(np.flatnonzero(kept))

    @cached_property
    def _whole(self) -> walks.Nodes:
        return walks.Nodes.whole(self._bounds)

    @cached_property
    def _label_gains(self) -> Floats:
        return walks.lower_label_gains(self._nodes)

    @cached_property
    def _sides(self) -> Ints:
        """The exact signs of lower − 1/2 and of 1/2 − upper, for each label."""
        gains = self._label_gains
        if (abs(gains) <= DOUBT).any():
            gains = walks.lower_label_gains(self._whole)
        return np.asarray(np.sign(gains), dtype=int)

    @cached_property
    def _vector_gains(self) -> Floats:
        """For each vector, the lower expectation of its right labels less its wrong ones."""
        return walks.lower_gain_table(self._nodes, [(-1, 1)] * len(self.labels)).ravel()

    def _exact_vector_gains(self, codes: Ints) -> walks.Values:
        return walks.lower_gains(self._whole, signs_of(codes, len(self.labels)))

    def _extreme_vectors(self, direction: int) -> Ints:
        gains = direction * self._vector_gains
        close = np.flatnonzero(gains >= gains.max() - DOUBT)
        if len(close) == 1:
            return close
        exact = direction * self._exact_vector_gains(close)
        return np.asarray(close[exact == exact.max()])

    @cached_property
    def _improvements(self) -> Ints:
        """For each completion of `outer`, the bits to flip for a sure gain, or −1 if none do."""
        undecided = [at for at, value in enumerate(self.outer) if value == "*"]
        if len(undecided) > MOST_UNDECIDED:
            raise TooLargeError(
                f"exact inference takes at most {MOST_UNDECIDED} undecided labels, and this tree "
                f"leaves {len(undecided)} undecided. {_ALTERNATIVE}"
            )
        # A change that can never gain only weakens a comparison, so it is not tried.
        signs = [
            [0] if value != "*" else [0] + [-1] * (one < 0) + [1] * (zero < 0)
            for value, (one, zero) in zip(self.outer, self._sides.tolist(), strict=True)
        ]
        sure = self._sure_gains(signs).reshape([len(signs[at]) for at in undecided])
        flips = np.asarray(sure, dtype=np.int16) - 1
        for axis, at in enumerate(undecided):
            bit = 1 << (len(undecided) - 1 - axis)
            by_sign = dict(zip(signs[at], np.moveaxis(flips, axis, 0), strict=True))
            by_value = [
                np.maximum(by_sign[0], by_sign[sign] | bit) if sign in by_sign else by_sign[0]
                for sign in (1, -1)
            ]
            flips = np.stack(by_value, axis=axis)
        return np.ravel(flips)

    def _sure_gains(self, signs: list[list[int]]) -> Bools:
        gains = walks.lower_gain_table(self._nodes, signs)
        sure = gains > DOUBT
        # The first entry changes nothing, and so gains exactly nothing.
        if len(doubtful := np.flatnonzero(~sure & (gains >= -DOUBT))[1:]):
            places = np.unravel_index(doubtful, gains.shape)
            rows = [np.array(own, np.int8)[at] for own, at in zip(signs, places, strict=True)]
            sure[places] = walks.lower_gains(self._whole, np.column_stack(rows)) > 0
        return sure

    def _completed(self, code: int) -> str:
        """`outer`, with its stars replaced by the bits of `code`."""
        return self.outer.replace("*", "{}").format(*spelled(code, self.outer.count("*")))

    def _set_of(self, codes: Ints) -> VectorSet:
        return VectorSet.of(spelled(code, len(self.labels)) for code in codes.tolist())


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
            f'node "{missing.args[0]}" is missing; a tree of {count} label{"s" * (count > 1)} '
            f"needs {2**count - 1}, one for each way to begin a vector"
        ) from None
