"""Search, then prove: lower the leader's expected regret, and then its worst-case regret."""

from functools import cached_property

import numpy as np

from race_tui.models.learners.pool import OutOfFoldPool
from race_tui.race.goal import Goal
from race_tui.race.proof.effect_cache import Effects
from race_tui.race.strategies.base import Strategy
from race_tui.race.strategies.close_calls import CloseCalls
from race_tui.support.arrays import Floats, Ints

_SURE_ENOUGH = 0.02
"""On open features, the search ends at this chance that the leader is outside the tolerance."""
_EVEN_RISK_PER_CELL = 2.5
"""Expected answers wasted on a false leader, per open cell of a row, at which the search and the
proof weigh alike. With more cells in a row, the proof needs fewer of those that the search asks."""
_MOST_AT_RISK = 120
"""Cap on those wasted answers, since a false leader is usually found out by then."""
_LONG_PROOF_ON_LABELS, _LONG_PROOF_ON_FEATURES = 60, 500
"""The search runs alone while the forecast is above this, and the leader is in doubt."""
_LEAST_DOUBT_ON_FEATURES, _LONGEST_SEARCH_ON_FEATURES = 0.5, 200
"""On features, that doubt must be this high, and fewer answers than this must be in."""
_FOR_TRAINING = 0.5
_FOR_TRAINING_ON_A_BUDGET = 0.9
"""Among learners, the share of a score that goes to uncertainty sampling. A larger one
trains the winner better, and makes the proof longer."""
_AMPLE_BUDGET = 3
"""A budget of this many times the forecast counts as none."""
_TIE_BREAK = np.float32(1e-5)
"""Weight of `values`, which order the questions that score alike."""


class Regret(Strategy):
    """Its leader is the estimate's. With too small a budget for a proof, it only searches."""

    reason = "the cell expected to find the best model, and then to bring its proof closest"
    needs_values = False

    @cached_property
    def _effects(self) -> Effects:
        return Effects(self.knowledge)

    @cached_property
    def _close_calls(self) -> CloseCalls:
        return CloseCalls(self.knowledge, self.memo)

    @cached_property
    def _cells_per_row(self) -> float:
        rows = self.knowledge.questions.row
        return len(rows) / len(np.unique(rows))

    def leader(self) -> int:
        return self.guesses.outlook().leader

    def reason_now(self, leader: int, within: int) -> str:
        searches = self._share_of_search(leader, within) > 0.5
        if self._share_of_training(leader, within):
            aim = "telling the best models apart" if searches else "nearing a proof"
            return f"the best trade between training the winner and {aim}"
        if searches:
            return "the cell expected to tell the likeliest best models apart"
        return "the cell expected to bring a proof closest"

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        """Out of 100, for a cell that is the best for the search, the proof and any training."""
        guesses, share = self.guesses, self._share_of_search(leader, within)
        scores = np.zeros(len(values), dtype=np.float32)
        if share > 0:
            removed = guesses.variance_removed(leader)
            scores += self._scale(removed, share) * removed
        if share < 1:
            progress = guesses.progress(leader, self._obstacles(leader, within))
            scores += self._scale(progress, 1 - share) * progress
        if not scores.any() and self._obstacles(leader, within).any():
            # No sampled value matters, but an extreme one does. E and J find those cells.
            values = self._effects.at(leader).values()
        scores += _TIE_BREAK * values
        if training := self._share_of_training(leader, within):
            closeness = self._close_calls.scores(leader, self.revisions, self.askable)
            scores = (1 - training) * scores + 100 * training * closeness
        return np.asarray(scores)

    def _share_of_training(self, leader: int, within: int) -> float:
        """A winning learner is trained on the answers, so labels also count by what they teach."""
        knowledge, left = self.knowledge, self.answers_left
        if not isinstance(knowledge.pool, OutOfFoldPool) or not knowledge.table.label.open.any():
            return 0
        if left is None or left >= _AMPLE_BUDGET * self.guesses.answers_to_proof(leader, within):
            return _FOR_TRAINING
        return _FOR_TRAINING_ON_A_BUDGET

    def _scale(self, scores: Floats, share: float) -> float:
        """The factor that gives the best open question this share of 100."""
        return 100 * share / float((scores * self.knowledge.is_open).max(initial=1e-6))

    def _share_of_search(self, leader: int, within: int) -> float:
        """From 0, when only the proof counts, to 1, when only the search does."""
        if self.knowledge.standing.regret[leader] <= within:
            return 0
        share = self._need_to_search(leader, within)
        return share if share and len(self.guesses.contenders(leader).rivals) else 0

    def _need_to_search(self, leader: int, within: int) -> float:
        """The search's share, if there is any rival to tell the leader from."""
        guesses, left = self.guesses, self.answers_left
        doubt = guesses.outlook().chance_beyond(leader, within)
        to_proof = guesses.answers_to_proof(leader, within)
        if left is not None and left < to_proof:
            return 1
        risk = doubt * min(to_proof, _MOST_AT_RISK)
        if guesses.has_open_features:
            if doubt <= _SURE_ENOUGH:
                return 0
            is_early = np.count_nonzero(~self.knowledge.is_open) < _LONGEST_SEARCH_ON_FEATURES
            if is_early and doubt > _LEAST_DOUBT_ON_FEATURES and to_proof > _LONG_PROOF_ON_FEATURES:
                return 1
        elif doubt > 0 and to_proof > _LONG_PROOF_ON_LABELS:
            return 1
        return float(risk / (risk + _EVEN_RISK_PER_CELL * self._cells_per_row))

    def _obstacles(self, leader: int, within: int) -> Floats:
        """Per model, its squared deficit: how far its bound is from a proof. They sum to 1 or 0."""
        standing, goal = self.knowledge.standing, Goal(within, self.incumbent)
        deficits = 1 - standing.pairs[:, leader] - goal.gaps(len(standing.pairs))
        weights = (deficits * goal.threats(standing, leader)).astype(np.float32) ** 2
        return np.asarray(weights / max(weights.sum(), 1))
