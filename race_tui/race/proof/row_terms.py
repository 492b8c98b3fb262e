"""Row by row, how far each model can be behind the leader or ahead of it."""

import numpy as np

from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import PerLeader
from race_tui.race.proof.point_rows import point_rows
from race_tui.support.arrays import Ints


class RowTerms(PerLeader[Ints]):
    """The lowest and the highest loss(k) - loss(leader), each as rows by models in int32.

    On open numbers the highest may not be reached. The two are equal once neither loss is open.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, shape = knowledge, (2, len(knowledge.table), len(knowledge.pool))
        super().__init__(knowledge.changes, lambda: np.empty(shape, np.int32), self._work_out)

    def _work_out(self, ends: Ints, leader: int, rows: Ints) -> None:
        lowest, highest = ends
        knowledge, boxes = self._knowledge, self._knowledge.boxes_of(rows)
        for part, points in point_rows(knowledge.pool, knowledge.loss, boxes, rows):
            lowest[part], highest[part] = points.against(leader)
        lineup = np.roll(np.arange(len(knowledge.pool)), -leader)
        for duel in knowledge.duels_on_boxes(lineup, boxes, rows):
            places = duel.group.rows[:, None], lineup
            lowest[places] = duel.row_terms
            highest[places] = duel.by_row(duel.case_ceilings).max(axis=1)
