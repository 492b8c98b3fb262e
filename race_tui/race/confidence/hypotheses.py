"""The ways in which a leader could be a wrong winner, each as a bound on a sum over rows."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from race_tui.race.confidence.plan import Contest
from race_tui.race.estimate.guesses import Guesses
from race_tui.race.goal import Goal
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.row_terms import RowTerms
from race_tui.support.arrays import Bools, Floats, Ints


class Hypotheses(ABC):
    """Numbered rival by rival. The numbers are saved with the draws, so they must not change."""

    per_rival: ClassVar[int] = 1
    rows_per_plan: ClassVar[int] = 1
    """How many rows are drawn at once, where a plan is too slow to make at every step."""
    search_factor: ClassVar[int] = 0
    """If searched rows also shorten the bets, the search may last this times `LONGEST_SEARCH`."""
    gives_way_to_proof: ClassVar[bool] = True
    """Whether the draws stop for a proof that is forecast to be quicker."""
    swing: float
    """The most by which one mistaken cell can shift a sum."""
    worth_of_gap: tuple[float, float]
    """The least and the most by which a sum's bound falls if the gap widens by 1."""

    def __init__(self, knowledge: Knowledge, incumbent: int | None) -> None:
        self._knowledge = knowledge
        self.rival = np.arange(len(knowledge.pool)).repeat(self.per_rival)
        self.of_incumbent: Bools = self.rival == incumbent

    def __len__(self) -> int:
        return len(self.rival)

    def possible(self, goal: Goal, leader: int) -> Bools:
        """Those that the known cells do not rule out."""
        return np.asarray(goal.threats(self._knowledge.standing, leader)[self.rival])

    @abstractmethod
    def rises(self, leader: int, rows: Ints, on: Ints, terms: Floats) -> tuple[Floats, Bools]:
        """Per bet, the least rise that its row can now have, and whether it could be more."""

    @abstractmethod
    def contest(
        self, goal: Goal, leader: int, needed: Floats, guesses: Guesses, prices: Floats
    ) -> Contest | None:
        """Against those that need evidence, on rows with a price. None if no such row can tell."""


class LossGaps(Hypotheses):
    """One per rival: loss(rival) - loss(leader) sums to at most minus the gap.

    A bet's term is the least that this difference could be on its row.
    """

    worth_of_gap = (1.0, 1.0)

    def __init__(self, knowledge: Knowledge, incumbent: int | None) -> None:
        super().__init__(knowledge, incumbent)
        self._terms, self._unit = RowTerms(knowledge), float(knowledge.loss.unit)
        self.swing = 2 * self._unit * float(knowledge.loss.worst.max())

    def rises(self, leader: int, rows: Ints, on: Ints, terms: Floats) -> tuple[Floats, Bools]:
        lowest, highest = (ends[rows, on] for ends in self._terms.of(leader))
        return np.maximum(lowest * self._unit - terms, 0), lowest < highest

    def contest(
        self, goal: Goal, leader: int, needed: Floats, guesses: Guesses, prices: Floats
    ) -> Contest | None:
        rivals, unit = np.flatnonzero(needed), np.float32(self._unit)
        lowest, highest = (terms.take(rivals, axis=1) for terms in self._terms.of(leader))
        rows = np.flatnonzero((lowest < highest).any(axis=1) & (prices > 0))
        if not len(rows):
            return None
        floors, widths = lowest[rows], (highest - lowest)[rows].astype(np.float32)
        mean, square = (part.take(rivals, axis=1) for part in guesses.differences(leader, rows))
        rises = np.clip(mean - floors.astype(np.float32), 0.01 * widths, widths)
        gaps = goal.gaps(len(self))[rivals]
        return Contest(
            leader,
            rivals,
            rows,
            sizes=np.ones(len(rows), dtype=int),
            terms=floors * self._unit,
            rises=rises * unit,
            variances=np.maximum(square - mean**2, 0) * (widths > 0) * unit**2,
            allowance=-(gaps + lowest.sum(axis=0, dtype=float)) * self._unit,
            needed=needed[rivals],
            uncertainty=guesses.outlook().apart(leader)[1][rivals] * self._unit,
            prices=prices[rows],
        )
