"""The credal set of an ensemble: every mixture of its members' distributions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from race_tui.skeptic.sets.corners import GainCorners, product_distributions
from race_tui.skeptic.sets.dependent import DependentLabels
from race_tui.skeptic.sets.probabilities import Number, Values, WrittenProbabilities
from race_tui.support.arrays import Bools, Floats, Ints


class _MemberCorners(GainCorners):
    """`numbers` is members by labels. An expectation over mixtures is lowest at some member."""

    @cached_property
    def gains(self) -> Values:
        return np.asarray(2 * self.numbers - self.one)

    @cached_property
    def joints(self) -> Values:
        return product_distributions(self.numbers, self.one)

    def lower_gains(self, rows: Ints) -> Values:
        return np.asarray((rows.astype(self.numbers.dtype) @ self.gains.T).min(axis=1))

    def lower_gain_table(self, signs: Sequence[Sequence[int]]) -> Floats:
        # Tables for the two halves of the labels are small enough to make for all members at once.
        varied = [at for at, choices in enumerate(signs) if len(choices) > 1]
        fixed = self.gains @ [choices[0] if len(choices) == 1 else 0 for choices in signs]
        halves = [fixed[:, None], self.zeros(len(fixed), 1)]
        for turn, label in enumerate(varied):
            half = 2 * turn // len(varied)
            steps = self.gains[:, label, None, None] * signs[label]
            halves[half] = (halves[half][:, :, None] + steps).reshape(len(fixed), -1)
        lowest = np.full((halves[0].shape[1], halves[1].shape[1]), np.inf)
        for starts, endings in zip(*halves, strict=True):
            np.minimum(lowest, starts[:, None] + endings, out=lowest)
        return lowest.ravel()

    def lower_label_gains(self) -> Values:
        return np.column_stack([self.gains.min(axis=0), -self.gains.max(axis=0)])

    def best_marginals(self, weights: Values) -> Values:
        return np.asarray(self.gains[(self.gains @ weights).argmax()])

    def best_joint(self, values: Values) -> Values:
        return np.asarray(self.joints[(self.joints @ values).argmax()])


class MemberHull(DependentLabels):
    """The hull of some distributions. `members[k][i]` is member k's chance that label i is 1.

    Each member is the joint distribution in which the labels are independent with those chances.
    The hull ties the labels together, so it supports more than their separate intervals would.
    """

    _IS_OF_PRODUCTS = True
    _ALTERNATIVE = (
        "Each label's own prediction has no limit. Nor has the maximal set of independent labels: "
        'give "marginals" in place of "members", or predict with the naive model'
    )

    def __init__(
        self,
        members: Sequence[Sequence[Number]] | Floats | WrittenProbabilities,
        labels: Sequence[str] | None = None,
    ) -> None:
        if not isinstance(members, WrittenProbabilities):
            members = WrittenProbabilities.members(members)
        self._name_labels(members.floats.shape[1], labels)
        self._corners = _MemberCorners(members)

    @cached_property
    def marginals(self) -> Floats:
        return np.column_stack(
            [self._corners.numbers.min(axis=0), self._corners.numbers.max(axis=0)]
        )

    @cached_property
    def order(self) -> Bools:
        above = np.ones((len(self.labels),) * 2, dtype=bool)
        for member in self._corners.written.comparable():
            above &= member[:, None] > member
        return above

    def widened(self, amount: Number) -> Self:
        """Add two members per label: its lowest and highest, each with that label moved out."""
        members, labels = self._corners.written.fractions, np.arange(len(self.labels))
        ends = np.column_stack([members.argmin(axis=0), members.argmax(axis=0)])
        wider = WrittenProbabilities(members[ends, labels[:, None]]).widened(amount)
        added = members[ends.ravel()]
        added[np.arange(len(added)), labels.repeat(2)] = wider.fractions.ravel()
        return type(self)(WrittenProbabilities(np.vstack([members, added])), self.labels)
