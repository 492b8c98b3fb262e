"""Binary linear models compared as the publication does it (Prop. 7), which is safe but loose."""

import numpy as np

from race_tui.models.cases import Cases
from race_tui.models.linear.bounds import LinearStudy
from race_tui.models.linear.conditions import Conditions
from race_tui.models.linear.feasibility import DOUBT
from race_tui.models.linear.pool import LinearPool
from race_tui.models.pool import Pool
from race_tui.support.arrays import Bools
from race_tui.support.errors import Fix, InputError


class PublishedStudy(LinearStudy):
    """Compares two models by the difference of their scores."""

    def can_be_ahead(self, asked: Bools) -> Bools:
        """Unless k's score for the label stays below l's throughout the box."""
        conditions, (case, k, model) = self.conditions, np.nonzero(self.distinct(asked))
        inputs, sign = self.cases.open_inputs[case].T, 2 * self.cases.labels[case] - 1
        weights = conditions.planes.weights[:, 1] - conditions.planes.weights[:, 0]
        slope = (weights[inputs, k] - weights[inputs, model]) * sign
        own, other = conditions.number(case, 0, k), conditions.number(case, 0, model)
        base, units = conditions.forms.base * conditions.units, conditions.units
        radius = conditions.radius * ~(conditions.below | conditions.above)
        highest = base[own] - base[other] + (np.abs(slope) * radius[:, case]).sum(axis=0)
        rises = highest >= -DOUBT * (units[own] + units[other])
        if (unbounded := conditions.unbounded(case)) is not None:
            rises |= unbounded.escapes(slope).any(axis=0)
        ahead = np.zeros_like(asked)
        ahead[case, k, model] = rises
        return ahead


class PublishedPool(LinearPool):
    """The same models, studied by the publication's rule."""

    def study_boxes(self, cases: Cases) -> PublishedStudy:
        return PublishedStudy(Conditions(self.planes, cases, self.layout))


def check_published(kind: type[Pool], classes: int) -> None:
    if not issubclass(kind, LinearPool) or classes != 2:
        raise InputError(
            "'published' compares the scores of linear models of two classes, and so cannot "
            "compare these models",
            field="dominance",
            fixes=[Fix("dominance", "exact", "to compare any models")],
        )


def as_published(pool: Pool) -> PublishedPool:
    check_published(type(pool), len(pool.layout.classes))
    assert isinstance(pool, LinearPool)
    return PublishedPool(pool.names, pool.layout, pool.planes)
