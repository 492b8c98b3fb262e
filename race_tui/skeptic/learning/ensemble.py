"""Credal sets from an ensemble: one model fitted many times, under random weights on the rows.

The members differ where the data says little. A row's credal set is the hull of what they say.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

import numpy as np

from race_tui.skeptic.learning.encoding import Encoder
from race_tui.skeptic.learning.forecast import (
    Forecast,
    LabelPredictions,
    check_caution,
    probability,
    sides,
)
from race_tui.skeptic.sets.hull import MemberHull
from race_tui.skeptic.sets.probabilities import WrittenProbabilities
from race_tui.support.arrays import Floats, Ints
from race_tui.support.progress import Progress, unwatched
from race_tui.table.table import ValueColumn

MEMBERS = 32

_ROWS_PER_BLOCK = 128
_MOST_CELLS_CACHED = 2**18
_AGREEMENT = 1e-9


class Members(Protocol):
    """The fitted members of an ensemble."""

    def log_odds(self, X: Floats) -> Floats:
        """Members by rows by labels."""


Fitted_co = TypeVar("Fitted_co", bound=Members, covariant=True)


def row_weights(members: int, rows: int, rng: np.random.Generator) -> Floats:
    """The Bayesian bootstrap: for each member, Dirichlet weights with a mean of 1."""
    return rng.dirichlet(np.ones(rows), size=members) * rows


class LabelEnsemble(Generic[Fitted_co]):
    """Members fitted to a table by `fit(X, rng)`. `labels` has NaN where one is missing."""

    def __init__(
        self,
        features: Sequence[ValueColumn],
        labels: Floats,
        fit: Callable[[Floats, np.random.Generator], Fitted_co],
        rng: np.random.Generator,
    ) -> None:
        self.encoder = Encoder(features, rng)
        self.members = fit(self.encoder.typical(features), rng)
        self.known: Ints = (~np.isnan(labels)).sum(axis=0)
        """For each label, the training rows that have it."""

    def chances(self, log_odds: Floats, caution: float) -> Floats:
        """Each member's probabilities, from `Members.log_odds`. A higher caution spreads them.

        It multiplies a member's distance from the members' mean, and adds that many imaginary
        rows on the member's side, which matter for a label that few rows have.
        """
        centre = log_odds.mean(axis=0, dtype=float)
        distances = log_odds - centre
        # Where the members agree, each label splits them in half, and in its own way.
        halves = np.tile(np.arange(len(log_odds))[:, None] % 2 == 1, len(self.known))
        halves = np.random.default_rng(0).permuted(halves, axis=0)[:, None]
        is_above = np.where(abs(distances) > _AGREEMENT, distances > 0, halves)
        imagined = np.where(self.known > 0, caution / np.maximum(self.known + caution, 1), 1)
        chances = (1 - imagined) * probability(centre + caution * distances) + imagined * is_above
        return np.asarray(chances)


class EnsembleView:
    """An ensemble's log odds for new rows, worked out a block at a time and shared by cautions."""

    def __init__(
        self, ensemble: LabelEnsemble[Members], features: Sequence[ValueColumn], rows: int
    ) -> None:
        self.ensemble, self.rows = ensemble, rows

        @lru_cache(maxsize=1 + _MOST_CELLS_CACHED // (_ROWS_PER_BLOCK * len(ensemble.known)))
        def block(first: int) -> tuple[Floats, Ints]:
            taken = np.arange(first, min(first + _ROWS_PER_BLOCK, rows))
            X, starts = ensemble.encoder.completions([column.take(taken) for column in features])
            return ensemble.members.log_odds(X), starts

        self._block = block

    def log_odds(self, first: int, stop: int) -> tuple[Floats, Ints]:
        """Members by completions by labels, and the completion at which each row starts.

        It covers the rows from `first` to `stop`, or to the end of their block if that is sooner.
        """
        block = first - first % _ROWS_PER_BLOCK
        log_odds, starts = self._block(block)
        starts = starts[first - block : stop - block + 1]
        return log_odds[:, starts[0] : starts[-1]], starts[:-1] - starts[0]


class EnsembleForecast(Forecast):
    """What an ensemble says about new rows, at one caution.

    A row with imprecise cells has a member for each fit and each way to fill those cells in.
    """

    def __init__(
        self, view: EnsembleView, caution: float, labels: Sequence[str] | None = None
    ) -> None:
        check_caution(caution)
        self._view, self._caution, self._labels = view, caution, labels

    def credal_set(self, row: int, settled: Floats | None = None) -> MemberHull:
        chances, _ = self._chances(row, row + 1)
        if settled is not None:
            chances = np.where(np.isnan(settled), chances, settled)
        return MemberHull(WrittenProbabilities(chances.reshape(-1, chances.shape[2])), self._labels)

    def predictions(
        self,
        settled: Floats | None = None,
        rows: slice = slice(None),
        progress: Progress = unwatched,
    ) -> LabelPredictions:
        first, stop, _ = rows.indices(self._view.rows)
        intervals = np.empty((stop - first, len(self._view.ensemble.known), 2))
        done = 0
        while done < len(intervals):
            progress("predicting", done, len(intervals))
            chances, starts = self._chances(first + done, stop)
            part = intervals[done : done + len(starts)]
            part[..., 0] = np.minimum.reduceat(chances.min(axis=0), starts)
            part[..., 1] = np.maximum.reduceat(chances.max(axis=0), starts)
            done += len(starts)
        if settled is not None:
            intervals = np.where(np.isnan(settled)[..., None], intervals, settled[..., None])
        return LabelPredictions(sides(intervals), intervals)

    def _chances(self, first: int, stop: int) -> tuple[Floats, Ints]:
        log_odds, starts = self._view.log_odds(first, stop)
        return self._view.ensemble.chances(log_odds, self._caution), starts
