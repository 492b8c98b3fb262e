"""E and J, worked out only for the questions that are looked at, and kept for each leader."""

from dataclasses import dataclass
from threading import Lock

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import NEVER, PerLeader
from race_tui.race.proof.effects import effects_of
from race_tui.race.proof.point_rows import point_rows
from race_tui.support.arrays import Bools, Ints, Words, pack
from race_tui.table.table import Table

_AHEAD = 200
"""Among this many top questions, rows with only the label open are worked out in advance."""


@dataclass(frozen=True, eq=False)
class LeaderEffects:
    """E and J at one moment of a race. It stays valid as the race goes on, in any thread.

    Of `knowledge` it reads only what never changes.
    """

    knowledge: Knowledge
    table: Table
    versions: Ints
    unsettled: Bools
    lineup: Ints
    bits: Words
    """Questions by 64-bit words. A spare last row takes the writes for cells that are not open."""
    rivals: Bools
    """The models that the bits hold for."""
    filled: Ints
    """Per row, the version that the bits hold for. Snapshots with one leader share these three."""
    lock: Lock

    def of(self, questions: Ints, order: Ints) -> Words:
        """Questions by words, with a bit per model: E for the leader, J for undominated rivals.

        `order` is the ranking, whose first questions are likely to be looked at soon.
        """
        with self.lock:
            self._update(self.knowledge.questions.row[questions], order[:_AHEAD])
            return self.bits[questions] & pack(self.rivals)

    def values(self) -> Ints:
        """E + ΣJ of every question."""
        with self.lock:
            self._update(np.arange(len(self.table)), np.empty(0, dtype=int))
            bits = self.bits[:-1] & pack(self.rivals)
        return sum((np.bitwise_count(word) for word in bits.T), np.zeros(len(bits), np.int16))

    def _pack(self, by_lineup: Bools) -> Words:
        flags = np.zeros((*by_lineup.shape[:-1], len(self.rivals)), dtype=bool)
        flags[..., self.lineup] = by_lineup
        return pack(flags)

    def _update(self, rows: Ints, soon: Ints) -> None:
        questions = self.knowledge.questions
        # An undo, or an older snapshot, can bring back a rival that the bits left out.
        if not self.rivals[self.lineup].all():
            self.filled[:] = NEVER
        self.rivals[:] = False
        self.rivals[self.lineup] = True
        if (self.filled[rows] == self.versions[rows]).all():
            return
        # Prefetch rows with only the label open: they vectorise almost for free.
        others = questions.row[soon]
        only_label = (questions.at[others, :-1] == len(questions)).all(axis=1)
        rows = np.concatenate([rows, others[only_label]])
        stale = np.unique(rows[self.filled[rows] != self.versions[rows]])
        self.filled[stale] = NEVER
        self.bits[questions.at[stale]] = 0
        if len(unsettled := stale[self.unsettled[stale]]):
            self._work_out(unsettled)
        self.filled[stale] = self.versions[stale]

    def _work_out(self, rows: Ints) -> None:
        knowledge, leader, bits = self.knowledge, int(self.lineup[0]), self.bits
        boxes, question_at = Boxes.of(self.table.take(rows)), knowledge.questions.at
        for part, points in point_rows(knowledge.pool, knowledge.loss, boxes, rows):
            lowest, highest = points.against(leader)
            flags = lowest < highest
            flags[:, leader] = points.low[:, leader] < points.high[:, leader]
            bits[question_at[part, -1]] = self._pack(flags[:, self.lineup])
        for duel in knowledge.duels_on_boxes(self.lineup, boxes, rows):
            for positions, flags in effects_of(duel, boxes.layout, knowledge.dominance):
                bits[question_at[duel.group.rows[:, None], positions]] = self._pack(flags)


class Effects:
    """Hands out the effects of a race's snapshots."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._lock = knowledge, Lock()
        lines, words = len(knowledge.questions) + 1, -(-len(knowledge.pool) // 64)
        self._kept = PerLeader(
            knowledge.changes,
            lambda: (np.zeros((lines, words), dtype=np.uint64), np.ones(64 * words, dtype=bool)),
        )

    def at(self, leader: int) -> LeaderEffects:
        """For the race as it stands now."""
        knowledge, ((bits, rivals), stale) = self._knowledge, self._kept.entry(leader)
        versions, unsettled = knowledge.changes.versions.copy(), knowledge.unsettled.copy()
        lineup, shared = knowledge.lineup(leader), (bits, rivals, stale.filled, self._lock)
        return LeaderEffects(knowledge, knowledge.table, versions, unsettled, lineup, *shared)
