"""Linear models on boxes.

With two classes a model has one condition, and everything here is exact. With more, conditions
are tested two at a time, which is safe.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from race_tui.models.cases import Cases
from race_tui.models.linear import feasibility
from race_tui.models.linear.conditions import PAIRS_AT_ONCE, Conditions
from race_tui.models.linear.feasibility import DOUBT, Forms
from race_tui.models.linear.hyperplanes import Hyperplanes
from race_tui.models.linear.witnesses import seen_ahead
from race_tui.models.study import Distance, Outcome, Regions, Study
from race_tui.support.arrays import Bools, Floats, Ints


class LinearStudy(Study):
    """A way to be wrong is one condition that fails."""

    def __init__(self, planes: Hyperplanes, cases: Cases) -> None:
        self.conditions = conditions = Conditions(planes, cases)
        super().__init__(cases, _must_err(conditions), np.asarray(conditions.can_fail.any(axis=1)))

    def distinct(self, asked: Bools) -> Bools:
        """Without the pairs of identical models, of which neither is ever ahead."""
        twins = self.conditions.planes.twins
        return np.asarray(asked & (twins[:, None] != twins[: asked.shape[2]]))

    def can_be_ahead(self, asked: Bools) -> Bools:
        conditions, against = self.conditions, asked.shape[2]
        is_all_pairs = against == conditions.models
        ahead = seen_ahead(conditions) if is_all_pairs else np.zeros(asked.shape, dtype=bool)
        left = np.ascontiguousarray(self.distinct(asked) & ~ahead)
        for way in range(conditions.per_model):
            tried = np.flatnonzero(left & conditions.can_fail[:, None, way, :against])
            case, k, model = np.unravel_index(tried, asked.shape)
            failing = conditions.number(case, way, model)
            for step in range(conditions.per_model):
                # The condition on the same class is the likeliest to stand in the way.
                own = conditions.number(case, (way + step) % conditions.per_model, k)
                tested = conditions.can_fail.ravel()[own]
                passes = ~tested
                passes[tested] = conditions.both(own[tested], failing[tested], second_holds=False)
                tried, case, k, failing = tried[passes], case[passes], k[passes], failing[passes]
                if not len(tried):
                    break
            ahead.put(tried, True)
            left.put(tried, False)
        return ahead

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        conditions = self.conditions
        if outcome == "right":
            case, model = np.nonzero(wanted)
            low, high = self._right_extent(case, model)
        elif outcome == "wrong":
            case, way, model = np.nonzero(conditions.can_fail & wanted[:, None])
            form = conditions.clear(conditions.number(case, way, model), False)
            low, high = feasibility.extent([form], conditions.unbounded(case))
        else:
            case, way, model = np.nonzero(conditions.can_fail[:, :, :1] & wanted[:, None])
            low, high = self._ahead_extent(case, way, model)
        low, high = (
            conditions.in_table_units(low, case, -1),
            conditions.in_table_units(high, case, 1),
        )
        return Regions(case, model, low.T, high.T)

    def _right_extent(self, case: Ints, model: Ints) -> tuple[Floats, Floats]:
        conditions = self.conditions
        numbers = (conditions.number(case, other, model) for other in range(conditions.per_model))
        forms = (conditions.clear(some, True) for some in numbers)
        return feasibility.extent(forms, conditions.unbounded(case))

    def _ahead_extent(self, case: Ints, way: Ints, model: Ints) -> tuple[Floats, Floats]:
        """Only the two conditions on the same class are blended, which costs the least."""
        conditions = self.conditions
        low, high = np.empty((2, len(conditions.middle), len(case)))
        for start in range(0, len(case), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            first = conditions.number(case[part], way[part], 0)
            f, g = conditions.clear(first + model[part], True), conditions.clear(first, False)
            unbounded = conditions.unbounded(case[part])
            low[:, part], high[:, part] = feasibility.extent(feasibility.blends(f, g), unbounded)
        if conditions.per_model > 1:
            pairs, pair = np.unique(case * conditions.models + model, return_inverse=True)
            right_low, right_high = self._right_extent(*np.divmod(pairs, conditions.models))
            low = np.maximum(low, right_low.take(pair, axis=1))
            high = np.minimum(high, right_high.take(pair, axis=1))
        return low, high

    @cached_property
    def _even_forms(self) -> Forms:
        """Scaled so that every condition swings equally over its box."""
        forms = self.conditions.forms
        swing = np.abs(forms.slope).sum(axis=0)
        scale = 1 / np.maximum(swing, 1e-3 * np.abs(forms.base) + DOUBT)
        return Forms(
            (forms.base * scale).astype(np.float32), (forms.slope * scale).astype(np.float32)
        )

    def distance(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Distance:
        """By how much a bounded box overlaps the outcome, summed over the ways to be wrong."""
        conditions = self.conditions
        guesses = ((guesses.T - conditions.middle) / conditions.radius).astype(np.float32)
        now = np.zeros(wanted.shape, dtype=np.float32)
        removed = np.zeros((*wanted.shape, len(conditions.middle)), dtype=np.float32)
        for way in range(1 if outcome == "right" else conditions.per_model):
            fails = conditions.can_fail[:, way]
            possible = {"right": wanted, "wrong": fails, "ahead": fails[:, :1]}[outcome]
            pairs = np.argwhere(wanted & possible)
            for start in range(0, len(pairs), PAIRS_AT_ONCE):
                case, model = pairs[start : start + PAIRS_AT_ONCE].T
                forms = self._positive_where(outcome, case, way, model)
                before, after = feasibility.lowest_peak(forms, guesses.take(case, axis=2))
                now[case, model] += before
                removed[case, model] += (before - after).T
        return Distance(now, removed)

    def _positive_where(
        self, outcome: Outcome, case: Ints, way: int, model: Ints
    ) -> Iterable[Forms]:
        even, number = self._even_forms, self.conditions.number
        if outcome == "right":
            return [even.take(number(case, at, model)) for at in range(self.conditions.per_model)]
        own = even.take(number(case, way, model))
        if outcome == "wrong":
            return [-own]
        return feasibility.blends(own, -even.take(number(case, way, 0)))


def _must_err(conditions: Conditions) -> Bools:
    """Where one of a model's conditions never holds, or two never hold together."""
    must_err = ~np.asarray(conditions.can_hold.all(axis=1))
    if conditions.per_model > 1:
        undecided = conditions.can_fail & ~must_err[:, None]
        ordered = np.tri(conditions.per_model, k=-1, dtype=bool)[:, :, None]
        case, one, other, model = np.nonzero(undecided[:, :, None] & undecided[:, None] & ordered)
        first, second = (conditions.number(case, which, model) for which in (one, other))
        apart = ~conditions.both(first, second, second_holds=True)
        must_err[case[apart], model[apart]] = True
    return must_err
