"""When linear models are right, on a batch of cases.

A model is right where the label's score beats each other class's: one condition per other
class. Floats decide what can hold, and fractions take over where rounding leaves doubt.
"""

from functools import cached_property

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.linear import feasibility
from race_tui.models.linear.feasibility import DOUBT, ExactForm, Forms, Unbounded
from race_tui.models.linear.hyperplanes import ABSENT, ROUNDING, Hyperplanes
from race_tui.support.arrays import Bools, Floats, Ints, run_starts
from race_tui.support.exact import as_written

PAIRS_AT_ONCE = 4096
_TOUCHING = 1e-7
"""Regions that are closer than this share of the cell are taken to touch."""


class Conditions:
    """One linear form per case, other class and model: the label's score minus the other's.

    A condition's number is its place in a flat array of that `shape`. Each form is divided by its
    own rounding error, which `units` keeps. `can_hold` and `can_fail` have that shape, and say
    exactly whether the condition holds, and fails, at some point of the case.
    """

    def __init__(self, planes: Hyperplanes, cases: Cases, layout: Layout) -> None:
        self.cases, self.planes, self._layout = cases, planes, layout
        self.per_model, self.models = len(planes.ranks) - 1, planes.ranks.shape[1]
        self.shape = (len(cases), self.per_model, self.models)
        others = np.arange(self.per_model)
        self.others = others + (others >= cases.labels[:, None])
        """Cases by other classes: which class each is."""
        self._lacks_label = (planes.ranks[cases.labels] == ABSENT)[:, None]
        self.is_fixed = self._lacks_label | (planes.ranks[self.others] == ABSENT)
        """Where the model lacks either class. Such a form is a constant far from zero."""
        self.below, self.above = (
            np.isinf(cases.open_low).T.copy(),
            np.isinf(cases.open_high).T.copy(),
        )
        """Cells by cases: whether the cell has no lower end, and no upper one."""
        self.is_bounded = not (self.below.any() or self.above.any())

        finite_high = np.where(np.isinf(cases.high), 0, cases.high)
        low = np.where(np.isinf(cases.low), finite_high, cases.low)
        high = np.where(np.isinf(cases.high), low, cases.high)
        self.middle = cases.open_part((low + high) / 2).T.copy()
        half_width = cases.open_part((high - low) / 2).T
        self.radius = np.where(self.below | self.above, 1 + np.abs(self.middle), half_width)
        """Cells by cases. The forms take x, and the cell's value is middle + radius · x."""
        self.forms, self.units = self._forms_and_units(low, high)
        self.can_hold, self.can_fail = self._is_possible(True), self._is_possible(False)

    def _forms_and_units(self, low: Floats, high: Floats) -> tuple[Forms, Floats]:
        planes, labels, others = self.planes, self.cases.labels, self.others
        each, inputs = np.arange(len(labels)), self.cases.open_inputs.T
        scores = planes.scores((low + high) / 2)
        rounding = planes.rounding(np.maximum(np.abs(low), np.abs(high)))
        base = scores[each, labels][:, None] - scores[each[:, None], others]
        unit = rounding[each, labels][:, None] + rounding[each[:, None], others]
        slope = (
            planes.weights[inputs, labels][:, :, None] - planes.weights[inputs[..., None], others]
        )
        slope *= self.radius[:, :, None, None]
        if not self.is_bounded:
            unit += ROUNDING * np.abs(slope).sum(axis=0)

        is_fixed, lacks_label = self.is_fixed, self._lacks_label
        scale = ~is_fixed / (unit + 1e-200)
        base = np.where(is_fixed, np.where(lacks_label, -1, 1) / ROUNDING, base * scale)
        slope *= scale
        return Forms(base.ravel(), slope.reshape(len(slope), -1)), unit.ravel()

    @cached_property
    def hardest(self) -> Ints:
        """Cases by ranks by models: the other classes, from the likeliest to beat the label."""
        if self.per_model == 1:
            return np.zeros(self.shape, dtype=int)
        swing = np.abs(self.forms.slope).sum(axis=0) + DOUBT
        # Rounded, so that the order does not hang on last bits, which vary with the batch.
        margin = (self.forms.base / swing).round(4).reshape(self.shape)
        return np.argsort(np.where(self.can_fail, margin, np.inf), axis=1, kind="stable")

    def number(self, case: Ints, other: Ints | int, model: Ints | int) -> Ints:
        return np.asarray((case * self.per_model + other) * self.models + model)

    def unbounded(self, case: Ints) -> Unbounded | None:
        if self.is_bounded:
            return None
        return Unbounded(self.below.take(case, axis=1), self.above.take(case, axis=1))

    @cached_property
    def unbounded_of_all(self) -> Unbounded | None:
        return self.unbounded(np.arange(len(self.cases)).repeat(self.per_model * self.models))

    def _signed(self, numbers: Ints, holds: bool) -> Forms:
        forms = self.forms.take(numbers)
        return forms if holds else -forms

    def positive_where(self, numbers: Ints, holds: bool) -> Forms:
        """Forms that are positive where the conditions hold, or fail.

        If that is so throughout the box, the form is a large constant, which leaves no doubt.
        """
        forms = self._signed(numbers, holds)
        always = ~(self.can_fail if holds else self.can_hold).ravel()[numbers]
        return Forms(np.where(always, 1 / ROUNDING, forms.base), forms.slope * ~always)

    def _is_possible(self, holds: bool) -> Bools:
        forms = self.forms if holds else -self.forms
        height = feasibility.highest(forms, self.unbounded_of_all) - self._overcount(forms)
        possible = height > 0
        for number in np.flatnonzero(np.abs(height) <= DOUBT).tolist():
            form = self._exact(number, holds)
            possible[number] = self._both_exactly(number, form, form)
        return possible.reshape(self.shape)

    def _overcount(self, forms: Forms) -> Floats | float:
        """By how much each form's maximum on the box exceeds that on one-hot categories.

        The box lets a relaxed category take all its helpful options at once, and not just one.
        """
        inputs = self.cases.open_inputs
        is_category = ~self._layout.is_number[inputs]
        if not is_category.any():
            return 0.0
        case, cell = np.nonzero(is_category)
        slope = forms.slope.reshape(inputs.shape[1], len(inputs), -1)[cell, case]
        features = self._layout.feature_of[inputs[case, cell]]
        starts = run_starts(case * len(self._layout.features) + features)
        excess = np.add.reduceat(np.maximum(slope, 0), starts) - np.maximum.reduceat(slope, starts)
        total, firsts = np.zeros((len(inputs), slope.shape[1])), run_starts(case[starts])
        total[case[starts[firsts]]] = 2 * np.add.reduceat(excess, firsts)
        return total.ravel()

    def both(self, first: Ints, second: Ints, *, second_holds: bool) -> Bools:
        """Whether each first condition can hold while the second holds, or fails."""
        both = np.empty(len(first), dtype=bool)
        for start in range(0, len(first), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            both[part], doubtful = feasibility.both_positive(
                self._signed(first[part], True),
                self._signed(second[part], second_holds),
                self.unbounded(first[part] // (self.per_model * self.models)),
            )
            for pair in (start + np.flatnonzero(doubtful)).tolist():
                f, g = self._exact(first[pair], True), self._exact(second[pair], second_holds)
                both[pair] = self._both_exactly(first[pair], f, g)
        return both

    def _exact(self, number: int, holds: bool) -> ExactForm:
        case, other, model = (int(at) for at in np.unravel_index(number, self.shape))
        planes, label, rival = self.planes, self.cases.labels[case], self.others[case, other]
        point = np.where(self.cases.low[case] < self.cases.high[case], 0, self.cases.low[case])
        weights = planes.weights[self.cases.open_inputs[case], :, model]
        form = ExactForm(
            planes.exact_score(model, label, point) - planes.exact_score(model, rival, point),
            [as_written(of[label]) - as_written(of[rival]) for of in weights],
            strict=bool(planes.ranks[rival, model] < planes.ranks[label, model]),
        )
        return form if holds else -form

    def _both_exactly(self, number: int, f: ExactForm, g: ExactForm) -> bool:
        case = number // (self.per_model * self.models)
        ends = self.cases.open_low[case].tolist(), self.cases.open_high[case].tolist()
        return feasibility.both_hold_exactly(f, g, *ends)

    def in_table_units(self, end: Floats, case: Ints, outward: int) -> Floats:
        """The lower (`outward` is -1) or upper (1) ends of regions, from x to the cells' values.

        Ends move outwards a little, so that regions which touch leave no gap. An end just short
        of the cell's own moves inwards instead, so that the cell still counts as having an effect.
        """
        first: Floats | float = -1.0
        last: Floats | float = 1.0
        if not self.is_bounded:
            behind, ahead = (self.below, self.above)[::outward]
            first = np.where(behind, -np.inf, np.where(ahead, 0, -1)).take(case, axis=1)
            last = np.where(ahead, np.inf, np.where(behind, 0, 1)).take(case, axis=1)
        outer = end * outward
        pushed = outer + _TOUCHING
        outer = np.where(outer >= last, np.inf, np.where(pushed >= last, outer - _TOUCHING, pushed))
        outer[pushed <= first + 2 * _TOUCHING] = -np.inf
        reach = (self.radius * outward).take(case, axis=1)
        return np.asarray(self.middle.take(case, axis=1) + reach * outer)
