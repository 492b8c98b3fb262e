"""The cell expected to bring a proof closest."""

import numpy as np

from race_tui.arrays import Floats, Ints
from race_tui.race.guessing.completions import Completions
from race_tui.race.guessing.gains import Gains
from race_tui.race.guessing.knobs import knob
from race_tui.race.guessing.labels import LabelGuess, chances
from race_tui.race.knowledge import Knowledge
from race_tui.race.strategies.base import Strategy
from race_tui.race.votes import Votes


class Regret(Strategy):
    reason = "the cell expected to bring a proof closest"

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        self._completions = Completions(knowledge, seed)
        self._gains = Gains(knowledge, self._completions)
        rows = np.flatnonzero(~self._completions.has_open_features & knowledge.start.label.open)
        self._votes = Votes(knowledge, rows)
        self._clues = self._completions.clues[rows]
        self._chances: Floats = np.zeros(0)
        self._changes = -1

    def _update(self) -> None:
        knowledge = self.knowledge
        if self._changes == knowledge.changes:
            return
        self._changes = knowledge.changes
        self._completions.update()
        if len(self._votes.rows):
            labels = np.ascontiguousarray(knowledge.boxes.labels.T)
            evidence = LabelGuess.fit(self._completions.clues, labels).evidence(self._clues)
            if knob("vote", 0):
                st = knowledge.standing
                w = np.exp(-knob("votet", 0.2) * (st.high - st.high.min()))
                evidence = knob("lda", 1) * evidence + knob("vote", 0) * np.log(
                    self._votes.tally(w / w.sum()) + 0.02
                )
            self._possible = labels.take(self._votes.rows, axis=1)
            self._chances = chances(evidence, self._possible)

    def leader(self) -> int:
        self._update()
        standing = self.knowledge.standing
        totals = self._completions.totals.astype(np.float32)
        if len(self._votes.rows):
            totals -= self._votes.agreement(self._chances)[:, None]
        self._totals = totals
        best = totals[standing.undominated].min(axis=0)
        excess = totals - best
        deficit = np.maximum(-standing.pairs[standing.undominated], 0)
        cost = (
            knob("mean", 1) * excess.mean(axis=1)
            + knob("pbest", 0) * (excess > 0.5).mean(axis=1)
            + knob("reg", 0.05) * standing.regret
            + knob("def", 0) * deficit.mean(axis=0)
        )
        return standing.first_by(cost.round(3))

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        self._update()
        knowledge, standing = self.knowledge, self.knowledge.standing
        deficits = np.maximum(-standing.pairs[:, leader] - within, 0) * standing.is_undominated
        weights = (deficits / max(deficits.max(), 1)) ** knob("pow", 2)
        if knob("slack", 0) and hasattr(self, "_totals"):
            slack = np.maximum((self._totals - self._totals[leader]).mean(axis=1), 0)
            weights = weights * (deficits / (deficits + slack + 1e-9)) ** knob("slack", 0)
        weights = (weights / max(weights.sum(), 1e-9)).astype(np.float32)
        scores = np.float32(1e-7) * values
        if self._completions.has_open_features.any():
            scores += self._gains.of(leader) @ weights
        if len(self._votes.rows):
            votes, led = self._votes.tally(weights), self._votes.of_model(leader)
            now = (votes * self._possible * (1 - led)).sum(axis=0)
            gain = now + (self._chances * (led * weights.sum() - votes)).sum(axis=0)
            gain = (1 - knob("split", 0)) * gain + knob("split", 0) * now
            scores[knowledge.questions.at[self._votes.rows, -1]] += np.maximum(gain, 0)
        return np.asarray(100 * scores)
