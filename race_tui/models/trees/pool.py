"""Decision trees. A leaf is a box with a class, so every question is about boxes that meet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.pool import Kind, class_indices
from race_tui.models.study import Outcome, Regions, Study
from race_tui.support.arrays import Bools, Floats, Ints, pair_up, ranges

Path = dict[int, tuple[float, float]]
"""Per input that a leaf depends on, its least and greatest value."""


class Node(msgspec.Struct, omit_defaults=True):
    """A leaf has a class. A split sends a row left if its input, in float32, is at most this."""

    of_class: int = msgspec.field(name="class", default=-1)
    input: int = -1
    threshold: float = 0.0
    left: int = 0
    right: int = 0


class Tree(msgspec.Struct):
    nodes: list[Node]
    """The root first, and every node before its children."""

    def leaves(self) -> Iterator[tuple[Path, int]]:
        waiting: list[tuple[Node, Path]] = [(self.nodes[0], {})]
        while waiting:
            node, path = waiting.pop()
            if node.input < 0:
                yield path, node.of_class
                continue
            cut = last_left(node.threshold)
            least, most = path.get(node.input, (-np.inf, np.inf))
            right = (max(least, float(np.nextafter(cut, np.inf))), most)
            for child, ends in ((node.right, right), (node.left, (least, min(most, cut)))):
                if ends[0] <= ends[1]:
                    waiting.append((self.nodes[child], path | {node.input: ends}))


def last_left(threshold: float) -> float:
    """The greatest number that scikit-learn, which first rounds it to float32, sends left."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    halfway = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return halfway if np.float32(halfway) == below else float(np.nextafter(halfway, -np.inf))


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
        return np.flatnonzero(np.diff(self.model, prepend=-1))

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


