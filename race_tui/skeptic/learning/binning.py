"""Features as a few bins each, since the naive classifier learns by counting."""

import numpy as np

from race_tui.support.arrays import Bools, Floats
from race_tui.support.errors import InputError
from race_tui.table.table import CategoryColumn, NumberColumn, ValueColumn


class NumberBins:
    """Ranges of numbers, between rising cuts. A number equal to a cut falls below it."""

    def __init__(self, cuts: Floats) -> None:
        self.cuts, self.count = cuts, len(cuts) + 1

    def possible(self, column: ValueColumn) -> Bools:
        """Rows by bins: where each cell may fall. A blank falls nowhere."""
        column = as_numbers(column)
        last = np.searchsorted(self.cuts, column.high)
        # An interval that only starts at a cut does not reach below it: 20-30 follows 10-20.
        first = np.minimum(np.searchsorted(self.cuts, column.low, side="right"), last)
        bins = np.arange(self.count)
        return (first[:, None] <= bins) & (bins <= last[:, None]) & ~_blank(column)[:, None]


class CategoryBins:
    """One bin for each category that training saw."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._places, self.count = {name: at for at, name in enumerate(names)}, len(names)

    def possible(self, column: ValueColumn) -> Bools:
        """Like `NumberBins.possible`, with one more bin for categories that training never saw."""
        if not isinstance(column, CategoryColumn):
            raise InputError(f"the column {column.name!r} held categories in training")
        possible = np.zeros((len(column.blank), self.count + 1), dtype=bool)
        for name, rows in zip(column.categories, column.possible.T, strict=True):
            possible[:, self._places.get(name, -1)] |= rows & ~column.blank
        return possible


def learn_bins(column: ValueColumn, count: int) -> NumberBins | CategoryBins:
    """A bin per category, or up to `count` bins of numbers that hold equally many rows."""
    if isinstance(column, CategoryColumn):
        return CategoryBins(column.shown)

    known = ~_blank(column)
    order = np.argsort(column.high[known])
    low, high = column.low[known][order], column.high[known][order]
    distinct = np.unique(high)
    ends = distinct[:-1]
    if len(distinct) > count:
        quantiles = high[np.arange(1, count) * (len(high) - 1) // count]
        ends = np.unique(np.minimum(quantiles, distinct[-2]))
    # Each cut moves to the middle of the gap above it, if the cells leave one.
    lowest_from = np.minimum.accumulate(low[::-1])[::-1]
    starts = np.maximum(lowest_from[np.searchsorted(high, ends, side="right")], ends)
    middles = ends + (starts - ends) / 2
    return NumberBins(np.where(middles < starts, middles, ends))


def as_numbers(column: ValueColumn) -> NumberColumn:
    if not isinstance(column, NumberColumn):
        raise InputError(f"the column {column.name!r} held numbers in training")
    return column


def _blank(column: NumberColumn) -> Bools:
    return np.asarray(np.isneginf(column.low) & np.isposinf(column.high))
