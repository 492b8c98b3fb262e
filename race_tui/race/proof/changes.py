"""Caches that redo only the rows that have changed since they were last brought up to date."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.support.arrays import Ints
from race_tui.support.recent import keep_recent

_KEPT_BYTES = 120_000_000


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


class PerLeader:
    """An array for each recent leader, over `rows` (by default all).

    `blank()` makes a new one, and `fill(array, leader, places)` rewrites what belongs to these
    places in `rows`.
    """

    def __init__(
        self,
        changes: Changes,
        blank: Callable[[], NDArray[Any]],
        fill: Callable[[NDArray[Any], int, Ints], None],
        rows: Ints | None = None,
    ) -> None:
        self._changes, self._blank, self._fill, self._rows = changes, blank, fill, rows
        self._kept: dict[int, tuple[NDArray[Any], StaleRows]] = {}

    def of(self, leader: int) -> NDArray[Any]:
        """For reading only. The next call for this leader changes it in place."""
        # It is taken out meanwhile, so that an interrupted `fill` leaves nothing half done.
        entry = self._kept.pop(leader, None)
        array, stale = entry or (self._blank(), StaleRows(self._changes, self._rows))
        if len(places := stale.take()):
            self._fill(array, leader, places)
        keep_recent(self._kept, leader, (array, stale), max(2, _KEPT_BYTES // (array.nbytes + 1)))
        return array
