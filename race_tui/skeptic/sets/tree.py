"""An imprecise probability tree: a credal set in which each label depends on those before it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from race_tui.skeptic.sets.dependent import MOST_LABELS, DependentLabels
from race_tui.skeptic.sets.probabilities import DOUBT, Number, WrittenProbabilities
from race_tui.skeptic.sets.tree_corners import TreeCorners
from race_tui.skeptic.sets.vectors import TooLargeError, VectorSet
from race_tui.support.arrays import Bools, Floats
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.support.text import counted

MOST_LABELS_FOR_E_ADMISSIBILITY = 14

_INDEPENDENT_INSTEAD = (
    'Binary relevance takes any number of labels: give "marginals" in place of "nodes", '
    "or predict without a chain"
)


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
