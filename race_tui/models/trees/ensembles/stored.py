"""A forest or a boosted model as plain data, as sessions and model files store it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import InputError

MAX_TREES = 20_000
MAX_LEAVES = 2_000_000
MAX_LEAF_VALUES = 20_000_000
"""These hold for each model. A forest's leaf has one value per class."""
_MAX_SCORE = 1e30
_MAX_THRESHOLD = 1e300

Precision = Literal["float32", "float64"]


class ScoreTree(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """One tree, as lists with an entry per split. Split 0 is the root, unless there is no split.

    A child is the number of a split, or `-1 - n` for leaf n. A value goes left if it is at most
    the threshold.
    """

    leaves: list[float]
    """What each leaf adds: one number, or one per class if `score` is None."""
    score: int | None = None
    """The one score that the tree adds to."""
    columns: list[int] = []
    thresholds: list[float] = []
    left: list[int] = []
    right: list[int] = []
    missing_left: list[int] = []
    """The splits that send a missing value left."""
    codes_left: dict[int, list[int]] = {}
    """For each split on a category's code, the codes that go left. Its threshold is not read."""

    @classmethod
    def of_nodes(
        cls,
        children: tuple[Ints, Ints],
        columns: Ints,
        thresholds: Floats,
        missing_left: Bools,
        values: Floats,
        score: int | None = None,
        codes_left: Mapping[int, Sequence[int]] | None = None,
    ) -> Self:
        """From arrays with an entry per node. The root is first, and a leaf's children are -1."""
        is_split = children[0] >= 0
        is_leaf = np.zeros(len(is_split), dtype=bool)
        # Pruning can leave nodes that no split leads to.
        is_leaf[np.concatenate([[0], children[0][is_split], children[1][is_split]])] = True
        is_leaf &= ~is_split
        numbers = np.where(is_split, np.cumsum(is_split) - 1, -np.cumsum(is_leaf))
        return cls(
            values[is_leaf].ravel().tolist(),
            score,
            columns[is_split].tolist(),
            finite(thresholds[is_split]),
            numbers[children[0][is_split]].tolist(),
            numbers[children[1][is_split]].tolist(),
            np.flatnonzero(missing_left[is_split]).tolist(),
            {int(numbers[node]): list(codes) for node, codes in (codes_left or {}).items()},
        )


class Ensemble(
    msgspec.Struct, omit_defaults=True, tag="ensemble", tag_field="kind", forbid_unknown_fields=True
):
    """Each class has a score, to which the trees add in order. The first highest score wins."""

    classes: list[int]
    """The class of each score."""
    columns: list[Recoding]
    start: list[float]
    """The scores before any tree."""
    trees: list[ScoreTree]
    compares: Precision = "float64"
    """What a column's value is rounded to before it meets a threshold."""
    adds: Precision = "float64"
    """What the scores are summed in."""
    is_mean: bool = False
    """Whether the sums are divided by the number of trees, and are then probabilities."""
    takes_missing: bool = True
    """Whether the model predicts at all when a column's value is missing."""
    by_input: bool = False
    """Whether the columns name inputs of the layout, as training sees them, and not features."""

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """From a pool's plain data, which also names the model."""
        own = {key: value for key, value in data.items() if key != "name"}
        return msgspec.convert(own, cls, str_keys=True)

    def on_features(self, layout: Layout) -> "Ensemble":
        """The same model, with columns that name features."""
        if not self.by_input:
            return self
        if not all(0 <= column.feature < len(layout.inputs) for column in self.columns):
            raise ValueError("a column has an unknown input")
        columns = [column.of_input(layout) for column in self.columns]
        return msgspec.structs.replace(self, columns=columns, by_input=False)

    @property
    def width(self) -> int:
        """How many numbers a leaf holds."""
        return len(self.classes) if self.trees[0].score is None else 1

    @property
    def is_decision_tree(self) -> bool:
        """Whether it is one tree with a value per leaf and class, as scikit-learn's are."""
        is_one = len(self.trees) == 1 and self.trees[0].score is None
        return is_one and (self.compares, self.adds) == ("float32", "float64")

    def check(self, features: int, classes: int) -> None:
        """Raise ValueError, with the cause, unless this is a whole model of an allowed size."""
        if not self.trees:
            raise ValueError("it has no tree")
        leaves = sum(len(tree.columns) + 1 for tree in self.trees)
        check_size(len(self.trees), leaves, self.width)
        if len(set(self.classes) & set(range(classes))) != len(self.classes) or not self.classes:
            raise ValueError("it scores an unknown class, or one class twice")
        if len(self.start) != len(self.classes) or not _are_usable(self.start):
            raise ValueError("its starting scores are not one number per class")
        if self.by_input or not _are_below([column.feature for column in self.columns], features):
            raise ValueError("a column has an unknown feature")
        if not all(column.keeps_order for column in self.columns):
            raise ValueError("a column has a scale that is not positive")
        for number, tree in enumerate(self.trees, 1):
            if not self._is_whole(tree):
                raise ValueError(f"its tree {number} is damaged")

    def _is_whole(self, tree: ScoreTree) -> bool:
        splits = len(tree.columns)
        # Where every node but the root has one parent, no path from the root can loop.
        others = [*range(-splits - 1, 0), *range(1, splits)] if splits else []
        return (
            len(tree.thresholds) == len(tree.left) == len(tree.right) == splits
            and sorted(tree.left + tree.right) == others
            and (tree.score is None) == (self.trees[0].score is None)
            and 0 <= (tree.score or 0) < len(self.classes)
            and len(tree.leaves) == (splits + 1) * self.width
            and _are_usable(tree.leaves)
            and not np.isnan(tree.thresholds).any()
            and _are_below(tree.columns, len(self.columns))
            and _are_below([*tree.missing_left, *tree.codes_left], splits)
            and all(self.columns[tree.columns[at]].values is not None for at in tree.codes_left)
        )


def check_size(trees: int, leaves: int, width: int = 1) -> None:
    for count, limit, what in (
        (trees, MAX_TREES, "trees"),
        (leaves, MAX_LEAVES, "leaves"),
        (leaves * width, MAX_LEAF_VALUES, "leaf values"),
    ):
        if count > limit:
            raise InputError(f"it has {count:,} {what}, and the limit is {limit:,}")


def finite(thresholds: Floats) -> list[float]:
    """JSON has no infinity, and no number of a table comes near these ends."""
    return list(np.clip(thresholds.astype(float), -_MAX_THRESHOLD, _MAX_THRESHOLD).tolist())


def _are_usable(scores: list[float]) -> bool:
    return bool((np.abs(scores) <= _MAX_SCORE).all())


def _are_below(numbers: list[int], limit: int) -> bool:
    return not numbers or (min(numbers) >= 0 and max(numbers) < limit)
