"""Linear models on boxes.

With two classes a model has one condition, and everything here is exact. With more, conditions
are tested two at a time, which is safe.
"""

from functools import cached_property

import numpy as np

from race_tui.models.linear import feasibility
from race_tui.models.linear.conditions import PAIRS_AT_ONCE, Conditions
from race_tui.models.linear.feasibility import DOUBT, Forms
from race_tui.models.linear.witnesses import seen_ahead
from race_tui.models.study import Outcome, Regions, Study
from race_tui.support.arrays import Bools, Floats, Ints

_FARTHEST_GUESS = 1e6
"""Guesses are clipped to this many half widths of their cell, so as not to overflow float32."""
_HARDEST = 2
"""With many classes, only this many of a model's conditions are tested against all the others."""


class LinearStudy(Study):
    """A model has one way to be wrong per other class: that class's score beats the label's."""

    def __init__(self, conditions: Conditions, *, all_pairs: bool = False) -> None:
        self.conditions = conditions
        self._tested = conditions.per_model if all_pairs else _HARDEST
        may_err = np.asarray(conditions.can_fail.any(axis=1))
        super().__init__(conditions.cases, _must_err(conditions, self._tested), may_err)

    def distinct(self, asked: Bools) -> Bools:
        """Without the pairs of identical models, of which neither is ever ahead."""
        twins = self.conditions.planes.twins
        return np.asarray(asked & (twins[:, None] != twins[: asked.shape[2]]))

    def can_be_ahead(self, asked: Bools) -> Bools:
        conditions = self.conditions
        # The screen's work grows with the classes, and what it saves with the models.
        is_all_pairs = asked.shape[2] == conditions.models
        is_screened = is_all_pairs and conditions.models > conditions.per_model
        ahead = seen_ahead(conditions) if is_screened else np.zeros(asked.shape, dtype=bool)
        pairs = np.flatnonzero(self.distinct(asked) & ~ahead)
        # Most pairs that can be ahead are so by l's likeliest way to be wrong, so that goes first.
        for ranks in (slice(0, 1), slice(1, None)):
            case, k, model = np.unravel_index(pairs, asked.shape)
            ways = conditions.hardest[case, ranks, model]
            pair, rank = np.nonzero(conditions.can_fail[case[:, None], ways, model[:, None]])
            passed = self._right_while_failing(case[pair], k[pair], ways[pair, rank], model[pair])
            ahead.put(pairs[pair[passed]], True)
            pairs = np.delete(pairs, pair[passed])
        return ahead

    def _right_while_failing(self, case: Ints, k: Ints, way: Ints, model: Ints) -> Ints:
        """The places where k may be right while `model` loses to the other class `way`."""
        conditions, places = self.conditions, np.arange(len(case))
        failing = conditions.number(case, way, model)
        # k's condition on the same class is the likeliest to stand in the way.
        hardest = conditions.hardest[case, : self._tested, k].T if conditions.per_model > 1 else ()
        for turn, other in enumerate((way, *hardest)):
            own = conditions.number(case, other, k)[places]
            tested = conditions.can_fail.ravel()[own] & ((other != way)[places] | (turn == 0))
            passes = ~tested
            passes[tested] = conditions.both(
                own[tested], failing[places[tested]], second_holds=False
            )
            places = places[passes]
        return places

    def can_predict(self, classes: int) -> Bools:
        """Rules out a class that never beats the label, or the top class at the box's centre."""
        conditions, case = self.conditions, np.arange(len(self.cases))
        possible = np.empty((len(case), classes, conditions.models), dtype=bool)
        possible[case[:, None], conditions.others] = conditions.can_fail & _can_lead(conditions)
        possible[case, self.cases.labels] = ~self.must_err
        return possible.transpose(0, 2, 1)

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        conditions = self.conditions
        if outcome == "right":
            case, model = np.nonzero(wanted)
            low, high = self._right_extent(case, model)
        elif outcome == "wrong":
            case, way, model = np.nonzero(conditions.can_fail & wanted[:, None])
            form = conditions.positive_where(conditions.number(case, way, model), False)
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
        forms = (conditions.positive_where(some, True) for some in numbers)
        return feasibility.extent(forms, conditions.unbounded(case))

    def _ahead_extent(self, case: Ints, way: Ints, model: Ints) -> tuple[Floats, Floats]:
        """Where `model` is right while the first model loses to the other class `way`.

        Only their conditions on that class are tested together, so the extent may be too wide.
        """
        conditions = self.conditions
        low, high = np.empty((2, len(conditions.middle), len(case)))
        for start in range(0, len(case), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            first = conditions.number(case[part], way[part], 0)
            f, g = (
                conditions.positive_where(first + model[part], True),
                conditions.positive_where(first, False),
            )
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
        """The conditions, scaled so that each varies equally over its box."""
        forms = self.conditions.forms
        swing = np.abs(forms.slope).sum(axis=0)
        scale = 1 / np.maximum(swing, 1e-3 * np.abs(forms.base) + DOUBT)
        return Forms(
            (forms.base * scale).astype(np.float32), (forms.slope * scale).astype(np.float32)
        )

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        """The room is the depth that a bounded box reaches, summed over the ways to be wrong."""
        conditions = self.conditions
        reach = _FARTHEST_GUESS * conditions.radius
        offsets = (guesses.T - conditions.middle).clip(-reach, reach)
        guesses = (offsets / conditions.radius).astype(np.float32)
        room = np.zeros((*wanted.shape, 1), dtype=np.float32)
        removed = np.zeros((*wanted.shape, len(conditions.middle)), dtype=np.float32)
        ways, is_right = range(conditions.per_model), outcome == "right"
        # To be right, all conditions hold together. To be wrong, any one fails.
        for some in [ways] if is_right else [[way] for way in ways]:
            pairs = np.argwhere(wanted & (is_right | conditions.can_fail[:, some[0]]))
            for start in range(0, len(pairs), PAIRS_AT_ONCE):
                case, model = pairs[start : start + PAIRS_AT_ONCE].T
                held = (self._even_forms.take(conditions.number(case, way, model)) for way in some)
                forms = (form if is_right else -form for form in held)
                before, after = feasibility.lowest_peak(forms, guesses.take(case, axis=2))
                room[case, model, 0] += before
                removed[case, model] += (before - after).T
        return removed / np.maximum(room, np.float32(1e-30))


def _must_err(conditions: Conditions, count: int) -> Bools:
    """Where a condition never holds, or one of the `count` hardest never with another."""
    must_err = ~np.asarray(conditions.can_hold.all(axis=1))
    if conditions.per_model > 1:
        hardest = conditions.hardest
        undecided = np.take_along_axis(conditions.can_fail, hardest, axis=1) & ~must_err[:, None]
        later = ~np.tri(min(count, conditions.per_model), conditions.per_model, dtype=bool)
        tested = undecided[:, :count, None] & undecided[:, None] & later[:, :, None]
        case, *ranks, model = np.nonzero(tested)
        first, second = (conditions.number(case, hardest[case, at, model], model) for at in ranks)
        apart = ~conditions.both(first, second, second_holds=True)
        must_err[case[apart], model[apart]] = True
    return must_err


def _can_lead(conditions: Conditions) -> Bools:
    """Whether each other class may reach the score of the one that leads them in mid-box."""
    units = conditions.units.reshape(conditions.shape)
    behind = conditions.forms.base.reshape(conditions.shape) * units
    leading = np.where(conditions.is_fixed, np.inf, behind).argmin(axis=1, keepdims=True)
    weights = conditions.planes.weights[
        conditions.cases.open_inputs.T[..., None], conditions.others
    ]
    slope = weights - np.take_along_axis(weights, leading[None], axis=2)
    slope *= conditions.radius[:, :, None, None]
    base = np.take_along_axis(behind, leading, axis=1) - behind
    base += DOUBT * (np.take_along_axis(units, leading, axis=1) + units)
    gaps = Forms(base.ravel(), slope.reshape(len(slope), -1))
    highest = feasibility.highest(gaps, conditions.unbounded_of_all)
    return np.asarray((highest.reshape(conditions.shape) >= 0) | conditions.is_fixed)
