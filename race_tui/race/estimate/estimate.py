"""The estimate: each model's likely loss and its chance of being best, from simulated losses."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from race_tui.race.standing import Standing
from race_tui.support.arrays import Floats

NINETY_PERCENT = 1.645
_STEADINESS = 0.2
"""Weight of log(proof cost) in choosing the leader, in mistakes."""
_TAIL = 0.4
"""Share added to the leader's expected regret: real surprises are larger than simulated ones."""
_TIE = 0.01
"""Simulated losses are rounded to this share of a mistake, or to whole units, to find ties."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """A guess at the models' true losses. Each array has one entry per model, in loss units."""

    loss: Floats
    """The expected loss."""
    low: Floats
    high: Floats
    """A 90% range, which lies inside the certain one and holds `loss`."""
    chance: Floats
    """That no model beats this one. Models that tie all count, so the sum may exceed 1."""
    share: Floats
    """The same with ties split evenly, so that the sum is 1."""
    leader: int
    """The undominated model that is expected to be best."""


class Misfit(NamedTuple):
    """How the ranges allow for errors of the label model."""

    bias: Floats | float = 0
    """Per model, what its mean would gain if the prior did not shrink the weights."""
    shared: float = 0
    """How much more every model may lose, on labels where all are wrong together."""
    narrowing: float = 1
    """Of the deviations, which were widened for those same errors."""


@dataclass(frozen=True, eq=False)
class Outlook:
    """The guessed distribution of the models' true losses at one step."""

    standing: Standing
    means: Floats
    """Per model."""
    deviations: Floats
    """Draws by models: how far the loss lies from its mean."""
    mistake: float
    """The units that a mistake costs, for the class that is cheapest to miss."""
    misfit: Misfit = field(default_factory=Misfit)

    def apart(self, model: int) -> tuple[Floats, Floats]:
        """Per model k, the mean and the standard deviation of loss(k) - loss(model)."""
        spread = self.deviations - self.deviations[:, [model]]
        variance = np.einsum("dk,dk->k", spread, spread) / len(spread)
        return self.means - self.means[model], np.sqrt(variance)

    @cached_property
    def leader(self) -> int:
        """The least expected loss, with a small bonus for being close to a proof.

        The bonus acts as hysteresis: questions asked for a leader make it the cheapest to prove.
        """
        standing, among = self.standing, self.standing.undominated
        if standing.regret.min() == 0:
            return standing.first_by(standing.regret, standing.high)
        behind = (self.means[among] - self.means[among].min()) / self.mistake
        close, behind = among[behind < 1], behind[behind < 1]
        deficits = np.maximum(-standing.pairs[among[:, None], close], 0) / self.mistake
        work = 1 + np.sqrt((deficits**2).mean(axis=0))
        return int(close[(behind + _STEADINESS * np.log(work)).round(2).argmin()])

    def _against(self, model: int) -> Floats:
        """Draws by the undominated models k: loss(k) - loss(model), within the certain bounds."""
        among, pairs = self.standing.undominated, self.standing.pairs
        drawn = self.deviations[:, among] - self.deviations[:, [model]]
        drawn += (self.means[among] - self.means[model]).astype(np.float32)
        grain = max(1, int(_TIE * self.mistake))
        least, most = np.array([pairs[among, model], -pairs[model, among]], dtype=np.float32)
        return np.asarray(np.minimum(np.maximum(np.rint(drawn / grain) * grain, least), most))

    @cached_property
    def _against_leader(self) -> Floats:
        return self._against(self.leader)

    def _shortfalls(self, model: int) -> Floats:
        drawn = self._against_leader if model == self.leader else self._against(model)
        return np.asarray(np.maximum(-drawn.min(axis=1), 0))

    def chance_beyond(self, model: int, tolerance: int) -> float:
        """That some rival beats this model by more than the tolerance."""
        return float((self._shortfalls(model) > tolerance).mean())

    def gain_left(self, model: int) -> float:
        """Its expected regret, in units: what the answers to all questions should gain over it."""
        gain = self._shortfalls(model).mean() + _TAIL * self._shortfalls(self.leader).mean()
        return float(min(gain, self.standing.regret[model]))

    @cached_property
    def estimate(self) -> Estimate:
        standing, drawn = self.standing, self._against_leader
        is_best = drawn == drawn.min(axis=1, keepdims=True)
        chance, share = np.zeros((2, len(self.means)))
        chance[standing.undominated] = is_best.mean(axis=0)
        share[standing.undominated] = (1 / is_best.sum(axis=1)) @ is_best / len(drawn)
        # Only the bounds can make a model certain to be best.
        chance = np.where(standing.regret == 0, 1, np.minimum(chance, 1 - 0.5 / len(drawn)))
        loss = self.means.clip(standing.low, standing.high)
        variance = np.einsum("dk,dk->k", self.deviations, self.deviations) / len(drawn)
        bias, shared, narrowing = self.misfit
        # Even if no draw differs, a range has a width wherever the certain one has.
        reach = np.maximum(narrowing * NINETY_PERCENT * np.sqrt(variance), self.mistake)
        low = np.maximum(np.rint(loss - reach + np.minimum(bias, 0)), standing.low)
        high = np.minimum(np.rint(loss + reach + np.maximum(bias, 0) + shared), standing.high)
        return Estimate(loss, low, high, chance, np.minimum(share, chance), self.leader)
