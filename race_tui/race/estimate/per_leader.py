"""Arrays that depend on the leader, kept for recent leaders and redone only where rows changed."""

from collections.abc import Callable

import numpy as np

from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import StaleRows
from race_tui.support.arrays import Floats, Ints

_KEPT_BYTES = 100_000_000


class PerLeader:
    """One float32 array of this shape per leader.

    `fill(array, leader, places)` rewrites what belongs to these places in `rows`.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        rows: Ints,
        shape: tuple[int, ...],
        fill: Callable[[Floats, int, Ints], None],
    ) -> None:
        self._knowledge, self._rows, self._shape, self._fill = knowledge, rows, shape, fill
        self._kept: dict[int, tuple[Floats, StaleRows]] = {}

    def of(self, leader: int) -> Floats:
        """For reading only."""
        array, stale = self._kept.pop(leader, None) or (
            np.zeros(self._shape, dtype=np.float32),
            self._knowledge.stale_rows(self._rows),
        )
        if len(places := stale.take()):
            self._fill(array, leader, places)
        self._kept[leader] = array, stale
        if len(self._kept) > max(2, _KEPT_BYTES // max(array.nbytes, 1)):
            del self._kept[next(iter(self._kept))]
        return array
