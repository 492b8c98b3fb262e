"""E and J, worked out only for the questions that are looked at, and kept for each leader."""

from dataclasses import dataclass, field
from threading import Lock

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.effects import effects_of
from race_tui.race.proof.point_rows import point_rows
from race_tui.support.arrays import Bools, Ints, Words, pack
from race_tui.support.recent import keep_recent
from race_tui.table.table import Table

_KEPT_BYTES = 150_000_000
_NEVER = -1
_AHEAD = 200
"""Among this many top questions, rows with only the label open are worked out in advance."""


@dataclass(eq=False)
class _Found:
    """What has been worked out for one leader. All snapshots with that leader share it."""

    bits: Words
    """Questions by 64-bit words. A spare last row takes the writes for cells that are not open."""
    versions: Ints
    """Per row, the version of it that its bits hold for."""
    rivals: Bools
    """The models that all those bits hold for."""
    lock: Lock = field(default_factory=Lock)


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
    found: _Found

    @property
    def nbytes(self) -> int:
        return self.versions.nbytes + self.unsettled.nbytes

    def of(self, questions: Ints, order: Ints) -> Words:
        """Questions by words, with a bit per model: E for the leader, J for undominated rivals.

        `order` is the ranking, whose first questions are likely to be looked at soon.
        """
        with self.found.lock:
            self._update(self.knowledge.questions.row[questions], order[:_AHEAD])
            return self.found.bits[questions] & self._in_lineup

    def values(self) -> Ints:
        """E + ΣJ of every question."""
        with self.found.lock:
            self._update(np.arange(len(self.table)), np.empty(0, dtype=int))
            bits = self.found.bits[:-1] & self._in_lineup
        return sum((np.bitwise_count(word) for word in bits.T), np.zeros(len(bits), np.int16))

    @property
    def _in_lineup(self) -> Words:
        return self._pack(np.ones(len(self.lineup), dtype=bool))

    def _pack(self, by_lineup: Bools) -> Words:
        flags = np.zeros((*by_lineup.shape[:-1], 64 * self.found.bits.shape[1]), dtype=bool)
        flags[..., self.lineup] = by_lineup
        return pack(flags)

    def _update(self, rows: Ints, soon: Ints) -> None:
        found, questions = self.found, self.knowledge.questions
        # An undo, or an older snapshot, can bring back a rival that the bits left out.
        if not found.rivals[self.lineup].all():
            found.versions[:] = _NEVER
        found.rivals[:] = False
        found.rivals[self.lineup] = True
        if (found.versions[rows] == self.versions[rows]).all():
            return
        # Rows with only the label open cost next to nothing more when done together.
        others = questions.row[soon]
        only_label = (questions.at[others, :-1] == len(questions)).all(axis=1)
        rows = np.concatenate([rows, others[only_label]])
        stale = np.unique(rows[found.versions[rows] != self.versions[rows]])
        found.versions[stale] = _NEVER
        found.bits[questions.at[stale]] = 0
        if len(unsettled := stale[self.unsettled[stale]]):
            self._work_out(unsettled)
        found.versions[stale] = self.versions[stale]

    def _work_out(self, rows: Ints) -> None:
        knowledge, leader, bits = self.knowledge, int(self.lineup[0]), self.found.bits
        boxes, question_at = Boxes.of(self.table.take(rows)), knowledge.questions.at
        for part, points in point_rows(knowledge.pool, knowledge.loss, boxes, rows):
            lowest, highest = points.against(leader)
            flags = lowest < highest
            flags[:, leader] = points.low[:, leader] < points.high[:, leader]
            bits[question_at[part, -1]] = self._pack(flags[:, self.lineup])
        for duel in knowledge.duels_on_boxes(self.lineup, boxes, rows):
            for cells in effects_of(duel, knowledge.pool.layout, knowledge.dominance.separations):
                flags = cells.separates.copy()
                flags[..., 0] = cells.narrows
                bits[question_at[duel.group.rows[:, None], cells.positions]] = self._pack(flags)


class Effects:
    """Hands out the effects of a race's snapshots."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._found: dict[int, _Found] = {}

    def at(self, leader: int) -> LeaderEffects:
        """For the race as it stands now."""
        knowledge = self._knowledge
        found = self._found.get(leader) or self._nothing_found()
        room = _KEPT_BYTES // (found.bits.nbytes + found.versions.nbytes)
        keep_recent(self._found, leader, found, max(2, room))
        versions, unsettled = knowledge.changes.versions.copy(), knowledge.unsettled.copy()
        lineup = knowledge.lineup(leader)
        return LeaderEffects(knowledge, knowledge.table, versions, unsettled, lineup, found)

    def _nothing_found(self) -> _Found:
        knowledge, models = self._knowledge, len(self._knowledge.pool)
        return _Found(
            np.zeros((len(knowledge.questions) + 1, -(-models // 64)), dtype=np.uint64),
            np.full(len(knowledge.table), _NEVER, dtype=np.int32),
            np.ones(models, dtype=bool),
        )
