"""Who is still in the race, and by how much each model can be behind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from race_tui.support.arrays import Bools, Ints

NEVER = -1


@dataclass(frozen=True, eq=False)
class Eliminations:
    """Per model, at which step it went out and which model beat it. NEVER while undominated."""

    step: Ints
    by: Ints

    def after(self, pairs: Ints, step: int) -> "Eliminations":
        """As they stand once the pairwise bounds are `pairs`."""
        is_out = pairs.max(axis=1) > 0
        # A correction can bring a model back, or leave it out on another model's account.
        same = (self.by != NEVER) & (pairs[np.arange(len(pairs)), self.by] > 0)
        by = np.where(same, self.by, NEVER)
        by[is_out & ~same] = pairs[is_out & ~same].argmax(axis=1)
        since = np.where(is_out, np.where(self.step == NEVER, step, self.step), NEVER)
        return Eliminations(since, by)


@dataclass(frozen=True, eq=False)
class Standing:
    """The bounds at one step, and who is out. Losses are int64, in the loss's whole units."""

    low: Ints
    high: Ints
    """Per model, the risk interval: its lowest and highest loss over all completions."""
    pairs: Ints
    """Models by models: the lowest loss(k) - loss(l). Above 0, l eliminates k."""
    eliminations: Eliminations

    @cached_property
    def is_undominated(self) -> Bools:
        return np.asarray(self.eliminations.by == NEVER)

    @cached_property
    def undominated(self) -> Ints:
        return np.flatnonzero(self.is_undominated)

    @cached_property
    def regret(self) -> Ints:
        """How far each model can at worst be behind the best one, which is undominated."""
        return np.asarray(np.maximum(-self.pairs[self.undominated].min(axis=0), 0))

    def first_by(self, *keys: np.ndarray) -> int:
        """The undominated model with the lowest first key. Later keys break ties."""
        among = self.undominated
        return int(among[np.lexsort([key[among] for key in reversed(keys)])[0]])

    @property
    def minimin(self) -> int:
        return self.first_by(self.low, self.high)


@dataclass(frozen=True, eq=False)
class Milestone:
    """What is kept of each past step."""

    eliminations: Eliminations
    undominated: int
    regret: int
    """The lowest of any model."""
    spent: float

    @classmethod
    def of(cls, standing: Standing, spent: float) -> "Milestone":
        return cls(
            standing.eliminations, len(standing.undominated), int(standing.regret.min()), spent
        )
