"""Splits rows into cases, so that models only ever have to reason about boxes of numbers.

A row has one case for each combination of its possible label and categories. Within a case, only
numbers are open.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.support.arrays import Bools, Floats, Ints

MAX_COMBINATIONS = 256
"""The most combinations of open categories that a row is split into. In its remaining cells, each
category is treated as a number from 0 to 1, which is safe but loose."""


@dataclass(frozen=True, eq=False)
class Cases:
    """A batch of cases that all have equally many open inputs."""

    low: Floats
    high: Floats
    """Cases by inputs: the corners of each box. An unknown end is infinite."""
    labels: Ints
    """Each case's true class."""
    open_inputs: Ints
    """Cases by open inputs: the numbers of the inputs where `low` is below `high`."""
    rows: Ints
    """The table row of each case."""

    def __len__(self) -> int:
        return len(self.labels)

    def open_part(self, inputs: Floats) -> Floats:
        """From cases by inputs to cases by open inputs."""
        return inputs[np.arange(len(self))[:, None], self.open_inputs]

    @cached_property
    def open_low(self) -> Floats:
        return self.open_part(self.low)

    @cached_property
    def open_high(self) -> Floats:
        return self.open_part(self.high)

    def take(self, part: slice | Ints) -> "Cases":
        return Cases(
            self.low[part],
            self.high[part],
            self.labels[part],
            self.open_inputs[part],
            self.rows[part],
        )


@dataclass(frozen=True, eq=False)
class RowGroup:
    """Rows that split into cases in the same way. `cases` lists them row by row, in C order."""

    rows: Ints
    shape: tuple[int, ...]
    """The number of options of each open category, and last of the label."""
    choice_positions: Ints
    """Rows by axes of `shape`: the column that each axis stands for."""
    open_inputs: Ints
    """Rows by open inputs."""
    cases: Cases

    @property
    def cases_per_row(self) -> int:
        return prod(self.shape)


def group_rows(boxes: Boxes, rows: Ints, batch: int) -> Iterator[RowGroup]:
    """Group rows of one shape, about `batch` cases times open inputs at a time.

    `boxes` hold only the rows to be grouped, and `rows` are their numbers in the table.
    """
    if not len(rows):
        return
    layout = boxes.layout
    is_open = boxes.low < boxes.high
    sizes, listed = _category_sizes(boxes, is_open)
    is_listed = np.zeros((len(rows), len(layout.features)), dtype=bool)
    is_listed[:, layout.category_features] = listed
    ranging = is_open & ~is_listed[:, layout.feature_of]

    members = defaultdict(list)
    keys = np.column_stack([ranging.sum(axis=1), sizes * listed, boxes.labels.sum(axis=1)])
    for at, (width, *shape) in enumerate(keys.tolist()):
        members[width, tuple(filter(None, shape))].append(at)
    for (width, shape), found in members.items():
        step = max(1, batch // (prod(shape) * max(width, 1)))
        for start in range(0, len(found), step):
            part = np.array(found[start : start + step])
            yield _group(
                boxes.take(part),
                rows[part],
                shape,
                _places(is_listed[part]),
                _places(ranging[part]),
            )


def loose_rows(boxes: Boxes, *, exact_on_numbers: bool) -> Bools:
    """Per row, whether its bounds may be wider than the tightest ones.

    That is so past `MAX_COMBINATIONS`, or with an open number that the models cannot bound exactly.
    """
    is_open = boxes.low < boxes.high
    sizes, listed = _category_sizes(boxes, is_open)
    loose: Bools = np.asarray(((sizes > 1) & ~listed).any(axis=1))
    return loose if exact_on_numbers else loose | (is_open & boxes.layout.is_number).any(axis=1)


def _category_sizes(boxes: Boxes, is_open: Bools) -> tuple[Ints, Bools]:
    """Rows by category features: how many options are open, and whether they get a case each."""
    layout = boxes.layout
    sizes = np.zeros((len(is_open), len(layout.category_features)), dtype=int)
    for at, feature in enumerate(layout.category_features):
        sizes[:, at] = is_open[:, layout.slices[feature]].sum(axis=1)
    doublings = np.cumsum(np.log2(np.maximum(sizes, 1)), axis=1)
    return sizes, (sizes > 1) & (doublings <= np.log2(MAX_COMBINATIONS) + 1e-9)


def _places(flags: Bools) -> Ints:
    """Where the flags are set, given that every row has equally many."""
    return np.nonzero(flags)[1].reshape(len(flags), -1)


def _group(
    boxes: Boxes, rows: Ints, shape: tuple[int, ...], listed: Ints, open_inputs: Ints
) -> RowGroup:
    """`listed` is rows by axes: the category features whose options get a case each."""
    count = prod(shape)
    choices = np.unravel_index(np.arange(count), shape)
    low, high = (np.repeat(ends, count, axis=0) for ends in (boxes.low, boxes.high))
    for features, choice in zip(listed.T, choices, strict=False):
        inputs = boxes.layout.feature_of == features[:, None]
        chosen = _places(inputs & (boxes.high > 0))[:, choice].ravel()
        high[np.repeat(inputs, count, axis=0)] = 0
        low[np.arange(len(low)), chosen] = high[np.arange(len(low)), chosen] = 1
    labels = _places(boxes.labels)[:, choices[-1]].ravel()
    positions = np.column_stack([listed, np.full(len(rows), len(boxes.layout.features))])
    cases = Cases(low, high, labels, open_inputs.repeat(count, axis=0), rows.repeat(count))
    return RowGroup(rows, shape, positions, open_inputs, cases)
