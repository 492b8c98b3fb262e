"""How the samples spread the difference between each model's loss and the leader's."""

import numpy as np

from race_tui.race.estimate.batches import in_batches
from race_tui.race.estimate.features.completions import Completions
from race_tui.race.estimate.per_leader import PerLeader
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Floats, Ints

_CLOSE_ROWS = 48
"""On how many rows the cells are told apart."""
_PARTS = 4
"""Into how many equally likely parts a cell's samples are sorted."""
_ROW_SHARE = 0.1
"""Of a row's variance, what counts for its cells alike: some tell only together with others."""


class Spread:
    """Moments of loss(k) - loss(leader) on the sampled rows, and what each cell would explain."""

    def __init__(self, knowledge: Knowledge, completions: Completions) -> None:
        self._knowledge, self._completions = knowledge, completions
        shape = 2, len(completions.rows), len(knowledge.pool)
        self._moments = PerLeader(knowledge, completions.rows, shape, self._fill)

    def _fill(self, moments: Floats, leader: int, places: Ints) -> None:
        samples = self._completions.samples
        for part in in_batches(places, 4 * moments.shape[2] * samples):
            losses = self._completions.losses(part)
            apart = (losses - losses[:, [leader]]).astype(np.float32)
            moments[0, part] = mean = np.einsum("rks->rk", apart) / samples
            square = np.einsum("rks,rks->rk", apart, apart) / samples
            moments[1, part] = np.maximum(square - mean**2, 0)

    def moments(self, leader: int) -> Floats:
        """The means and the variances, each as places by models."""
        return self._moments.of(leader)

    def explained(self, leader: int, rivals: Ints, weights: Floats) -> Floats:
        """Per question, the variance that its answer removes, summed over the weighted rivals."""
        knowledge, rows = self._knowledge, self._completions.rows
        by_model = np.zeros(len(knowledge.pool), dtype=np.float32)
        by_model[rivals] = weights
        variances = self.moments(leader)[1] @ by_model
        of_row = np.zeros(len(knowledge.table), dtype=np.float32)
        of_row[rows] = variances
        scores = of_row[knowledge.questions.row] * self._even_shares()
        widest = np.argpartition(-variances, min(_CLOSE_ROWS, len(rows) - 1))[:_CLOSE_ROWS]
        questions = knowledge.questions.at[rows[widest[variances[widest] > 0]]].ravel()
        questions = questions[questions < len(scores)]
        questions = questions[knowledge.is_open[questions]]
        scores[questions] += self._by_parts(leader, rivals, questions) @ weights
        return scores

    def explained_by(self, leader: int, rivals: Ints, question: int) -> Floats:
        """The same for one question, per rival and unweighted."""
        place = self._completions.place[self._knowledge.questions.row[question]]
        evenly = self.moments(leader)[1, place, rivals] * self._even_shares()[question]
        return np.asarray(evenly + self._by_parts(leader, rivals, np.array([question]))[0])

    def _even_shares(self) -> Floats:
        rows = self._knowledge.questions.row
        open_cells = np.bincount(rows, self._knowledge.is_open).astype(np.float32)
        return np.asarray((_ROW_SHARE / np.maximum(open_cells, 1))[rows])

    def _by_parts(self, leader: int, rivals: Ints, questions: Ints) -> Floats:
        """Questions by rivals: the variance between the mean differences of the cell's parts."""
        completions = self._completions
        places, place_of = np.unique(
            completions.place[self._knowledge.questions.row[questions]], return_inverse=True
        )
        losses = completions.losses(places)
        apart = (losses[:, rivals] - losses[:, [leader]]).astype(np.float32).transpose(0, 2, 1)
        apart -= apart.mean(axis=1, keepdims=True)
        order = completions.values[questions].argsort(axis=1, kind="stable")
        shape = len(questions), _PARTS, completions.samples // _PARTS, len(rivals)
        means = apart[place_of[:, None], order].reshape(shape).mean(axis=2)
        return np.asarray((means**2).mean(axis=1))
