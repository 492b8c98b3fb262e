"""The leader against its rivals, on a group of rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.cases import RowGroup
from race_tui.models.loss import Loss
from race_tui.models.study import Study
from race_tui.race.proof.case_losses import CaseLosses, losses_of
from race_tui.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Duel:
    """A lineup of models, the leader first, on a group of rows.

    Arrays "of cases" have one line per case, row after row. The methods regroup them by row.
    """

    group: RowGroup
    study: Study
    loss: Loss

    @cached_property
    def losses(self) -> CaseLosses:
        return losses_of(self.study, self.loss)

    @property
    def case_terms(self) -> Ints:
        """Cases by k: the lowest loss(k) - loss(leader)."""
        return self.losses.terms_against_first

    @cached_property
    def case_ceilings(self) -> Ints:
        """Cases by k: what loss(k) - loss(leader) cannot exceed. It need not be reached."""
        ceilings = self.losses.high - self.losses.low[:, :1]
        ceilings[:, 0] = 0
        return ceilings

    @cached_property
    def row_terms(self) -> Ints:
        """Rows by k: the lowest loss(k) - loss(leader)."""
        return np.asarray(self.by_row(self.case_terms).min(axis=1))

    def by_row(self, of_cases: NDArray[Any]) -> NDArray[Any]:
        """Shaped (rows, cases per row, ...)."""
        return of_cases.reshape(len(self.group.rows), self.group.cases_per_row, *of_cases.shape[1:])

    def in_some_case(self, flags: Bools) -> Bools:
        return np.asarray(self.by_row(flags).any(axis=1))

    def by_option(self, of_cases: NDArray[Any], axis: int) -> NDArray[Any]:
        """Shaped (rows, options, cases with that option, ...), for one open category or label."""
        rows, shape, rest = len(self.group.rows), self.group.shape, of_cases.shape[1:]
        spread = of_cases.reshape(rows, *shape, *rest).swapaxes(1, axis + 1)
        return spread.reshape(rows, shape[axis], self.group.cases_per_row // shape[axis], *rest)

    def for_cases(self, of_rows: NDArray[Any]) -> NDArray[Any]:
        """Each row's line, repeated for each of its cases."""
        return of_rows.repeat(self.group.cases_per_row, axis=0)

    @property
    def choice_axes(self) -> list[int]:
        """The axes of `group.shape` that stand for an open category or label."""
        return [axis for axis, options in enumerate(self.group.shape) if options > 1]
