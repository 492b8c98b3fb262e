"""A pool of single decision trees. Each leaf is a box with a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.pool import Kind
from race_tui.models.trees.pieces import Pieces, PieceStudy
from race_tui.models.trees.rules import Node, Tree, last_left, pruned, rule_lines
from race_tui.support.arrays import Bools, Floats, Ints, ranges, run_starts


@dataclass(frozen=True, eq=False)
class Leaves:
    """The leaves of all trees, tree after tree."""

    model: Ints
    of_class: Ints
    input: Ints
    low: Floats
    high: Floats
    """Tests by leaves. Short paths are padded with tests that every value passes."""

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> Self:
        leaves = [(at, *leaf) for at, tree in enumerate(trees) for leaf in tree.leaves()]
        shape = (max(1, *(len(path) for _, path, _ in leaves)), len(leaves))
        inputs, low, high = (
            np.zeros(shape, dtype=int),
            np.full(shape, -np.inf),
            np.full(shape, np.inf),
        )
        for leaf, (_, path, _) in enumerate(leaves):
            for test, (tested, ends) in enumerate(path.items()):
                inputs[test, leaf], (low[test, leaf], high[test, leaf]) = tested, ends
        models, _, classes = zip(*leaves, strict=True)
        return cls(np.array(models), np.array(classes, dtype=np.int16), inputs, low, high)

    @cached_property
    def starts(self) -> Ints:
        return run_starts(self.model)

    def take(self, models: Ints) -> "Leaves":
        sizes = np.diff(self.starts, append=len(self.model))[models]
        kept = ranges(self.starts[models], sizes)
        return Leaves(
            np.repeat(np.arange(len(models)), sizes),
            self.of_class[kept],
            self.input.take(kept, axis=1),
            self.low.take(kept, axis=1),
            self.high.take(kept, axis=1),
        )

    def reached(self, low: Floats, high: Floats) -> Bools:
        """Boxes by leaves."""
        reached = np.ones((len(low), len(self.model)), dtype=bool)
        for tested, least, most in zip(self.input, self.low, self.high, strict=True):
            reached &= (high.take(tested, axis=1) >= least) & (low.take(tested, axis=1) <= most)
        return reached


class TreeStudy(PieceStudy):
    """The pieces of a tree are the leaves that a case reaches."""

    def __init__(self, leaves: Leaves, cases: Cases, classes: int) -> None:
        self._leaves = leaves
        self._case, self._leaf = np.nonzero(leaves.reached(cases.low, cases.high))
        possible = np.zeros((len(cases), len(leaves.starts), classes), dtype=bool)
        self._place = (
            self._case * possible[0].size + (leaves.model * classes + leaves.of_class)[self._leaf]
        )
        possible.put(self._place, True)
        super().__init__(cases, possible, is_exact=True)

    def select(self, wanted: Bools) -> Pieces:
        leaves, cases = self._leaves, self.cases
        kept = np.flatnonzero(wanted.take(self._place))
        case, leaf = self._case.take(kept), self._leaf.take(kept)
        width = cases.open_inputs.shape[1]
        # Tests of inputs that are not open land in a spare last column.
        column = np.full(cases.low.shape, width)
        column[np.arange(len(cases))[:, None], cases.open_inputs] = np.arange(width)
        high = np.full((len(leaf), width + 1), np.inf)
        low, each = -high, np.arange(len(leaf))
        for test in reversed(range(len(leaves.input))):
            at = column[case, leaves.input[test, leaf]]
            low[each, at], high[each, at] = leaves.low[test, leaf], leaves.high[test, leaf]
        doubt = np.zeros((len(leaf), width), dtype=bool)
        return Pieces(
            case, leaves.model[leaf], leaves.of_class[leaf], low[:, :width], high[:, :width], doubt
        )


@dataclass(frozen=True, eq=False)
class TreePool(Kind):
    """Single decision trees. Their bounds, E and J are exact."""

    kind = "tree"

    names: tuple[str, ...]
    layout: Layout
    trees: tuple[Tree, ...]
    leaves: Leaves

    @property
    def lists_pieces(self) -> bool:
        return True

    def predict(self, points: Floats, rows: Ints) -> Ints:
        step = 1 + 200_000 // len(self.leaves.model)
        classes = np.empty((len(points), len(self)), dtype=np.int16)
        for start in range(0, len(points), step):
            part = points[start : start + step]
            leaf = np.flatnonzero(self.leaves.reached(part, part)) % len(self.leaves.model)
            classes[start : start + step] = self.leaves.of_class[leaf].reshape(len(part), -1)
        return classes

    def study_boxes(self, cases: Cases) -> TreeStudy:
        return TreeStudy(self.leaves, cases, len(self.layout.classes))

    def take(self, models: Ints) -> "TreePool":
        names, trees = (tuple(of[model] for model in models) for of in (self.names, self.trees))
        return TreePool(names, self.layout, trees, self.leaves.take(models))

    def describe(self, model: int) -> list[str]:
        return rule_lines(self.trees[model].nodes, self.layout.classes, self._test)

    def _test(self, node: Node) -> str:
        feature, category = self.layout.inputs[node.input]
        if category is not None:
            return f"{feature} is not {category}"
        # The fewest digits that split every float32 as the threshold does.
        cut = np.float32(last_left(node.threshold))
        shortest = (f"{cut:.{digits}g}" for digits in range(1, 10))
        return f"{feature} <= {float(next(text for text in shortest if np.float32(text) == cut))}"

    def to_data(self) -> list[dict[str, Any]]:
        return [msgspec.to_builtins(tree) for tree in self.trees]

    @classmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        trees = msgspec.convert(data, tuple[Tree, ...])
        for name, tree in zip(names, trees, strict=True):
            if not tree.is_whole(layout):
                raise ValueError(f"model {name} is not a tree on this table")
        return cls(tuple(names), layout, trees, Leaves.of(trees))


def train_tree(
    points: Floats, labels: Ints, seed: int, depth: int, weights: Floats | None = None
) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    fitted = DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(points, labels, weights)
    tree = fitted.tree_
    classes = fitted.classes_[tree.value[:, 0].argmax(axis=1)]
    parts = (classes, tree.feature, tree.threshold, tree.children_left, tree.children_right)
    nodes = [Node(*node) for node in zip(*(part.tolist() for part in parts), strict=True)]
    return msgspec.to_builtins(Tree(pruned(nodes)))
