"""The leader against its rivals, on a group of rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.cases import RowGroup
from race_tui.models.study import Study
from race_tui.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Duel:
    """In the study, the leader is the first model."""

    group: RowGroup
    study: Study

    @cached_property
    def case_terms(self) -> Ints:
        """The lowest loss(k) - loss(leader): cases by k."""
        return self.study.terms(against=1)[:, :, 0]

    @cached_property
    def row_terms(self) -> Ints:
        return np.asarray(self.by_row(self.case_terms).min(axis=1))

    def by_row(self, of_cases: NDArray[Any]) -> NDArray[Any]:
        """Rows by their cases by the rest."""
        return of_cases.reshape(len(self.group.rows), self.group.cases_per_row, *of_cases.shape[1:])

    def in_some_case(self, flags: Bools) -> Bools:
        return np.asarray(self.by_row(flags).any(axis=1))

    def in_every_case(self, flags: Bools) -> Bools:
        return ~self.in_some_case(~flags)

    def by_option(self, of_cases: NDArray[Any], axis: int) -> NDArray[Any]:
        """Rows by the options of one open category or label by the cases with it by the rest."""
        rows, shape, rest = len(self.group.rows), self.group.shape, of_cases.shape[1:]
        spread = of_cases.reshape(rows, *shape, *rest).swapaxes(1, axis + 1)
        return spread.reshape(rows, shape[axis], self.group.cases_per_row // shape[axis], *rest)

    def for_cases(self, of_rows: NDArray[Any]) -> NDArray[Any]:
        return of_rows.repeat(self.group.cases_per_row, axis=0)

    @property
    def choice_axes(self) -> list[int]:
        return [axis for axis, options in enumerate(self.group.shape) if options > 1]
