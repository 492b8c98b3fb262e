"""Rows whose label alone was open. These need no samples, and learn from every answer."""

import numpy as np

from race_tui.race.estimate.labels import LabelGuess, chances, class_counts
from race_tui.race.estimate.votes import Votes, known_labels
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools, Floats, Ints

_TRUST_IN_VOTES = 0.3
"""Well below 1, since the models tend to make the same mistakes."""
_PER_KNOWN_ERROR = 0.3
"""How fast a model's vote fades with its errors on the answers."""


class LabelRows:
    def __init__(self, knowledge: Knowledge, rows: Ints, clues: Floats) -> None:
        """`clues` are those of the whole table."""
        self._knowledge, self._votes = knowledge, Votes(knowledge, rows)
        self.questions = knowledge.questions.at[rows, -1]
        self._all_clues, self._clues = clues, clues[rows]
        # The rows that get asked are no fair sample of the classes.
        self._usual = class_counts(knowledge.start.label.possible.T)
        self._possible: Bools = np.zeros((len(knowledge.table.classes), 0), dtype=bool)
        self._chances: Floats = self._possible.astype(np.float32)
        self._stale = knowledge.stale_rows()

    def _update(self) -> None:
        if not len(self._stale.take()) or not len(self.questions):
            return
        labels = np.ascontiguousarray(self._knowledge.boxes.labels.T)
        evidence = LabelGuess.fit(self._all_clues, labels, self._usual).evidence(self._clues)
        self._possible = labels.take(self._votes.rows, axis=1)
        self._chances = chances(evidence + self._evidence_of_votes(), self._possible)

    def _evidence_of_votes(self) -> Floats:
        """Classes by rows, as log odds. A table without features has no other."""
        right = self._votes.agreement(known_labels(self._possible))
        weights = np.exp(_PER_KNOWN_ERROR * (right - right.max()))
        shares = self._votes.tally(weights / weights.sum())
        return np.asarray(_TRUST_IN_VOTES * np.log(shares + 0.05))

    def chances(self) -> Floats:
        """Classes by rows."""
        self._update()
        return self._chances

    def expected_errors(self) -> Floats:
        self._update()
        return len(self.questions) - self._votes.agreement(self._chances)

    def gains(self, leader: int, weights: Floats) -> Floats:
        """Per row, the expected rise of the rivals' terms against the leader, weighted."""
        self._update()
        votes, by_leader = self._votes.tally(weights), self._votes.of_model(leader)
        now = -(votes * self._possible * (1 - by_leader)).sum(axis=0)
        after = (self._chances * (by_leader * weights.sum() - votes)).sum(axis=0)
        return np.asarray(np.maximum(after - now, 0))
