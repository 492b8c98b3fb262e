"""Which rows have changed since a cache was last brought up to date."""

import numpy as np

from race_tui.support.arrays import Ints


class Changes:
    """Counts the changes to a table. An undo is one more change."""

    def __init__(self, rows: int) -> None:
        self.count = 0
        self.versions = np.zeros(rows, dtype=np.int32)
        """Per row, what `count` was after its last change."""

    def record(self, rows: Ints) -> None:
        self.count += 1
        self.versions[rows] = self.count


class StaleRows:
    """What one cache has yet to redo. `rows` are those that it covers, by default all."""

    def __init__(self, changes: Changes, rows: Ints | None = None) -> None:
        self._changes = changes
        self._rows = slice(None) if rows is None else rows
        self._seen = -1

    def take(self) -> Ints:
        """The places in `rows` of those changed since the last call; at first, all of them."""
        if self._seen == self._changes.count:
            return np.empty(0, dtype=int)
        stale = np.flatnonzero(self._changes.versions[self._rows] > self._seen)
        self._seen = self._changes.count
        return stale
