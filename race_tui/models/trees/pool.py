"""A pool of single decision trees. Each is an ensemble of one tree, and all are walked at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.pool import Kind
from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.reach import Walk
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.splits import Splits
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree
from race_tui.models.trees.pieces import Pieces, PieceStudy
from race_tui.models.trees.rules import pruned, summary
from race_tui.support.arrays import Floats, Ints


class Node(msgspec.Struct, omit_defaults=True):
    """A leaf has a class. A split sends a row left if its input, in float32, is at most this."""

    of_class: int = msgspec.field(name="class", default=-1)
    input: int = -1
    threshold: float = 0.0
    left: int = 0
    right: int = 0


@dataclass(frozen=True, eq=False)
class TreePool(Kind):
    """Single decision trees. Their bounds, E and J are exact."""

    kind = "tree"
    export_suffix = ".txt"
    lists_pieces = True

    names: tuple[str, ...]
    layout: Layout
    data: tuple[dict[str, Any], ...]
    trees: tuple[Ensemble, ...]

    @cached_property
    def _joined(self) -> tuple[Splits, Ints, Ints]:
        """The splits of all the trees, and the model and the class of each leaf."""
        numbers: dict[bytes, int] = {}
        columns: dict[int, Recoding] = {}
        trees, classes = [], []
        for model in self.trees:
            own = [
                numbers.setdefault(msgspec.msgpack.encode(c), len(numbers)) for c in model.columns
            ]
            columns.update(zip(own, model.columns, strict=True))
            tree = model.trees[0]
            trees.append(msgspec.structs.replace(tree, columns=[own[at] for at in tree.columns]))
            scores = np.reshape(tree.leaves, (-1, len(model.classes))) + model.start
            classes.append(np.array(model.classes, dtype=np.int16)[scores.argmax(axis=1)])
        splits = Splits.of(Ensemble([], [*columns.values()], [], trees, "float32"), self.layout)
        if splits.one_hot_input is not None:
            splits = replace(splits, input=splits.one_hot_input, sets=())
        model_of, class_of = np.arange(len(self)).repeat([*map(len, classes)]), np.hstack(classes)
        return pruned(splits, class_of), model_of, class_of

    def predict(self, points: Floats, rows: Ints) -> Ints:
        splits, _, class_of = self._joined
        classes = np.empty((len(points), len(self)), dtype=np.int16)
        for part, leaves in splits.leaves_at(points):
            classes[part] = class_of.take(leaves.T)
        return classes

    def study_boxes(self, cases: Cases) -> PieceStudy:
        """The pieces of a tree are the leaves that a case reaches."""
        splits, model_of, class_of = self._joined
        walk = Walk(splits, cases.low, cases.high, cases.open_inputs)
        case, leaf, path = walk.to_leaves()
        order = np.argsort(case * len(self) + model_of.take(leaf))
        case, leaf, ends = case.take(order), leaf.take(order), walk.ends.take(path[order], axis=0)
        low, high = ends[:, 0, :-1], ends[:, 1, :-1]
        np.nextafter(low, np.inf, out=low, where=low > -np.inf)
        pieces = Pieces(case, model_of[leaf], low, high, class_of[leaf], np.zeros(low.shape, bool))
        twins, classes = np.arange(len(self)), len(self.layout.classes)
        return PieceStudy(cases, pieces, twins, classes, is_exact=True)

    def take(self, models: Ints) -> "TreePool":
        fields: Any = (self.names, self.data, self.trees)
        names, data, trees = (tuple(field[model] for model in models) for field in fields)
        return TreePool(names, self.layout, data, trees)

    def describe(self, model: int) -> list[str]:
        return summary(Nodes.of(self.trees[model], self.layout))

    def to_data(self) -> list[dict[str, Any]]:
        return list(self.data)

    @classmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        data = tuple({k: v for k, v in own.items() if k not in ("name", "kind")} for own in data)
        trees = []
        for name, own in zip(names, data, strict=True):
            tree = _of_nodes(own["nodes"]) if "nodes" in own else Ensemble.from_data(own)
            trees.append(tree := tree.on_features(layout))
            tree.check(len(layout.features), len(layout.classes))
            if not tree.is_decision_tree:
                raise ValueError(f"model {name} is not a tree on this table")
        pool = cls(tuple(names), layout, data, tuple(trees))
        _ = pool._joined  # It refuses a column that does not fit the layout.
        return pool


def _of_nodes(data: Any) -> Ensemble:
    """From the short form of a tree on the layout's inputs: a list of nodes, the root first."""
    nodes = msgspec.convert(data, list[Node])
    children = [child for node in nodes if node.input >= 0 for child in (node.left, node.right)]
    if not nodes or sorted(children) != list(range(1, len(nodes))):
        raise ValueError("a model's nodes are not a tree")
    of_class, inputs, thresholds, left, right = (
        np.array(field) for field in zip(*map(msgspec.structs.astuple, nodes), strict=True)
    )
    is_split = inputs >= 0
    used, classes = np.unique(inputs[is_split]), np.unique(of_class[~is_split])
    votes = ScoreTree.of_nodes(
        (np.where(is_split, left, -1), right),
        used.searchsorted(inputs),
        thresholds,
        np.zeros(len(inputs), dtype=bool),
        (of_class[:, None] == classes).astype(float),
    )
    columns, start = list(map(Recoding, used.tolist())), [0.0] * len(classes)
    forest = Ensemble(classes.tolist(), columns, start, [votes], "float32", is_mean=True)
    return msgspec.structs.replace(forest, takes_missing=False, by_input=True)


def train_tree(
    points: Floats, labels: Ints, seed: int, depth: int, weights: Floats | None = None
) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    fitted = DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(points, labels, weights)
    tree = fitted.tree_
    classes = fitted.classes_[tree.value[:, 0].argmax(axis=1)]
    parts = (classes, tree.feature, tree.threshold, tree.children_left, tree.children_right)
    rows = zip(*(part.tolist() for part in parts), strict=True)
    nodes = [Node(of_class) if split[0] < 0 else Node(-1, *split) for of_class, *split in rows]
    return {"nodes": msgspec.to_builtins(nodes)}
