"""A single decision tree as plain data, and as rules that a person can read."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
import numpy as np

from race_tui.models.boxes import Layout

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
    """A decision tree on the inputs of a layout."""

    nodes: list[Node]
    """The root first, and every node before its children."""

    def leaves(self) -> Iterator[tuple[Path, int]]:
        """Each leaf that some point reaches: its box and its class."""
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

    def is_whole(self, layout: Layout) -> bool:
        nodes = self.nodes
        splits = [(at, node) for at, node in enumerate(nodes) if node.input >= 0]
        children = sorted(child for _, node in splits for child in (node.left, node.right))
        return (
            bool(nodes)
            and children == list(range(1, len(nodes)))
            and all(at < min(n.left, n.right) and n.input < len(layout.inputs) for at, n in splits)
            and all(abs(node.threshold) < 1e38 for _, node in splits)
            and all(0 <= node.of_class < len(layout.classes) for node in nodes if node.input < 0)
        )


def last_left(threshold: float) -> float:
    """The greatest number that scikit-learn, which first rounds it to float32, sends left."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    halfway = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return halfway if np.float32(halfway) == below else float(np.nextafter(halfway, -np.inf))


def pruned(nodes: Sequence[Node]) -> list[Node]:
    """The tree without the splits that change no class. Nodes come before their children."""
    sole_class = [node.of_class for node in nodes]
    for at, node in reversed(list(enumerate(nodes))):
        if node.input >= 0:
            is_sole = sole_class[node.left] == sole_class[node.right]
            sole_class[at] = sole_class[node.left] if is_sole else -1
    kept, result = [0], []
    for at in kept:
        node = nodes[at]
        if sole_class[at] >= 0:
            result.append(Node(sole_class[at]))
        else:
            result.append(Node(-1, node.input, node.threshold, len(kept), len(kept) + 1))
            kept += [node.left, node.right]
    return result


def rule_lines(
    nodes: Sequence[Node], classes: Sequence[str], test: Callable[[Node], str]
) -> list[str]:
    """Nested `if` and `else` lines. `test` words the condition on which a split goes left."""
    lines = []
    waiting: list[tuple[Node, int, str]] = [(nodes[0], -1, "always")]
    while waiting:
        node, depth, condition = waiting.pop()
        if node.input < 0:
            lines.append(f"{'  ' * depth}{condition}: {classes[node.of_class]}")
            continue
        if depth >= 0:
            lines.append(f"{'  ' * depth}{condition}:")
        waiting.append((nodes[node.right], depth + 1, "else"))
        waiting.append((nodes[node.left], depth + 1, f"if {test(node)}"))
    return lines
