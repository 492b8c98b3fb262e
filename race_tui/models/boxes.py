"""A table as models see it: each row a box of inputs and a set of labels."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.table import NumberColumn, Table, ValueColumn


@dataclass(frozen=True)
class Layout:
    """The columns that models take: one input per number, and one per category of the others."""

    features: tuple[str, ...]
    categories: tuple[tuple[str, ...] | None, ...]
    """Per feature; None for a number."""
    classes: tuple[str, ...]
    is_thorough: bool = field(default=False, compare=False)
    """Whether rows that are far from settled get tight bounds too, as in sessions of formats 1
    and 2. That is much slower, but looser bounds could take back a proof that was reached."""

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(
            tuple(column.name for column in table.features),
            tuple(None if isinstance(c, NumberColumn) else c.categories for c in table.features),
            table.classes,
        )

    @cached_property
    def slices(self) -> tuple[slice, ...]:
        sizes = [1 if names is None else len(names) for names in self.categories]
        ends = np.cumsum(sizes).tolist()
        return tuple(slice(end - size, end) for size, end in zip(sizes, ends, strict=True))

    @cached_property
    def inputs(self) -> tuple[tuple[str, str | None], ...]:
        """Each input's feature and, unless it is a number, its category."""
        return tuple(
            (feature, category)
            for feature, names in zip(self.features, self.categories, strict=True)
            for category in ((None,) if names is None else names)
        )

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name if kind is None else f"{name}={kind}" for name, kind in self.inputs)

    @cached_property
    def feature_of(self) -> Ints:
        sizes = np.array([part.stop - part.start for part in self.slices], dtype=int)
        return np.repeat(np.arange(len(self.features)), sizes)

    @cached_property
    def is_number(self) -> Bools:
        return np.array([category is None for _, category in self.inputs], dtype=bool)

    @cached_property
    def category_features(self) -> Ints:
        return np.flatnonzero([names is not None for names in self.categories])


@dataclass(frozen=True, eq=False)
class Boxes:
    """Each row's possible inputs as the box [low, high], and its possible classes.

    A category's input is 1 or 0, so an open one has low 0 and high 1. `put` changes it in place.
    """

    layout: Layout
    low: Floats
    high: Floats
    """Rows by inputs."""
    labels: Bools
    """Rows by classes."""

    @classmethod
    def of(cls, table: Table) -> Self:
        layout = Layout.of(table)
        shape = (len(table), len(layout.inputs))
        boxes = cls(layout, np.empty(shape), np.empty(shape), table.label.possible.copy())
        for feature, column in enumerate(table.features):
            boxes.put(np.arange(len(table)), feature, column)
        return boxes

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def has_open_features(self) -> Bools:
        return np.asarray((self.low < self.high).any(axis=1))

    def put(self, rows: Ints, position: int, column: ValueColumn) -> None:
        """Copy cells in from a column. The label's position follows the last feature's."""
        if isinstance(column, NumberColumn):
            at = self.layout.slices[position].start
            self.low[rows, at], self.high[rows, at] = column.low[rows], column.high[rows]
        elif position == len(self.layout.features):
            self.labels[rows] = column.take(rows).possible
        else:
            part, possible = self.layout.slices[position], column.take(rows).possible
            self.high[rows, part] = possible
            self.low[rows, part] = possible & (possible.sum(axis=1, keepdims=True) == 1)

    def take(self, rows: Ints) -> "Boxes":
        return Boxes(self.layout, self.low[rows], self.high[rows], self.labels[rows])

    def observed_range(self) -> tuple[Floats, Floats]:
        """Each input's least and greatest finite end. It is for guesses, never for a proof."""
        numbers = np.flatnonzero(self.layout.is_number)
        ends = np.stack([self.low[:, numbers], self.high[:, numbers]])
        finite = np.isfinite(ends)
        least, most = _hull(ends, finite)
        # A cell that spans its whole column, such as a blank under stated limits, is left out.
        informative = finite & ~((ends[0] <= least) & (ends[1] >= most))
        least, most = _hull(ends, np.where(informative.any(axis=(0, 1)), informative, finite))
        low, high = np.zeros(self.low.shape[1]), np.ones(self.low.shape[1])
        seen = least <= most
        low[numbers[seen]], high[numbers[seen]] = least[seen], most[seen]
        return low, high

    def within(self, least: Floats, most: Floats) -> "Boxes":
        """Each cell cut to a range, or to its nearest end if it lies outside."""
        low, high = (np.clip(end, self.low, self.high) for end in (least, most))
        return Boxes(self.layout, low, high, self.labels)

    def middles(self) -> Floats:
        """The centres of bounded boxes. An open category counts equally as each of its options."""
        points = (self.low + self.high) / 2
        for feature in self.layout.category_features:
            possible = self.high[:, self.layout.slices[feature]]
            options = possible.sum(axis=1, keepdims=True)
            points[:, self.layout.slices[feature]] = possible / np.maximum(options, 1)
        return points


def _hull(ends: Floats, counted: Bools) -> tuple[Floats, Floats]:
    return (
        ends.min(axis=(0, 1), where=counted, initial=np.inf),
        ends.max(axis=(0, 1), where=counted, initial=-np.inf),
    )
