"""What the bets have won. The guarantee rests on this file and on fair bets, not on any guess.

There is a wealth per rival. While the leader is really outside the tolerance, the best model's
wealth cannot grow on average, so it reaches 1 / (1 - confidence) with at most that chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.race.confidence.draws import Draw
from race_tui.support.arrays import Floats, Ints

_STAKED = 0.95
"""The share of what is left that a round starts with. The rest outlives a ruined round."""


@dataclass(frozen=True, eq=False)
class Bets:
    """The draws of one round with their outcomes. Each array is draws by models."""

    factors: Floats
    """What each bet multiplied the wealth by; 1 where there was none."""
    rates: Floats
    gaps: Floats
    slack: Floats
    """How far retracted cells may have misstated a sum of losses when the bet was placed."""

    @classmethod
    def of(cls, draws: Sequence[Draw], lowest: Floats, retractions: Ints, swing: float) -> Self:
        """`lowest` is draws by models: the least that loss(k) - loss(leader) can now be.

        It stands in for the true value, which is safe for a skip or a partial answer. `swing` is
        the most by which one row can change such a difference.
        """
        sizes = [len(draw.rivals) for draw in draws]
        at = np.repeat(np.arange(len(draws)), sizes), np.concatenate([d.rivals for d in draws])
        rate, base, floor = (
            np.concatenate([getattr(draw, name) for draw in draws])
            for name in ("rate", "base", "floor")
        )
        chance = np.repeat([draw.chance for draw in draws], sizes)
        factors, rates = np.ones(lowest.shape), np.zeros(lowest.shape)
        factors[at] = base + rate * np.maximum(lowest[at] - floor, 0) / chance
        rates[at] = rate
        gaps = np.array([[draw.gap] for draw in draws])
        return cls(factors, rates, gaps, swing * retractions[:, None])

    def growth(self, gap: float) -> Floats:
        """The log of the product so far, with every bet made fair for this gap."""
        looser = np.maximum(gap - self.gaps, 0)
        unfair = np.maximum(self.gaps - gap, 0) + self.slack
        fair = (self.factors + self.rates * looser) / (1 + self.rates * unfair)
        return np.cumsum(np.log(fair), axis=0)

    def left(self) -> Floats:
        """The log of the share that passes to the next round: losses pass on, winnings do not."""
        kept = np.minimum(self.growth(float(self.gaps[0, 0]))[-1], 0)
        return np.asarray(np.log(1 - _STAKED + _STAKED * np.exp(kept)))


def opening_wealth(earlier: Sequence[Bets], models: int) -> Floats:
    """The log of each rival's wealth at the start of the round that follows these."""
    return sum((bets.left() for bets in earlier), np.full(models, np.log(_STAKED)))
