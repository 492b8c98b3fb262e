"""The sampled variance of each model's loss against the leader's, split by row and by cell."""

import numpy as np

from race_tui.race.estimate.contenders import Contenders
from race_tui.race.estimate.features.completions import Completions
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import PerLeader
from race_tui.support.arrays import Floats, Ints, in_batches

_CLOSE_ROWS = 48
"""On this many rows of highest variance, each cell's main effect is estimated."""
_PARTS = 4
"""The quantile bins of a cell's samples, between which its main effect is the variance."""
_ROW_SHARE = 0.1
"""The share of a row's variance that is spread evenly over its cells, for their interactions."""


class Spread:
    """The variance of loss(k) - loss(leader) on the sampled rows, and each cell's part in it."""

    def __init__(self, knowledge: Knowledge, completions: Completions) -> None:
        self._knowledge, self._completions = knowledge, completions
        shape = len(completions.rows), len(knowledge.pool)
        self.variances = PerLeader(
            knowledge.changes, lambda: np.zeros(shape, np.float32), self._fill, completions.rows
        )
        """Places among the sampled rows, by models."""

    def _fill(self, variances: Floats, leader: int, places: Ints) -> None:
        samples = self._completions.samples
        for part in in_batches(places, 4 * variances.shape[1] * samples):
            losses = self._completions.losses(part)
            apart = (losses - losses[:, [leader]]).astype(np.float32)
            mean = np.einsum("rks->rk", apart) / samples
            square = np.einsum("rks,rks->rk", apart, apart) / samples
            variances[part] = np.maximum(square - mean**2, 0)

    def explained(self, leader: int, contenders: Contenders) -> Floats:
        """Per question, the weighted variance that its answer removes from the differences."""
        knowledge, questions = self._knowledge, self._knowledge.questions
        importance = np.zeros(len(knowledge.pool), dtype=np.float32)
        importance[contenders.rivals] = contenders.importance
        variances, rows = self.variances.of(leader) @ importance, self._completions.rows
        of_row = np.zeros(len(knowledge.table))
        of_row[rows] = _ROW_SHARE * variances
        open_cells = np.bincount(questions.row, knowledge.is_open, len(of_row))
        scores = (of_row / np.maximum(open_cells, 1)).astype(np.float32)[questions.row]

        widest = np.argpartition(-variances, min(_CLOSE_ROWS, len(rows) - 1))[:_CLOSE_ROWS]
        close = questions.at[rows[widest[variances[widest] > 0]]].ravel()
        close = close[np.append(knowledge.is_open, False)[close]]
        scores[close] += self._by_parts(leader, contenders, close).sum(axis=1)
        return scores

    def _by_parts(self, leader: int, contenders: Contenders, questions: Ints) -> Floats:
        """Questions by rivals: the variance between the mean differences of the cell's parts."""
        completions, rivals = self._completions, contenders.rivals
        places, place_of = np.unique(
            completions.place[self._knowledge.questions.row[questions]], return_inverse=True
        )
        losses = completions.losses(places)
        apart = (losses[:, rivals] - losses[:, [leader]]).astype(np.float32).transpose(0, 2, 1)
        apart = (apart - apart.mean(axis=1, keepdims=True)) @ contenders.weights
        order = completions.values[questions].argsort(axis=1, kind="stable")
        shape = len(questions), _PARTS, completions.samples // _PARTS, len(rivals)
        means = apart[place_of[:, None], order].reshape(shape).mean(axis=2)
        return np.asarray((means**2).mean(axis=1))
