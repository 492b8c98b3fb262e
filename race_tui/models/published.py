"""Binary linear models compared as the publication does it (Prop. 7), which is safe but loose."""

import numpy as np

from race_tui.arrays import Bools, Ints
from race_tui.models.cases import Cases
from race_tui.models.knapsack import DOUBT
from race_tui.models.linear import LinearPool
from race_tui.models.linear_study import LinearStudy


class PublishedStudy(LinearStudy):
    def can_be_ahead(self, asked: Bools) -> Bools:
        """Unless k's score for the label stays below l's throughout the box."""
        planes = self._planes
        case, k, model = np.nonzero(
            asked & (planes.twins[:, None] != planes.twins[: asked.shape[2]])
        )
        inputs, labels = self.cases.open_inputs[case].T, self.cases.labels[case]
        of_second_class = planes.weights[:, 1] - planes.weights[:, 0]
        slope = (of_second_class[inputs, k] - of_second_class[inputs, model]) * (2 * labels - 1)
        own, other = self._number(case, 0, k), self._number(case, 0, model)
        base, unit = self._conditions.base, self._unit.ravel()
        gap = base[own] * unit[own] - base[other] * unit[other]
        swing = np.abs(slope) * (self._radius * ~(self._below | self._above))[:, case]
        rises = gap + swing.sum(axis=0) >= -DOUBT * (unit[own] + unit[other])
        if (unbounded := self._unbounded(own)) is not None:
            rises |= unbounded.escapes(slope).any(axis=0)
        ahead = np.zeros_like(asked)
        ahead[case, k, model] = rises
        return ahead


class PublishedPool(LinearPool):
    def study_boxes(self, cases: Cases) -> PublishedStudy:
        return PublishedStudy(self.planes, cases)

    def take(self, models: Ints) -> "PublishedPool":
        taken = super().take(models)
        return PublishedPool(taken.names, taken.layout, taken.planes)
