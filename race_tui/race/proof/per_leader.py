"""What is worked out for a leader is kept, and redone only for the rows that have changed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import StaleRows
from race_tui.support.arrays import Bools, Ints

_KEPT_BYTES = 150_000_000


@dataclass
class _Entry:
    values: NDArray[Any]
    stale: StaleRows
    rivals: Bools
    """The models that every row's values hold for."""


class PerLeader(ABC):
    """An array with one line per question."""

    def __init__(self, knowledge: Knowledge, width: int, dtype: type) -> None:
        self.knowledge = knowledge
        # The spare last line takes what is written for cells that are no question.
        self._shape, self._dtype = (len(knowledge.questions) + 1, width), dtype
        self._entries: dict[int, _Entry] = {}

    @abstractmethod
    def fill(self, values: NDArray[Any], lineup: Ints, rows: Ints) -> None:
        """Write the lines of these rows' questions, which start as zeros."""

    def of(self, leader: int) -> NDArray[Any]:
        knowledge, undominated = self.knowledge, self.knowledge.standing.is_undominated
        entry = self._entries.pop(leader, None)
        if entry is None or (undominated & ~entry.rivals).any():
            entry = _Entry(np.zeros(self._shape, self._dtype), knowledge.stale_rows(), undominated)
            rows = entry.stale.take()
        else:
            rows = entry.stale.take()
            entry.values[knowledge.questions.at[rows]] = 0
        self.fill(entry.values, knowledge.lineup(leader), rows)
        entry.rivals = undominated
        self._entries[leader] = entry
        if len(self._entries) > max(2, _KEPT_BYTES // entry.values.nbytes):
            del self._entries[next(iter(self._entries))]
        return entry.values[:-1]
