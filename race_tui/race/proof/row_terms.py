"""Row by row, how far each model can be behind the leader or ahead of it."""

import numpy as np

from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import PerLeader
from race_tui.race.proof.point_rows import point_rows
from race_tui.support.arrays import Ints


class RowTerms:
    """The range of loss(k) - loss(leader) on each row. Only changed rows are worked out again."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        shape = 2, len(knowledge.table), len(knowledge.pool)
        self._ends = PerLeader(knowledge.changes, lambda: np.empty(shape, np.int32), self._fill)

    def of(self, leader: int) -> tuple[Ints, Ints]:
        """The lowest and highest differences, as rows by models in int32.

        On open numbers `highest` may not be reached. The two are equal once neither model's loss
        is open. The next call for this leader changes the arrays in place.
        """
        lowest, highest = self._ends.of(leader)
        return lowest, highest

    def _fill(self, ends: Ints, leader: int, rows: Ints) -> None:
        lowest, highest = ends
        knowledge, boxes = self._knowledge, self._knowledge.boxes_of(rows)
        for part, points in point_rows(knowledge.pool, knowledge.loss, boxes, rows):
            lowest[part], highest[part] = points.against(leader)
        lineup = np.roll(np.arange(len(knowledge.pool)), -leader)
        for duel in knowledge.duels_on_boxes(lineup, boxes, rows):
            places = duel.group.rows[:, None], lineup
            lowest[places] = duel.row_terms
            highest[places] = duel.by_row(duel.case_ceilings).max(axis=1)
