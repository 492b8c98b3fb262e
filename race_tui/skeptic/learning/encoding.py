"""Imprecise features as the plain numbers that a scikit-learn model takes."""

from collections.abc import Sequence

import numpy as np

from race_tui.skeptic.learning.binning import CategoryBins, as_numbers
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.table import CategoryColumn, NumberColumn, ValueColumn

COMPLETIONS = 8
"""In how many ways a round fills in the imprecise cells of a new row."""
_MOST_ROUNDS = 4
"""A row takes one round, or as many as it needs to try each category that a cell may hold."""

_TAIL = 0.05
"""An unknown end leaves out this share of the training values, so an outlier is not tried."""


class _Numbers:
    """Fills a range with values spread as the training values are."""

    def __init__(self, column: NumberColumn) -> None:
        low = np.where(np.isfinite(column.low), column.low, column.high)
        high = np.where(np.isfinite(column.high), column.high, low)
        known = np.isfinite(low)
        self._seen = np.sort(low[known] / 2 + high[known] / 2) if known.any() else np.zeros(1)

    def ways(self, column: ValueColumn) -> Ints:
        """For each cell, how many values are worth trying."""
        return np.where(as_numbers(column).open, COMPLETIONS, 1)

    def typical(self, column: ValueColumn) -> Floats:
        column = as_numbers(column)
        return self._within(column.low, column.high, np.array(0.5))[:, None]

    def completed(self, column: ValueColumn, rows: Ints, turns: Ints) -> Floats:
        column = as_numbers(column)
        shares = turns % COMPLETIONS / (COMPLETIONS - 1)
        return self._within(column.low[rows], column.high[rows], shares)[:, None]

    def _within(self, low: Floats, high: Floats, share: Floats) -> Floats:
        """The value `share` of the way through each range. A stated end is itself tried."""
        if (low == high).all():
            return low
        last = len(self._seen) - 1
        start, end = np.interp([low, high], self._seen, np.arange(last + 1))
        start, end = (
            np.where(np.isinf(low), np.minimum(end, round(_TAIL * last)), start),
            np.where(np.isinf(high), np.maximum(start, last - round(_TAIL * last)), end),
        )
        inside = np.interp(start + share * (end - start), np.arange(last + 1), self._seen)
        stated = np.where(share == 0, low, np.where(share == 1, high, np.inf))
        return np.where(np.isfinite(stated), stated, np.clip(inside, low, high))


class _Categories:
    """One column of 0 and 1 per category. A blank or an unseen category may be any of them."""

    def __init__(self, column: CategoryColumn) -> None:
        # An empty column is given one nameless category, and so becomes a constant.
        self._bins = CategoryBins(column.shown or ("",))
        self._counts = self._bins.possible(column)[:, :-1].sum(axis=0) + 1.0

    def ways(self, column: ValueColumn) -> Ints:
        return np.asarray(self._options(column).sum(axis=1))

    def typical(self, column: ValueColumn) -> Floats:
        weights = self._options(column) * self._counts
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def completed(self, column: ValueColumn, rows: Ints, turns: Ints) -> Floats:
        """Each turn takes the next of a cell's options, the commonest first."""
        options = self._options(column)[rows]
        by_count = np.argsort(-(options * self._counts), axis=1, kind="stable")
        chosen = by_count[np.arange(len(rows)), turns % options.sum(axis=1)]
        return np.asarray(chosen[:, None] == np.arange(len(self._counts)), dtype=float)

    def _options(self, column: ValueColumn) -> Bools:
        possible = self._bins.possible(column)
        is_unknown = possible[:, -1] | ~possible.any(axis=1)
        return np.asarray(possible[:, :-1] | is_unknown[:, None])


class Encoder:
    """Learns from the training columns how to fill in imprecise cells. Numbers keep their units."""

    def __init__(self, features: Sequence[ValueColumn], rng: np.random.Generator) -> None:
        self._codes = [
            _Numbers(column) if isinstance(column, NumberColumn) else _Categories(column)
            for column in features
        ]
        # Each column takes its turns in its own order, so that open cells do not move together.
        self._turns = [rng.permutation(COMPLETIONS) for _ in features]

    def typical(self, features: Sequence[ValueColumn]) -> Floats:
        """One row of numbers per row, with a middle value for each imprecise cell."""
        columns = zip(self._codes, features, strict=True)
        return np.hstack([code.typical(column) for code, column in columns])

    def completions(self, features: Sequence[ValueColumn]) -> tuple[Floats, Ints]:
        """One row of numbers per precise row, and some rounds of `COMPLETIONS` per other row.

        Also returns where each row's completions start, and last where they all end.
        """
        columns = list(zip(self._codes, features, self._turns, strict=True))
        ways = np.max([code.ways(column) for code, column, _ in columns], axis=0)
        rounds = np.minimum(np.ceil(ways / COMPLETIONS), _MOST_ROUNDS).astype(int)
        sizes = np.where(ways > 1, rounds * COMPLETIONS, 1)
        starts, rows = np.append(0, sizes.cumsum()), np.arange(len(sizes)).repeat(sizes)
        round_, step = np.divmod(np.arange(len(rows)) - starts[rows], COMPLETIONS)
        filled = [
            code.completed(column, rows, round_ * COMPLETIONS + turns[step])
            for code, column, turns in columns
        ]
        return np.hstack(filled), starts
