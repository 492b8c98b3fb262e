"""Query by committee: the row on which the undominated models' vote is most split."""

import numpy as np

from race_tui.race.estimate.votes import Votes
from race_tui.race.knowledge import Knowledge
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Floats, Ints


class Committee(Strategy):
    reason = "in the row where the models' vote is most split"

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        rows, self._row_of = np.unique(knowledge.questions.row, return_inverse=True)
        self._votes = Votes(knowledge, rows)

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        voters = self.knowledge.standing.is_undominated
        shares = self._votes.tally(voters.astype(np.float32)) / np.float32(voters.sum())
        entropy = -(shares * np.log2(np.maximum(shares, 1e-30))).sum(axis=0)
        return np.asarray(entropy[self._row_of])
