"""Everything that is guessed about a race: the estimate, the forecast and the likely answers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.estimate.completions import Completions
from race_tui.race.estimate.label_rows import LabelRows
from race_tui.race.knowledge import Knowledge, value_columns
from race_tui.support.arrays import Floats, Ints, unpack
from race_tui.table.cells import Cell, Interval, Options
from race_tui.table.table import NumberColumn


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
    leader: int
    """The undominated model that is expected to be best."""


class LikelyAnswer(NamedTuple):
    cell: Cell
    """A class, a category, or a part of a number's range."""
    chance: float
    typical: Cell
    """One precise value inside `cell`."""


class Guesses:
    """Results depend on the starting table, the present one and the seed, and on nothing else."""

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        self._knowledge = knowledge
        self.completions = Completions(knowledge, seed)
        self._rows = np.flatnonzero(
            ~self.completions.has_open_features & knowledge.start.label.open
        )
        self.labels = LabelRows(knowledge, self._rows, self.completions.clues)
        self._noise = np.random.default_rng([seed, 4]).standard_normal((len(knowledge.pool), 64))
        self._range = Boxes.of(knowledge.start).observed_range()

    def _label_losses(self, rows: Ints) -> tuple[Floats, Floats]:
        knowledge, loss = self._knowledge, self._knowledge.loss
        units = np.column_stack([loss.units, loss.worst])
        predictions = knowledge.pool.predict(knowledge.boxes.low[rows], rows)
        chances = self.labels.chances()[:, np.searchsorted(self._rows, rows)]
        return chances, units[:, predictions].astype(float)

    def estimate(self) -> Estimate:
        """Each model's likely loss, and its chance of being best."""
        standing = self._knowledge.standing
        self.completions.update()
        samples = self.completions.totals.astype(float)
        if len(self._rows):
            chances, losses = self._label_losses(self._rows)
            means = np.einsum("cr,crk->rk", chances, losses)
            spread = ((losses - means) * np.sqrt(chances)[..., None]).reshape(-1, len(samples))
            root = np.linalg.cholesky(4 * spread.T @ spread + 1e-6 * np.eye(len(samples)))
            samples += means.sum(axis=0)[:, None] + root @ self._noise
        samples = samples.clip(standing.low[:, None], standing.high[:, None])
        loss, whole = samples.mean(axis=1), samples.round()
        low, high = np.quantile(whole, [0.05, 0.95], axis=1)
        is_best = (whole <= whole[standing.undominated].min(axis=0)).mean(axis=1)
        return Estimate(
            loss,
            np.minimum(low, loss),
            np.maximum(high, loss),
            is_best * standing.is_undominated,
            standing.first_by(loss.round(3)),
        )

    def differences(self, leader: int, rows: Ints) -> tuple[Floats, Floats]:
        """The mean and the mean square of loss(k) - loss(leader), as rows by models k."""
        self.completions.update()
        errs = unpack(self.completions.errs[rows][..., None]).astype(np.float32)
        apart = errs - errs[:, [leader]]
        mean, square = apart.mean(axis=2), (apart**2).mean(axis=2)
        if (by_label := np.isin(rows, self._rows)).any():
            chances, losses = self._label_losses(rows[by_label])
            apart = losses - losses[..., [leader]]
            mean[by_label] = np.einsum("cr,crk->rk", chances, apart)
            square[by_label] = np.einsum("cr,crk->rk", chances, apart**2)
        return mean, square

    def answers_to_proof(self, leader: int, tolerance: int) -> int:
        """A forecast of the answers that it takes to prove the leader within the tolerance."""
        knowledge = self._knowledge
        deficit = int(knowledge.standing.regret[leader]) - tolerance
        return int(np.clip(deficit, 0, np.count_nonzero(knowledge.is_open)))

    def outcomes(self, row: int, position: int) -> list[LikelyAnswer]:
        """The answers that an open cell may get. Their chances sum to 1."""
        knowledge = self._knowledge
        column = value_columns(knowledge.table)[position]
        if isinstance(column, NumberColumn):
            box = knowledge.boxes.take(np.array([row])).within(*self._range)
            value = float(box.middles()[0, box.layout.slices[position].start])
            return [LikelyAnswer(column.cell(row), 1.0, Interval(value, value))]
        chances = column.possible[row] / column.possible[row].sum()
        if position == len(knowledge.table.features) and row in self._rows:
            chances = self._label_losses(np.array([row]))[0][:, 0]
        cells = [Options(frozenset([name])) for name in column.categories]
        likeliest = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]
        return [LikelyAnswer(cells[at], float(chances[at]), cells[at]) for at in likeliest]
