"""A race at one moment, frozen."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.moves import Move, Skip
from race_tui.race.ranking import Ranking
from race_tui.race.settings import Settings
from race_tui.race.standing import NEVER, Milestone, Standing
from race_tui.support.arrays import Ints
from race_tui.table.table import Table

Status = Literal["running", "proven", "budget", "stalled"]


@dataclass(frozen=True)
class ModelStanding:
    name: str
    risk: tuple[int, int]
    """The fewest and the most errors that it can make on the table."""
    regret: int
    """How many errors it can at worst be behind the best model."""
    eliminated_at: int | None
    dominated_by: str | None


@dataclass(frozen=True, eq=False)
class Snapshot:
    table: Table
    pool: Pool
    settings: Settings
    loss: Loss
    tolerance: int
    """`settings.within` in the loss's units."""
    status: Status
    standing: Standing
    ranking: Ranking
    """Every cell that is open and not skipped, also once the race has ended."""
    moves: tuple[Move, ...]
    """The answers and skips in force, oldest first."""
    skipped: tuple[Skip, ...]
    """Those whose cells are still open."""
    course: tuple[Milestone, ...]
    """From step 0 to this one."""
    open_cells: int
    is_exact: bool
    """Whether the bounds are the tightest there are. They are always safe."""

    @property
    def step(self) -> int:
        return len(self.course) - 1

    @property
    def spent(self) -> float:
        return self.course[-1].spent

    @property
    def leader(self) -> str:
        return self.pool.names[self.ranking.leader]

    @property
    def winner(self) -> str | None:
        return self.leader if self.status == "proven" else None

    @property
    def undominated(self) -> list[str]:
        return self._named(self.standing.undominated)

    @property
    def minimin(self) -> str:
        return self.pool.names[self.standing.minimin]

    @property
    def maximin(self) -> str:
        return self.pool.names[self.standing.maximin]

    @property
    def safest(self) -> ModelStanding:
        """The model with the best guarantee, which need not be the leader."""
        return self.runner(self.standing.safest)

    @property
    def tied(self) -> list[str]:
        """The models with exactly as many errors as the leader, whatever the open cells hold."""
        pairs, leader = self.standing.pairs, self.ranking.leader
        level = np.flatnonzero((pairs[leader] >= 0) & (pairs[:, leader] >= 0))
        return self._named(level[level != leader])

    @property
    def may_tie(self) -> list[str]:
        """The other undominated models."""
        decided = {self.leader, *self.tied}
        return [name for name in self.undominated if name not in decided]

    @property
    def runners(self) -> list[ModelStanding]:
        return [self.runner(model) for model in range(len(self.pool))]

    def runner(self, model: int) -> ModelStanding:
        standing, names = self.standing, self.pool.names
        step, by = int(standing.eliminations.step[model]), standing.eliminations.by[model]
        return ModelStanding(
            names[model],
            (int(standing.low[model]), int(standing.high[model])),
            int(standing.regret[model]),
            None if step == NEVER else step,
            None if step == NEVER else names[by],
        )

    def _named(self, models: Ints) -> list[str]:
        return [self.pool.names[model] for model in models]
