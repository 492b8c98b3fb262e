"""A model of trees in words. A single tree reads as rules."""

from dataclasses import replace

import numpy as np

from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.splits import Splits
from race_tui.support.arrays import Ints
from race_tui.support.text import counted, listed


def summary(nodes: Nodes) -> list[str]:
    ensemble, layout = nodes.ensemble, nodes.layout
    # Where `Recoding.gap` has made the tree a DAG, rules would repeat its shared subtrees.
    if len(ensemble.trees) == 1 and len(nodes.splits.cut) < len(nodes.values):
        return _rules(nodes)
    features = np.array([column.feature for column in ensemble.columns], dtype=int)
    tested = features[[column for tree in ensemble.trees for column in tree.columns]]
    splits = np.bincount(tested, minlength=len(layout.features))
    order = np.argsort(-splits, kind="stable")[: np.count_nonzero(splits)]
    return [
        f"the {'mean' if ensemble.is_mean else 'sum'} of {counted(len(ensemble.trees), 'tree')}, "
        f"with {len(nodes.values):,} leaves",
        *(f"  {counted(splits[at], 'split')} on {layout.features[at]}" for at in order),
    ]


def pruned(splits: Splits, classes: Ints) -> Splits:
    """Single trees that bypass the splits which change no class. `classes` are the leaves'."""
    count, children = len(splits.cut), splits.children
    # Both are indexed by node, so the leaves stand at the end in reverse.
    of_node, leaves = np.r_[np.full(count, -1), classes[::-1]], np.arange(-len(classes), 0)
    while True:
        left, right = of_node[children].T
        # A split at infinity parts blanks from all numbers, and a completion has no blank.
        is_idle = (splits.cut == np.inf) | ((left == right) & (left >= 0))
        target = np.r_[np.where(is_idle, children[:, 0], np.arange(count)), leaves]
        if (target[children] == children).all():
            return replace(splits, roots=target[splits.roots], children=children)
        children = target[children]


def _rules(nodes: Nodes) -> list[str]:
    """Nested `if` and `else` lines."""
    classes = nodes.classes_of_leaves(np.arange(len(nodes.values)))
    splits, lines = pruned(nodes.splits, classes), []
    waiting = [(splits.roots[0], -1, "always")]
    while waiting:
        node, depth, condition = waiting.pop()
        if node < 0:
            lines.append(f"{'  ' * depth}{condition}: {nodes.layout.classes[classes[~node]]}")
            continue
        if depth >= 0:
            lines.append(f"{'  ' * depth}{condition}:")
        left, right = splits.children[node]
        waiting += [(right, depth + 1, "else"), (left, depth + 1, f"if {_test(nodes, node)}")]
    return lines


@np.errstate(over="ignore")
def _test(nodes: Nodes, split: int) -> str:
    """The condition on which a split goes left."""
    layout, tested = nodes.layout, nodes.splits.input[split]
    if tested < len(layout.inputs):
        # A float32 prints with the fewest digits that tell it from the others.
        return f"{layout.input_names[tested]} <= {float(str(np.float32(nodes.splits.cut[split])))}"
    sets = [(some.feature, members) for some in nodes.splits.sets for members in some.members.T]
    feature, members = sets[tested - len(layout.inputs)]
    names = np.array(layout.categories[feature])[members > 0].tolist()
    unlike = "not" if len(names) == 1 else "none of"
    return f"{layout.features[feature]} is {unlike} {listed(names, len(names)) or 'its categories'}"
