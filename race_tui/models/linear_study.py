"""Linear models on boxes.

A model is right where the label's score beats each other class's: one condition per other
class. With two classes that is one condition, and everything here is exact. With more,
conditions are tested two at a time, which is safe.
"""

from functools import cached_property

import numpy as np

from race_tui.arrays import Bools, Floats, Ints
from race_tui.models import knapsack
from race_tui.models.cases import Cases
from race_tui.models.hyperplanes import ABSENT, ROUNDING, Hyperplanes
from race_tui.models.knapsack import DOUBT, ExactForm, Forms, Unbounded, as_written
from race_tui.models.study import Distance, Outcome, Regions, Study

_PAIRS_AT_ONCE = 8192
_TOUCHING = 1e-7
"""Regions this close, as a share of the cell, meet: the point between them does not count."""


class LinearStudy(Study):
    """Conditions are numbered in the order of the array cases by other classes by models."""

    def __init__(self, planes: Hyperplanes, cases: Cases) -> None:
        self.cases, self._planes = cases, planes
        others = np.arange(len(planes.ranks) - 1)
        self._others = others + (others >= cases.labels[:, None])
        self._shape = (*self._others.shape, planes.ranks.shape[1])
        self._below, self._above = np.isinf(cases.open_low.T), np.isinf(cases.open_high.T)
        self._is_bounded = not (self._below.any() or self._above.any())
        self._conditions = self._make_conditions()
        self._can_hold, self._can_fail = (self._is_possible(holds) for holds in (True, False))
        must_err = ~np.asarray(self._can_hold.all(axis=1))
        self._add_contradictions(must_err)
        super().__init__(cases, must_err, np.asarray(self._can_fail.any(axis=1)))

    def _make_conditions(self) -> Forms:
        cases, planes, others = self.cases, self._planes, self._others
        each = np.arange(len(cases))
        low = np.where(
            np.isinf(cases.low), np.where(np.isinf(cases.high), 0, cases.high), cases.low
        )
        high = np.where(np.isinf(cases.high), low, cases.high)
        middle, radius = (low + high) / 2, cases.open_part((high - low) / 2).T
        self._middle = cases.open_part(middle).T
        self._radius = np.where(self._below | self._above, 1 + np.abs(self._middle), radius)

        scores = planes.scores(middle)
        rounding = planes.rounding(np.maximum(np.abs(low), np.abs(high)))
        base = scores[each, cases.labels][:, None] - scores[each[:, None], others]
        unit = rounding[each, cases.labels][:, None] + rounding[each[:, None], others]
        inputs = cases.open_inputs.T
        slope = (
            planes.weights[inputs, cases.labels][:, :, None]
            - planes.weights[inputs[..., None], others]
        )
        slope *= self._radius[:, :, None, None]
        if not self._is_bounded:
            unit += ROUNDING * np.abs(slope).sum(axis=0)

        label_absent = (planes.ranks[cases.labels] == ABSENT)[:, None]
        is_fixed = label_absent | (planes.ranks[others] == ABSENT)
        scale = ~is_fixed / (unit + 1e-200)
        base = np.where(is_fixed, np.where(label_absent, -1, 1) / ROUNDING, base * scale)
        slope *= scale
        self._unit = unit
        return Forms(base.ravel(), slope.reshape(len(slope), -1))

    def _number(self, case: Ints, other: Ints | int, model: Ints | int) -> Ints:
        return np.asarray((case * self._shape[1] + other) * self._shape[2] + model)

    def _case_of(self, conditions: Ints) -> Ints:
        return np.asarray(conditions // (self._shape[1] * self._shape[2]))

    def _unbounded(self, conditions: Ints) -> Unbounded | None:
        if self._is_bounded:
            return None
        case = self._case_of(conditions)
        return Unbounded(self._below[:, case], self._above[:, case])

    def _forms(self, conditions: Ints, holds: bool) -> Forms:
        forms = self._conditions.take(conditions)
        return forms if holds else -forms

    def _exact(self, condition: int, holds: bool) -> ExactForm:
        case, other, model = (int(at) for at in np.unravel_index(condition, self._shape))
        planes, label, rival = self._planes, self.cases.labels[case], self._others[case, other]
        point = np.where(self.cases.low[case] < self.cases.high[case], 0, self.cases.low[case])
        weights = planes.weights[self.cases.open_inputs[case], :, model]
        form = ExactForm(
            planes.exact_score(model, label, point) - planes.exact_score(model, rival, point),
            [as_written(of[label]) - as_written(of[rival]) for of in weights],
            strict=bool(planes.ranks[rival, model] < planes.ranks[label, model]),
        )
        return form if holds else -form

    def _both_exactly(self, condition: int, f: ExactForm, g: ExactForm) -> bool:
        case = condition // (self._shape[1] * self._shape[2])
        ends = self.cases.open_low[case].tolist(), self.cases.open_high[case].tolist()
        return knapsack.both_hold_exactly(f, g, *ends)

    def _is_possible(self, holds: bool) -> Bools:
        forms = self._conditions if holds else -self._conditions
        height = knapsack.highest(forms, self._unbounded(np.arange(len(forms.base))))
        possible = height > 0
        for condition in np.flatnonzero(np.abs(height) <= DOUBT).tolist():
            form = self._exact(condition, holds)
            possible[condition] = self._both_exactly(condition, form, form)
        return possible.reshape(self._shape)

    def _both(self, first: Ints, second: Ints, second_holds: bool) -> Bools:
        """Whether each first condition can hold while the second holds, or fails."""
        both = np.empty(len(first), dtype=bool)
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            both[part], doubtful = knapsack.both_positive(
                self._forms(first[part], True),
                self._forms(second[part], second_holds),
                self._unbounded(first[part]),
            )
            for pair in (start + np.flatnonzero(doubtful)).tolist():
                f, g = self._exact(first[pair], True), self._exact(second[pair], second_holds)
                both[pair] = self._both_exactly(first[pair], f, g)
        return both

    def _add_contradictions(self, must_err: Bools) -> None:
        """A model also errs for sure if two of its own conditions never hold together."""
        if self._shape[1] == 1:
            return
        undecided = self._can_fail & ~must_err[:, None]
        ordered = np.tri(self._shape[1], k=-1, dtype=bool)[:, :, None]
        case, one, other, model = np.nonzero(undecided[:, :, None] & undecided[:, None] & ordered)
        apart = ~self._both(self._number(case, one, model), self._number(case, other, model), True)
        must_err[case[apart], model[apart]] = True

    def can_be_ahead(self, asked: Bools) -> Bools:
        ahead = self._seen_ahead(asked.shape[2])
        twins = self._planes.twins
        left = asked & ~ahead & (twins[:, None] != twins[: asked.shape[2]])
        # Each way for l to be wrong is tried against each condition of k.
        for way in range(self._shape[1]):
            tried = np.flatnonzero(left & self._can_fail[:, None, way, : asked.shape[2]])
            case, k, model = np.unravel_index(tried, asked.shape)
            passing = np.arange(len(tried))
            for step in range(self._shape[1]):
                # The condition on the same class is the likeliest to fail, so it goes first.
                other = np.full(len(passing), (way + step) % self._shape[1])
                own = self._number(case[passing], other, k[passing])
                tested = self._can_fail.ravel()[own]
                failing = self._number(case, np.full(len(case), way), model)[passing[tested]]
                passes = ~tested
                passes[tested] = self._both(own[tested], failing, False)
                passing = passing[passes]
            ahead.ravel()[tried[passing]] = True
            left.ravel()[tried[passing]] = False
        return ahead

    def _seen_ahead(self, against: int) -> Bools:
        """Pairs that sampled points settle. Each model gives points just inside its boundary."""
        count, _, models = self._shape
        if against == 1 or not self._is_bounded:
            return np.zeros((count, models, against), dtype=bool)
        base = self._conditions.base.reshape(count, -1, 1)
        slope = self._conditions.slope.reshape(len(self._middle), count, -1).transpose(1, 2, 0)
        margins = (base + slope @ self._boundary_points(base, slope)).reshape(*self._shape, -1)
        lowest = margins.min(axis=1)
        right, wrong = (lowest > DOUBT).astype(np.float32), (lowest < -DOUBT).astype(np.float32)
        return np.asarray(right @ wrong[:, :against].transpose(0, 2, 1) > 0)

    def _boundary_points(self, base: Floats, slope: Floats) -> Floats:
        """Cases by cells by points: from a corner, straight towards where a condition turns."""
        rng = np.random.default_rng(0)
        samples = 256
        # Undecided conditions come first, and are the only ones drawn.
        undecided = (self._can_hold & self._can_fail).reshape(len(base), -1)
        drawn = (rng.random(samples) * undecided.sum(axis=1, keepdims=True)).astype(int)
        each = np.arange(len(base))[:, None]
        chosen = np.argsort(~undecided, axis=1, kind="stable")[each, drawn]
        base, slope = base[each, chosen], slope[each, chosen]
        start = np.sign(rng.random((samples, slope.shape[2])) - 0.5)
        at_start = base + (slope * start).sum(axis=2, keepdims=True)
        end = np.sign(slope) * -np.sign(at_start)
        at_end = base + (slope * end).sum(axis=2, keepdims=True)
        along = (at_start / np.where(at_start == at_end, 1, at_start - at_end)).clip(0, 1)
        return np.asarray((start + along * (end - start)).transpose(0, 2, 1))

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        if outcome == "right":
            case, model = np.nonzero(wanted)
            low, high = self._right_extent(case, model)
        elif outcome == "wrong":
            case, way, model = np.nonzero(self._can_fail & wanted[:, None])
            low, high = self._extent(self._number(case, way, model), False)
        else:
            case, way, model = np.nonzero(self._can_fail[:, :, :1] & wanted[:, None])
            low, high = self._ahead_extent(case, way, model)
        return Regions(case, model, self._value(low, case, -1).T, self._value(high, case, 1).T)

    def _extent(self, conditions: Ints, holds: bool) -> tuple[Floats, Floats]:
        return knapsack.extent([self._clear(conditions, holds)], self._unbounded(conditions))

    def _clear(self, conditions: Ints, holds: bool) -> Forms:
        """The forms, but flat and far from zero where they are known to hold throughout."""
        forms = self._forms(conditions, holds)
        always = ~(self._can_fail if holds else self._can_hold).ravel()[conditions]
        return Forms(np.where(always, 1 / ROUNDING, forms.base), forms.slope * ~always)

    def _right_forms(self, case: Ints, model: Ints) -> list[Forms]:
        others = (np.full(len(case), other) for other in range(self._shape[1]))
        return [self._clear(self._number(case, other, model), True) for other in others]

    def _right_extent(self, case: Ints, model: Ints) -> tuple[Floats, Floats]:
        unbounded = self._unbounded(self._number(case, case * 0, model))
        return knapsack.extent(self._right_forms(case, model), unbounded)

    def _ahead_extent(self, case: Ints, way: Ints, model: Ints) -> tuple[Floats, Floats]:
        """Only the two conditions on the same class are blended, which costs the least."""
        low, high = np.empty((2, len(self._middle), len(case)))
        for start in range(0, len(case), _PAIRS_AT_ONCE // 2):
            part = slice(start, start + _PAIRS_AT_ONCE // 2)
            own = self._number(case[part], way[part], model[part])
            f = self._clear(own, True)
            g = self._clear(self._number(case[part], way[part], 0), False)
            forms = knapsack.blends(f, g)
            low[:, part], high[:, part] = knapsack.extent(forms, self._unbounded(own))
        if self._shape[1] > 1:
            pairs, pair = np.unique(case * self._shape[2] + model, return_inverse=True)
            right_low, right_high = self._right_extent(*np.divmod(pairs, self._shape[2]))
            low, high = np.maximum(low, right_low[:, pair]), np.minimum(high, right_high[:, pair])
        return low, high

    def _value(self, end: Floats, case: Ints, outward: int) -> Floats:
        """The ends of regions in the table's units, pushed out unless that reaches a cell's end."""
        outer = end * outward
        if self._is_bounded:
            first: Floats | float = -1.0
            last: Floats | float = 1.0
        else:
            behind, ahead = (self._below, self._above)[::outward]
            first = np.where(behind, -np.inf, np.where(ahead, 0, -1))[:, case]
            last = np.where(ahead, np.inf, np.where(behind, 0, 1))[:, case]
        pushed = outer + _TOUCHING
        outer = np.where(outer >= last, np.inf, np.where(pushed >= last, outer - _TOUCHING, pushed))
        outer[pushed <= first + 2 * _TOUCHING] = -np.inf
        return np.asarray(self._middle[:, case] + (self._radius * outward)[:, case] * outer)

    @cached_property
    def _even_conditions(self) -> Forms:
        """Scaled so that every condition swings equally over its box."""
        swing = np.abs(self._conditions.slope).sum(axis=0)
        scale = 1 / np.maximum(swing, 1e-3 * np.abs(self._conditions.base) + DOUBT)
        base, slope = self._conditions.base * scale, self._conditions.slope * scale
        return Forms(base.astype(np.float32), slope.astype(np.float32))

    def distance(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Distance:
        """By how much the box overlaps the outcome, summed over the ways to be wrong."""
        even = self._even_conditions
        guesses = ((guesses.T - self._middle) / self._radius).astype(np.float32)
        now = np.zeros(wanted.shape, dtype=np.float32)
        removed = np.zeros((*wanted.shape, len(self._middle)), dtype=np.float32)
        for way in range(1 if outcome == "right" else self._shape[1]):
            fails = self._can_fail[:, way]
            possible = {"right": wanted, "wrong": fails, "ahead": fails[:, :1]}[outcome]
            pairs = np.argwhere(wanted & possible)
            for start in range(0, len(pairs), _PAIRS_AT_ONCE // 2):
                case, model = pairs[start : start + _PAIRS_AT_ONCE // 2].T
                first = self._number(case, np.full(len(case), way), 0)
                if outcome == "right":
                    step = self._shape[2]
                    forms = [even.take(first + model + at * step) for at in range(self._shape[1])]
                elif outcome == "wrong":
                    forms = [-even.take(first + model)]
                else:
                    forms = list(knapsack.blends(even.take(first + model), -even.take(first)))
                before, after = knapsack.lowest_peak(forms, guesses.take(case, axis=2))
                now[case, model] += before
                removed[case, model] += (before - after).T
        return Distance(now, removed)