class TreeStudy(Study):
    def __init__(self, leaves: Leaves, cases: Cases) -> None:
        self._leaves = leaves
        reached = leaves.reached(cases.low, cases.high)
        self._right = reached & (leaves.of_class == cases.labels[:, None])
        self._wrong = reached & ~self._right
        can_be_right, may_err = (
            np.logical_or.reduceat(some, leaves.starts, axis=1)
            for some in (self._right, self._wrong)
        )
        super().__init__(cases, ~can_be_right, may_err)

    def _leaf_regions(self, among: Bools, wanted: Bools) -> Regions:
        leaves, cases = self._leaves, self.cases
        case, leaf = np.nonzero(among & wanted.take(leaves.model, axis=1))
        width = cases.open_inputs.shape[1]
        # Tests of inputs that are not open land in a spare last column.
        column = np.full(cases.low.shape, width)
        column[np.arange(len(cases))[:, None], cases.open_inputs] = np.arange(width)
        low, high = (
            np.full((len(leaf), width + 1), -np.inf),
            np.full((len(leaf), width + 1), np.inf),
        )
        each = np.arange(len(leaf))
        for test in reversed(range(len(leaves.input))):
            at = column[case, leaves.input[test, leaf]]
            low[each, at], high[each, at] = leaves.low[test, leaf], leaves.high[test, leaf]
        return Regions(case, leaves.model[leaf], low[:, :width], high[:, :width])

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        own = self._leaf_regions(self._wrong if outcome == "wrong" else self._right, wanted)
        if outcome != "ahead":
            return own
        first = self._leaf_regions(self._wrong, np.arange(wanted.shape[1])[None] == 0)
        one, other = pair_up(own.case, first.case, len(wanted))
        low = np.maximum(own.low[one], first.low[other])
        high = np.minimum(own.high[one], first.high[other])
        # Boxes that meet each other and the case two by two have a point in common.
        meet = np.flatnonzero((low <= high).all(axis=1))
        return Regions(own.case[one[meet]], own.model[one[meet]], low[meet], high[meet])

    def can_be_ahead(self, asked: Bools) -> Bools:
        ahead = np.zeros_like(asked)
        if asked.shape[2] == 1:
            regions = self.regions("ahead", asked[:, :, 0])
            ahead[regions.case, regions.model] = True
            return ahead
        right, wrong = (
            self._leaf_regions(some, self.unsure) for some in (self._right, self._wrong)
        )
        for case in np.flatnonzero(asked.any(axis=(1, 2))):
            ours, theirs = (np.flatnonzero(side.case == case) for side in (right, wrong))
            models, starts = np.unique(wrong.model[theirs], return_index=True)
            for part in np.array_split(ours, 1 + len(ours) * len(theirs) // 4_000_000):
                meet = np.ones((len(theirs), len(part)), dtype=bool)
                for cell in range(right.low.shape[1]):
                    meet &= wrong.low[theirs, cell, None] <= right.high[part, cell]
                    meet &= wrong.high[theirs, cell, None] >= right.low[part, cell]
                beaten = np.logical_or.reduceat(meet, starts, axis=0)
                own, own_starts = np.unique(right.model[part], return_index=True)
                ahead[case][np.ix_(own, models)] |= np.logical_or.reduceat(beaten.T, own_starts)
        return ahead


@dataclass(frozen=True, eq=False)
class TreePool(Kind):
    kind = "tree"

    names: tuple[str, ...]
    layout: Layout
    trees: tuple[Tree, ...]
    leaves: Leaves

    def predict(self, points: Floats, rows: Ints) -> Ints:
        step = 1 + 200_000 // len(self.leaves.model)
        classes = np.empty((len(points), len(self)), dtype=np.int16)
        for start in range(0, len(points), step):
            part = points[start : start + step]
            leaf = np.flatnonzero(self.leaves.reached(part, part)) % len(self.leaves.model)
            classes[start : start + step] = self.leaves.of_class[leaf].reshape(len(part), -1)
        return classes

    def study_boxes(self, cases: Cases) -> TreeStudy:
        return TreeStudy(self.leaves, cases)

    def take(self, models: Ints) -> "TreePool":
        names, trees = (tuple(of[model] for model in models) for of in (self.names, self.trees))
        return TreePool(names, self.layout, trees, self.leaves.take(models))

    def describe(self, model: int) -> list[str]:
        nodes, lines = self.trees[model].nodes, []
        waiting: list[tuple[Node, int, str]] = [(nodes[0], -1, "always")]
        while waiting:
            node, depth, test = waiting.pop()
            if node.input < 0:
                lines.append(f"{'  ' * depth}{test}: {self.layout.classes[node.of_class]}")
                continue
            if depth >= 0:
                lines.append(f"{'  ' * depth}{test}:")
            waiting.append((nodes[node.right], depth + 1, "else"))
            waiting.append((nodes[node.left], depth + 1, f"if {self._test(node)}"))
        return lines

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
            if not _is_whole(tree.nodes, layout):
                raise ValueError(f"model {name} is not a tree on this table")
        return cls(tuple(names), layout, trees, Leaves.of(trees))

    @classmethod
    def from_estimator(cls, estimator: Any, layout: Layout, inputs: Ints) -> Any | None:
        from sklearn.tree import DecisionTreeClassifier

        if not isinstance(estimator, DecisionTreeClassifier):
            return None
        return _tree_data(estimator, class_indices(estimator.classes_.tolist(), layout), inputs)


def _is_whole(nodes: list[Node], layout: Layout) -> bool:
    splits = [(at, node) for at, node in enumerate(nodes) if node.input >= 0]
    children = sorted(child for _, node in splits for child in (node.left, node.right))
    return (
        bool(nodes)
        and children == list(range(1, len(nodes)))
        and all(at < min(n.left, n.right) and n.input < len(layout.inputs) for at, n in splits)
        and all(abs(node.threshold) < 1e38 for _, node in splits)
        and all(0 <= node.of_class < len(layout.classes) for node in nodes if node.input < 0)
    )


def _tree_data(estimator: Any, classes: Sequence[int], inputs: Ints) -> Any:
    """The fitted tree, without the splits that change nothing."""
    fitted = estimator.tree_
    left, right = fitted.children_left.tolist(), fitted.children_right.tolist()
    sole_class = fitted.value[:, 0].argmax(axis=1).tolist()
    for at in reversed(range(fitted.node_count)):
        if left[at] >= 0:
            sole_class[at] = (
                sole_class[left[at]] if sole_class[left[at]] == sole_class[right[at]] else -1
            )
    kept, nodes = [0], []
    for at in kept:
        # A split at infinity parts missing values from all others, and a completion has none.
        while sole_class[at] < 0 and np.isinf(fitted.threshold[at]):
            at = left[at]
        if sole_class[at] >= 0:
            nodes.append(Node(of_class=classes[sole_class[at]]))
        else:
            tested, threshold = int(inputs[fitted.feature[at]]), float(fitted.threshold[at])
            nodes.append(Node(-1, tested, threshold, len(kept), len(kept) + 1))
            kept += [left[at], right[at]]
    return msgspec.to_builtins(Tree(nodes))


def train_tree(points: Floats, labels: Ints, seed: int, depth: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    fitted = DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(points, labels)
    return _tree_data(fitted, fitted.classes_.tolist(), np.arange(points.shape[1]))
