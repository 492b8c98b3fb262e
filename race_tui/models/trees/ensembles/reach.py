"""The leaves of an ensemble that boxes can reach, and the bounds on scores that they give."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.splits import Splits
from race_tui.support.arrays import Bools, Floats, Ints, ranges, run_starts


@dataclass(frozen=True, eq=False)
class Reach:
    """One entry per box and leaf that it reaches, sorted by box and then by tree.

    A tree that has one leaf for a whole box has no entry, and is counted in `fixed`.
    """

    nodes: Nodes
    fixed: Floats
    """Boxes by scores."""
    overlaps: Bools
    """Per box, whether a split on a set of categories goes both ways. The leaves of one tree then
    overlap in the open inputs."""
    box: Ints
    leaf: Ints
    after: Floats
    upto: Floats
    """Open inputs by entries: the leaf holds above `after` and up to `upto`. An end is infinite
    unless it cuts the box."""

    @classmethod
    def of(cls, nodes: Nodes, low: Floats, high: Floats, open_inputs: Ints) -> Self:
        walk = Walk(nodes.splits, low, high, open_inputs)
        box, leaf, path = walk.to_leaves()
        whole = path == 0
        gains = nodes.gains.take(leaf[whole], axis=0)
        fixed = nodes.start + _by_score(nodes, len(low), box[whole], leaf[whole], gains)
        order = np.flatnonzero(~whole)
        order = order[np.argsort(box[order] * len(nodes.values) + leaf[order], kind="stable")]
        ends = walk.ends.take(path[order], axis=0)[:, :, :-1]
        after, upto = np.ascontiguousarray(ends.transpose(1, 2, 0))
        return cls(nodes, fixed, walk.overlaps, box[order], leaf[order], after, upto)

    def __len__(self) -> int:
        return len(self.fixed)

    @cached_property
    def tree_starts(self) -> Ints:
        """The first entry of each pair of a box and a tree."""
        return run_starts(self._owner)

    @cached_property
    def _owner(self) -> Ints:
        trees = self.nodes.tree_of_leaf.take(self.leaf)
        return np.asarray(self.box * len(self.nodes.score_of_tree) + trees)

    @cached_property
    def gains(self) -> Floats:
        return self.nodes.gains.take(self.leaf, axis=0)

    @cached_property
    def is_cut(self) -> Bools:
        """Boxes by open inputs: whether some reachable split cuts the box there."""
        is_cut = np.zeros((len(self), len(self.upto)), dtype=bool)
        axis, entry = np.nonzero(self.upto < np.inf)
        is_cut[self.box.take(entry), axis] = True
        return is_cut

    def bounds_given(self, values: Floats) -> Floats:
        """The score bounds if one open input took a value. `values` are boxes by inputs by many.

        The result has that shape, by low and high by scores. Only the trees that cut an input are
        bounded again.
        """
        boxes, width, count = values.shape
        now = np.stack(self.bounds(), axis=1)
        bounds = np.tile(now[:, None, None], (1, width, count, 1, 1))
        starts = self.tree_starts
        axis, tree = np.nonzero(np.logical_or.reduceat(self.upto < np.inf, starts, axis=1))
        first, sizes = starts[tree], np.diff(starts, append=len(self.box))[tree]
        entry, axes, cell = ranges(first, sizes), axis.repeat(sizes), self.box[first] * width + axis
        after, upto = self.after[axes, entry], self.upto[axes, entry]
        for at in range(count):
            value = values[..., at].take(cell).repeat(sizes)
            held = np.flatnonzero((after < value) & (value <= upto))
            gains = self.gains.take(entry.take(held), axis=0)
            runs = held.searchsorted(sizes.cumsum() - sizes)
            for side, end in enumerate((np.minimum, np.maximum)):
                change = end.reduceat(gains, runs) - self.tree_bounds[side].take(tree, axis=0)
                sums = _by_score(self.nodes, boxes * width, cell, self.leaf[first], change)
                bounds[:, :, at, side] += sums.reshape(boxes, width, -1)
        return bounds

    @cached_property
    def tree_bounds(self) -> list[Floats]:
        """The lowest and the highest gains of each pair of a box and a tree."""
        return [end.reduceat(self.gains, self.tree_starts) for end in (np.minimum, np.maximum)]

    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and highest scores, as boxes by scores: the sums of each tree's own."""
        box, leaf = self.box.take(self.tree_starts), self.leaf.take(self.tree_starts)
        low, high = (
            self.fixed + _by_score(self.nodes, len(self), box, leaf, gains)
            for gains in self.tree_bounds
        )
        return low, high

    def bounds_among(self, entries: Bools) -> tuple[Floats, Floats]:
        kept = np.flatnonzero(entries)
        return replace(self, box=self.box.take(kept), leaf=self.leaf.take(kept)).bounds()

    def holding(self, axis: int, values: Floats) -> Bools:
        """Per entry, whether its leaf is still reached if that open input takes its box's value."""
        value = values.take(self.box)
        return np.asarray((self.after[axis] < value) & (value <= self.upto[axis]))

    def take(self, boxes: Bools) -> Self:
        kept = np.flatnonzero(boxes.take(self.box))
        return replace(
            self,
            fixed=self.fixed[boxes],
            overlaps=self.overlaps[boxes],
            box=(np.cumsum(boxes) - 1).take(self.box.take(kept)),
            leaf=self.leaf.take(kept),
            after=self.after.take(kept, axis=1),
            upto=self.upto.take(kept, axis=1),
        )

    def halves(self, axes: Ints, cuts: Floats) -> Self:
        """Each box cut in two along one open input: all lower halves, then all upper ones."""
        axis, cut, each = axes.take(self.box), cuts.take(self.box), np.arange(len(self.box))
        starts, ends = self.after[axis, each], self.upto[axis, each]
        lower, upper = np.flatnonzero(starts < cut), np.flatnonzero(ends > cut)
        kept = np.concatenate([lower, upper])
        after, upto = self.after.take(kept, axis=1), self.upto.take(kept, axis=1)
        over = np.flatnonzero(ends[lower] >= cut[lower])
        upto[axis[lower[over]], over] = np.inf
        under = np.flatnonzero(starts[upper] <= cut[upper])
        after[axis[upper[under]], len(lower) + under] = -np.inf
        box = np.concatenate([self.box[lower], self.box[upper] + len(self)])
        fixed, overlaps = np.tile(self.fixed, (2, 1)), np.tile(self.overlaps, 2)
        return type(self)(self.nodes, fixed, overlaps, box, self.leaf.take(kept), after, upto)


