"""What a number column is seen to hold, for hints, explanations and catching slips."""

import math

import numpy as np

from race_tui.table.cells import Cell, Interval
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import NumberColumn

_MOST_LEVELS = 6
_ROWS_PER_LEVEL = 5
"""With fewer precise cells for each distinct value, a column may well hold other values."""


class SeenValues:
    """The distinct values of a column's precise cells."""

    def __init__(self, column: NumberColumn) -> None:
        precise = column.low[~column.open]
        self.column, self.values = column, np.unique(precise)
        self.are_repeated = 0 < _ROWS_PER_LEVEL * len(self.values) <= len(precise)

    @property
    def text(self) -> str:
        """`1, 2, 3 or 4`, or `18–96`. Empty if no cell is precise."""
        if not len(self.values):
            return ""
        return self.within(Interval(float(self.values[0]), float(self.values[-1])))

    def within(self, stretch: Interval) -> str:
        """The values of a stretch that the column can hold. Empty if there is none."""
        values, low, high = self.values, stretch.low, stretch.high
        if not self.are_repeated:
            return describe_cell(stretch, self.column)
        if len(values) <= _MOST_LEVELS:
            inside = values[(low <= values) & (values <= high)].tolist()
            texts = [describe_cell(Interval(value, value), self.column) for value in inside]
            return " or ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
        if (values % 1 == 0).all():
            low, high = float(np.ceil(low)), float(np.floor(high))
        return describe_cell(Interval(low, high), self.column) if low <= high else ""

    def is_far(self, given: Cell, known: Cell) -> bool:
        """Whether an answer lies beyond the others by half their range, and its cell's own too."""
        assert isinstance(given, Interval) and isinstance(known, Interval)
        if len(self.values) < 2:
            return False
        least, most = self.values[0], self.values[-1]
        if math.isfinite(known.high - known.low):
            least, most = min(least, known.low), max(most, known.high)
        return bool(max(given.low - most, least - given.high) > (most - least) / 2)
