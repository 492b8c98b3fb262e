"""The rivals that may turn out better than the leader, and how much each comparison matters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.race.estimate.estimate import Outlook
from race_tui.support.arrays import Floats, Ints

_SHORTLIST = 32
_MOST_RIVALS = 11
_SOON = 0.7
"""The simulated losses are drawn in by this factor, since the next answers reveal only a part."""
_CLOSE_IN_MISTAKES = 0.3
_CLOSE_IN_DEVIATIONS = 0.1
"""Two losses nearly tie if they differ by about the sum of these two."""
_UNSEEN_TIES = 1e-3
"""A rival that no simulation puts first still counts a little, and less the further it trails."""


@dataclass(frozen=True, eq=False)
class Contenders:
    """Telling two models apart is worth as much as the chance that they nearly tie for first place.

    If an answer moves each loss(rival) - loss(leader) by `d`, its worth is the sum of the squares
    of `weights @ d`. That is the rate at which it lowers the expected excess loss of the leader.
    """

    rivals: Ints
    weights: Floats
    """Rivals by rivals, and symmetric."""

    @property
    def importance(self) -> Floats:
        """Per rival, the worth of moving its loss alone by 1."""
        return np.asarray((self.weights**2).sum(axis=0))

    @classmethod
    def of(cls, outlook: Outlook, leader: int) -> Self:
        standing, (behind, doubt) = outlook.standing, outlook.apart(leader)
        may_win = (standing.pairs[:, leader] < 0) & standing.is_undominated & (doubt > 1e-3)
        rivals = np.flatnonzero(may_win)
        if not len(rivals):
            return cls(rivals, np.zeros((0, 0), dtype=np.float32))
        nearness = (1 + (np.maximum(behind[rivals], 0) / doubt[rivals]) ** 2 / 3) ** -2
        nearest = np.argsort(-nearness, kind="stable")[:_SHORTLIST]
        models = np.append(leader, rivals[nearest])

        close = _CLOSE_IN_MISTAKES * outlook.mistake
        close += _CLOSE_IN_DEVIATIONS * doubt[models[1:4]].mean()
        losses = (behind[models] + _SOON * outlook.deviations[:, models]) / close
        wins = np.exp(np.maximum(losses.min(axis=1, keepdims=True) - losses, -30))
        wins /= wins.sum(axis=1, keepdims=True)
        ties = wins.T @ wins / len(wins)
        ties[0, 1:] = ties[1:, 0] = ties[0, 1:] + _UNSEEN_TIES * nearness[nearest]
        np.fill_diagonal(ties, 0)

        kept = 1 + np.argsort(-ties[1:].sum(axis=1), kind="stable")[:_MOST_RIVALS]
        among = ties[kept[:, None], kept]
        sizes, axes = np.linalg.eigh(np.diag(among.sum(axis=1) + ties[0, kept]) - among)
        root = axes * np.sqrt(np.maximum(sizes / sizes.max(), 0)) @ axes.T
        return cls(models[kept], root.astype(np.float32))
