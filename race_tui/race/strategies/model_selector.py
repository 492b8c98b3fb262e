"""Model Selector (arXiv 2410.13609): the label that most concentrates a belief over models."""

import numpy as np

from race_tui.race.estimate.votes import Votes, known_labels
from race_tui.race.knowledge import Knowledge
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Floats, Ints

_NOISE = 0.46
_GAIN = (1 - _NOISE) / _NOISE


class ModelSelector(Strategy):
    reason = "the label expected to single out one model the most"

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        self._votes = Votes(knowledge, np.arange(len(knowledge.table)))

    def leader(self) -> int:
        standing, known = self.knowledge.standing, known_labels(self.knowledge.boxes.labels.T)
        return standing.first_by(-self._votes.agreement(known), standing.low)

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        knowledge = self.knowledge
        possible = knowledge.boxes.labels.T
        right = self._votes.agreement(known_labels(possible) * knowledge.start.label.open)
        surprise = (right.max() - right) * np.log(_GAIN)
        weights = np.exp(-surprise)
        # Entropy after each answer, from the two sums that the answer changes.
        backing, weighted = self._votes.tally(weights), self._votes.tally(weights * surprise)
        total = weights.sum() + (_GAIN - 1) * backing
        spread = weights @ surprise + (_GAIN - 1) * weighted - _GAIN * np.log(_GAIN) * backing
        entropy = ((np.log(total) + spread / total) * possible).sum(axis=0) / possible.sum(axis=0)
        disagree = self._votes.tally(np.ones(len(weights))).max(axis=0) < len(weights)
        is_label = knowledge.questions.position == len(knowledge.table.features)
        asked = disagree & (possible.sum(axis=0) > 1)
        above_worst = (entropy.max(where=asked, initial=0) - entropy + 1e-6) * asked
        return np.asarray(above_worst[knowledge.questions.row] * is_label)
