"""One ensemble as arrays: its scores at points, and what bounds on its scores allow."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import chain
from typing import Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.trees.ensembles.splits import Splits
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Nodes:
    """The splits and leaves of an ensemble, on one layout. Scores are in the ensemble's order."""

    ensemble: Ensemble
    layout: Layout
    splits: Splits
    values: Floats
    """Leaves by the numbers that each adds, in the precision of the sum."""
    tree_of_leaf: Ints
    score_of_tree: Ints
    """The first score that a tree adds to."""

    @classmethod
    def of(cls, ensemble: Ensemble, layout: Layout) -> Self:
        """Raises ValueError if the data is not a whole model for this layout."""
        ensemble.check(len(layout.features), len(layout.classes))
        trees = ensemble.trees
        values = np.fromiter(chain.from_iterable(tree.leaves for tree in trees), ensemble.adds)
        return cls(
            ensemble,
            layout,
            Splits.of(ensemble, layout),
            values.reshape(-1, ensemble.width),
            np.arange(len(trees)).repeat([len(tree.columns) + 1 for tree in trees]),
            np.array([tree.score or 0 for tree in trees]),
        )

    @cached_property
    def classes(self) -> Ints:
        """The layout's class of each score."""
        return np.array(self.ensemble.classes, dtype=np.int16)

    @cached_property
    def start(self) -> Floats:
        return np.array(self.ensemble.start, dtype=self.ensemble.adds)

    @cached_property
    def digest(self) -> bytes:
        """Identical models share it."""
        return blake2b(msgspec.msgpack.encode(self.ensemble)).digest()

    def predict(self, points: Floats) -> Ints:
        return np.asarray(self.classes[self.scores(points).argmax(axis=1)])

    def scores(self, points: Floats) -> Floats:
        """Points by scores, rounded as the model's own library rounds them. NaN is a blank."""
        scores = np.empty((len(points), len(self.start)), dtype=self.start.dtype)
        for part, leaves in self.splits.leaves_at(points):
            scores[part] = self.scores_of_leaves(leaves)
        return scores

    def classes_of_leaves(self, leaves: Ints) -> Ints:
        """If there is only one tree."""
        return np.asarray(self.classes[self.scores_of_leaves(leaves[None]).argmax(axis=1)])

    def scores_of_leaves(self, leaves: Ints) -> Floats:
        """Points by scores, from trees by points."""
        scores = np.tile(self.start, (leaves.shape[1], 1))
        for first, trees in self._trees_by_score:
            own = scores[:, first : first + self.values.shape[1]]
            terms = self.values.take(leaves[trees], axis=0)
            terms[0] += own
            # NumPy adds in order, except along a contiguous axis, where it adds pairwise.
            own[:] = terms.sum(axis=0) if own.size > 1 else terms.cumsum(axis=0)[-1]
        return scores / len(leaves) if self.ensemble.is_mean else scores

    @cached_property
    def _trees_by_score(self) -> list[tuple[int, Ints]]:
        firsts = np.unique(self.score_of_tree).tolist()
        return [(first, np.flatnonzero(self.score_of_tree == first)) for first in firsts]

    @cached_property
    def gains(self) -> Floats:
        """`values` in float64. With two classes, only the second's value less the first's."""
        values = self.values.astype(float)
        return np.diff(values, axis=1) if values.shape[1] == 2 else values

    @cached_property
    def first_gain(self) -> Ints:
        """Per leaf, the score that its first gain goes to."""
        return np.asarray(self.score_of_tree[self.tree_of_leaf] + (self.values.shape[1] == 2))

    @cached_property
    def slack(self) -> float:
        """A bound on the rounding error of a difference of scores; 0 if the sums are exact."""
        numbers = np.concatenate([self.start, self.values.ravel()]).astype(float)
        largest = np.zeros(len(self.score_of_tree))
        np.maximum.at(largest, self.tree_of_leaf, np.abs(self.values).max(axis=1))
        size = float(np.abs(self.start).max() + np.bincount(self.score_of_tree, largest).max())
        if size < 2**16 and not (numbers * 2**6 % 1).any():
            return 0.0
        additions = int(np.bincount(self.score_of_tree).max()) + 2
        return size * (additions * float(np.finfo(self.start.dtype).eps) + 1e-8)

    def may_win(self, low: Floats, high: Floats) -> Bools:
        """Which scores may be the argmax, given their bounds. Ties go to the first."""
        floor = np.maximum.accumulate(low, axis=-1)
        wins = high + self.slack >= floor[..., -1:]
        wins[..., 1:] &= high[..., 1:] + self.slack > floor[..., :-1]
        return np.asarray(wins)