def _by_score(nodes: Nodes, boxes: int, box: Ints, leaf: Ints, gains: Floats) -> Floats:
    """The gains summed into boxes by scores."""
    scores = len(nodes.start)
    place = (box * scores + nodes.first_gain.take(leaf))[:, None] + np.arange(gains.shape[1])
    sums = np.bincount(place.ravel(), gains.ravel(), boxes * scores)
    return sums.astype(float, copy=False).reshape(boxes, scores)


class Walk:
    """A breadth-first traversal of all trees by all boxes. A box that a split cuts forks."""

    def __init__(self, splits: Splits, low: Floats, high: Floats, open_inputs: Ints) -> None:
        self._splits = splits
        low, high = splits.widen_boxes(low, high)
        self._inputs, self._spare = low.shape[1], open_inputs.shape[1]
        axes = np.full(low.shape, self._spare)
        np.put_along_axis(axes, open_inputs, np.arange(self._spare), axis=1)
        self._low, self._high, self._axes = low.ravel(), high.ravel(), axes.ravel()
        self.overlaps = np.zeros(len(low), dtype=bool)
        self.ends = np.empty((1024, 2, self._spare + 1))
        """Paths by `after` and `upto` by open inputs. Splits on sets use a spare last input."""
        self.ends[0] = [[-np.inf], [np.inf]]
        self._paths = 1

    def to_leaves(self) -> tuple[Ints, Ints, Ints]:
        """For each leaf reached: the box, the leaf, and the path, which is 0 if it never forked."""
        splits, children = self._splits, self._splits.children.ravel()
        node = np.tile(splits.roots, len(self.overlaps))
        offset = np.arange(0, len(self._low), self._inputs).repeat(len(splits.roots))
        path = np.zeros(len(node), dtype=int)
        arrived = []
        while len(node):
            if len(done := np.flatnonzero(node < 0)):
                arrived.append((offset.take(done), node.take(done), path.take(done)))
                on = np.flatnonzero(node >= 0)
                node, offset, path = node.take(on), offset.take(on), path.take(on)
            place, cut = offset + splits.input.take(node), splits.cut.take(node)
            right = self._low.take(place) > cut
            forks = np.flatnonzero((self._high.take(place) > cut) > right)
            # An earlier split may have left only one side of the cut.
            axis, cut = self._axes.take(place.take(forks)), cut.take(forks)
            at = path.take(forks) * self.ends[0].size + axis
            is_past = self.ends.take(at) >= cut
            right[forks[is_past]] = True
            both = np.flatnonzero((self.ends.take(at + self._spare + 1) > cut) > is_past)
            forks, axis = forks.take(both), axis.take(both)
            if splits.sets:
                self.overlaps[offset[forks[axis == self._spare]] // self._inputs] = True
            path[forks], right_paths = self._fork(path.take(forks), axis, cut.take(both))
            node = children.take(np.concatenate([2 * node + right, 2 * node.take(forks) + 1]))
            offset = np.concatenate([offset, offset.take(forks)])
            path = np.concatenate([path, right_paths])
        offset, node, path = (np.concatenate(field) for field in zip(*arrived, strict=True))
        return offset // self._inputs, ~node, path

    def _fork(self, paths: Ints, axis: Ints, cut: Floats) -> tuple[Ints, Ints]:
        """New paths for the left and the right side of each cut."""
        first, count = self._paths, len(paths)
        self._paths += 2 * count
        if self._paths > len(self.ends):
            grown = np.empty((2 * self._paths, *self.ends.shape[1:]))
            grown[:first] = self.ends[:first]
            self.ends = grown
        new = self.ends[first : self._paths]
        new[:count] = new[count:] = self.ends.take(paths, axis=0)
        left = np.arange(first, first + count)
        at = left * self.ends[0].size + axis
        self.ends.put(at + self._spare + 1, cut)
        self.ends.put(at + count * self.ends[0].size, cut)
        if self._splits.sets:
            new[:, :, -1] = [-np.inf, np.inf]
        return left, left + count
