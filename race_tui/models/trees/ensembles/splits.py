"""An ensemble's splits, translated from its own columns to the inputs of a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding, Step, last_at_most
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.arrays import Bools, Floats, Ints

_WALKS_AT_ONCE = 30_000
"""Points times trees. The arrays of one pass then stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class CategorySets:
    """The sets of one feature's categories that some split sends right."""

    feature: int
    inputs: slice
    members: Floats
    """Categories by sets: 1 for a member, else 0."""


@dataclass(frozen=True, eq=False)
class Splits:
    """The splits of all trees. A row goes right if its input is above the cut.

    The inputs are the layout's, and then one for each set of categories, which is 1 if the row's
    category is a member. A node is the number of a split, or `-1 - n` for leaf n. Leaves are
    numbered tree after tree.
    """

    roots: Ints
    input: Ints
    cut: Floats
    children: Ints
    """Splits by 2: left, then right."""
    blank_right: Bools
    """Per split, whether a blank goes right."""
    sets: tuple[CategorySets, ...]
    one_hot_input: Ints | None
    """If every set has one member, each split's input in the layout itself."""

    @classmethod
    def of(cls, ensemble: Ensemble, layout: Layout) -> Self:
        """Raises ValueError if a column takes a category for a number."""
        table = _SplitTable(ensemble)
        sets: list[CategorySets] = []
        features = np.array([column.feature for column in ensemble.columns], dtype=int)
        for feature in np.unique(features[table.column]).tolist():
            names, part = layout.categories[feature], layout.slices[feature]
            columns = np.flatnonzero(features == feature).tolist()
            if names is None:
                for column in columns:
                    table.cut_numbers(column, part.start)
            elif any(ensemble.columns[column].values is None for column in columns):
                raise ValueError(
                    f"it takes the categories of {layout.features[feature]} as numbers"
                )
            else:
                first = len(layout.inputs) + sum(some.members.shape[1] for some in sets)
                sets.append(
                    CategorySets(feature, part, table.cut_categories(columns, names, first))
                )
        # Swap the children of a cut at -inf, so that an unbounded cell does not fork there.
        turned = table.cut == -np.inf
        table.children[turned], table.cut[turned] = table.children[turned, ::-1], np.inf
        blank_right = table.blank_right ^ turned
        arrays = table.roots, table.input, table.cut, table.children, blank_right
        own = (some.inputs.start + some.members.argmax(axis=0) for some in sets)
        in_layout = np.concatenate([np.arange(len(layout.inputs)), *own])[table.input]
        is_one_hot = all((some.members.sum(axis=0) == 1).all() for some in sets)
        return cls(*arrays, tuple(sets), in_layout if is_one_hot else None)

    def leaves_at(self, points: Floats) -> Iterator[tuple[slice, Ints]]:
        """In batches: which points, and their leaves as trees by points. NaN is a blank."""
        step = 1 + _WALKS_AT_ONCE // len(self.roots)
        for start in range(0, len(points), step):
            yield (part := slice(start, start + step)), self._leaves_at(points[part])

    def _leaves_at(self, points: Floats) -> Ints:
        if (inputs := self.one_hot_input) is None:
            sums = (points[:, some.inputs] @ some.members for some in self.sets)
            points, inputs = np.hstack([points, *sums]), self.input
        flat = points.ravel()
        has_blank, children = np.isnan(flat).any(), self.children.ravel()
        ends = self.roots.repeat(len(points))
        walking = np.flatnonzero(ends >= 0)
        node, offset = ends[walking], walking % len(points) * points.shape[1]
        while len(node):
            value = flat.take(offset + inputs.take(node))
            right = value > self.cut.take(node)
            if has_blank:
                right |= np.isnan(value) & self.blank_right.take(node)
            node = children.take(2 * node + right)
            if node.min() < 0:
                ends[walking] = node
                on = np.flatnonzero(node >= 0)
                walking, node, offset = walking.take(on), node.take(on), offset.take(on)
        return (~ends).reshape(-1, len(points))

    def widen_boxes(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        surely = (high[:, s.inputs] @ (1 - s.members) == 0 for s in self.sets)
        maybe = (high[:, s.inputs] @ s.members > 0 for s in self.sets)
        return np.hstack([low, *surely]), np.hstack([high, *maybe])

    @property
    def set_count(self) -> int:
        return sum(some.members.shape[1] for some in self.sets)


class _SplitTable:
    """The stored splits of all trees end to end, while their inputs and cuts are filled in."""

    def __init__(self, ensemble: Ensemble) -> None:
        trees, self._columns = ensemble.trees, ensemble.columns
        self._rounding = np.dtype(ensemble.compares).type
        sizes = np.array([len(tree.columns) for tree in trees])
        first_split = np.cumsum(sizes) - sizes
        first_leaf = first_split + np.arange(len(trees))

        def joined(field: str, dtype: type[Any]) -> Any:
            return np.fromiter(chain.from_iterable(getattr(t, field) for t in trees), dtype)

        self.roots = np.where(sizes > 0, first_split, ~first_leaf)
        self.column, self._threshold = joined("columns", int), joined("thresholds", float)
        own = np.column_stack([joined("left", int), joined("right", int)])
        to_split, to_leaf = (first.repeat(sizes)[:, None] for first in (first_split, first_leaf))
        self.children = np.where(own >= 0, own + to_split, own - to_leaf)
        self._missing_right = np.ones(len(own), dtype=bool)
        self._codes_left: dict[int, list[int]] = {}
        for tree, first in zip(trees, first_split.tolist(), strict=True):
            self._missing_right[first:][tree.missing_left] = False
            self._codes_left |= {first + at: codes for at, codes in tree.codes_left.items()}
        self.input = np.zeros(len(own), dtype=int)
        self.cut = np.full(len(own), 0.5)
        self.blank_right = np.zeros(len(own), dtype=bool)

    @cached_property
    def _last_left(self) -> Floats:
        """Per split, the greatest number that goes left. Columns of one scaling go together."""
        scalings: dict[tuple[Step, ...], int] = {}
        numbers = [scalings.setdefault(column.steps, len(scalings)) for column in self._columns]
        scaling, last = np.array(numbers)[self.column], np.empty(len(self.column))
        for steps, number in scalings.items():
            if len(splits := np.flatnonzero(scaling == number)):
                thresholds, which = np.unique(self._threshold[splits], return_inverse=True)
                last[splits] = last_at_most(thresholds, steps, self._rounding)[which]
        return last

    def _go_right(self, splits: Ints, values: Floats) -> Bools:
        """Splits by values of their column."""
        with np.errstate(over="ignore"):
            right = values.astype(self._rounding) > self._threshold[splits, None]
        for row, split in enumerate(splits.tolist() if self._codes_left else ()):
            if split in self._codes_left:
                right[row] = ~np.isin(values, self._codes_left[split])
        return np.where(np.isnan(values), self._missing_right[splits, None], right)

    def cut_numbers(self, column: int, tested: int) -> None:
        recoding, splits = self._columns[column], np.flatnonzero(self.column == column)
        blank_right, zero_right = self._go_right(splits, recoding.of_numbers(np.r_[np.nan, 0])).T
        self.input[splits], self.blank_right[splits] = tested, blank_right
        if recoding.values is not None:
            self.cut[splits] = np.where(zero_right, -np.inf, np.inf)
            return
        self.cut[splits] = self._last_left[splits]
        if recoding.gap is not None:
            self._divert_gap(splits, recoding)

    def _divert_gap(self, splits: Ints, recoding: Recoding) -> None:
        """Send the values that count as missing, such as 0 in a sparse matrix, the missing way.

        Where a split would send them the other way, two splits are inserted to isolate the gap.
        """
        assert recoding.gap is not None
        ends = np.array([np.nextafter(recoding.gap[0], -np.inf), recoding.gap[1]])
        before, last = last_at_most(ends, recoding.steps, self._rounding)
        right = self._missing_right[splits]
        strays = np.where(right, before < self.cut[splits], last > self.cut[splits])
        splits, right = splits[strays], right[strays]
        moved = len(self.cut) + np.arange(len(splits))
        second = moved + len(splits)
        of_second = np.column_stack([self.children[splits, right.astype(int)], moved])
        self.children = np.vstack([self.children, self.children[splits], of_second])
        self.cut = np.concatenate([self.cut, self.cut[splits], np.full(len(splits), last)])
        self.input = np.concatenate([self.input, np.tile(self.input[splits], 2)])
        self.blank_right = np.concatenate([self.blank_right, np.tile(self.blank_right[splits], 2)])
        self.children[splits] = np.column_stack([moved, second])
        self.cut[splits], self.blank_right[splits] = before, False

    def cut_categories(self, columns: list[int], names: tuple[str, ...], first: int) -> Floats:
        """Give the feature's distinct sets the inputs from `first` on, and return their members."""
        of_columns = [np.flatnonzero(self.column == column) for column in columns]
        right = np.vstack(
            [
                self._go_right(splits, self._columns[column].of_categories([*names, BLANK]))
                for column, splits in zip(columns, of_columns, strict=True)
            ]
        )
        splits = np.concatenate(of_columns)
        members, which = np.unique(right[:, :-1], axis=0, return_inverse=True)
        self.input[splits], self.blank_right[splits] = first + which.ravel(), right[:, -1]
        return np.asarray(members.T, dtype=float)
