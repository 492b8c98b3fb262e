"""The cell expected to bring a proof closest, for the model likeliest to be proven soon."""

import numpy as np

from race_tui.race.estimate.gains import Gains
from race_tui.race.knowledge import Knowledge
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Floats, Ints

_PER_EXTRA_ERROR = 4.0
"""How sharply a sampled completion tells against a model that is not best on it."""


class Regret(Strategy):
    reason = "the cell expected to bring a proof closest"

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        self._completions = self.guesses.completions
        self._gains = Gains(knowledge, self._completions)
        self._label_rows = self.guesses.labels

    def leader(self) -> int:
        """The least work left for a proof, per chance that the proof is there to be had."""
        standing = self.knowledge.standing
        self._completions.update()
        among = standing.undominated
        errors = self._completions.totals[among] + self._label_rows.expected_errors()[among, None]
        excess = errors - errors.min(axis=0)
        chance_of_best = np.exp(-_PER_EXTRA_ERROR * excess).mean(axis=1)
        deficits = np.maximum(-standing.pairs[among][:, among], 0).astype(np.float32)
        work = 1 + np.sqrt((deficits**2).mean(axis=0))
        return int(among[np.log(work / (chance_of_best + 1e-9)).round(3).argmin()])

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        """In hundredths of an error, averaged over the rivals that stand in the proof's way."""
        standing = self.knowledge.standing
        self._completions.update()
        deficits = np.maximum(-standing.pairs[:, leader] - within, 0) * standing.is_undominated
        weights = deficits.astype(np.float32) ** 2
        weights /= max(weights.sum(), 1)
        # Where no guess sees a gain, a cell that can move a bound still beats one that cannot.
        scores = np.float32(1e-7) * values
        if self._completions.has_open_features.any():
            scores += self._gains.of(leader) @ weights
        scores[self._label_rows.questions] += self._label_rows.gains(leader, weights)
        return np.asarray(100 * scores)
