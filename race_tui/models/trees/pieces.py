"""The study of models that split a case into boxes, each of one class: the pieces.

One model can be right where another is wrong exactly if two such pieces intersect. Leaves are
compared as boxes as in Chen and others, "Robustness Verification of Tree-based Models".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from race_tui.models.cases import Cases
from race_tui.models.study import Outcome, Regions, Study
from race_tui.support.arrays import Bools, Ints, pair_up

_PAIRS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Pieces(Regions):
    """Boxes in which a model may give a class, sorted by case and then by model.

    A model's pieces together cover the case, and each intersects it. The model gives a piece's
    class throughout it, unless `doubt` is set.
    """

    of_class: Ints
    doubt: Bools
    """Pieces by open inputs: whether the class may hold on less than the piece's whole extent."""

    def as_regions(self) -> Regions:
        """A region is left empty along an input in `doubt`, so that the cell gets an effect."""
        low, high = np.where(self.doubt, np.inf, self.low), np.where(self.doubt, -np.inf, self.high)
        return Regions(self.case, self.model, low, high)


class PieceStudy(Study):
    """A study of models that can list their pieces."""

    def __init__(
        self, cases: Cases, pieces: Pieces, twins: Ints, classes: int, *, is_exact: bool
    ) -> None:
        """`twins` has, for each model, the first that is known to be identical to it.

        `is_exact` says that these models never have a piece in doubt, on any case.
        """
        self.all_pieces, self.twins, self.is_exact = pieces, twins, is_exact
        self._owner = pieces.case * len(twins) + pieces.model
        self._is_right = pieces.of_class == cases.labels.take(pieces.case)
        self._possible = np.zeros((len(cases), len(twins), classes), dtype=bool)
        self._possible.put(self._owner * classes + pieces.of_class, True)
        can_be_right = self._possible[np.arange(len(cases)), :, cases.labels]
        super().__init__(cases, ~can_be_right, self._possible.sum(axis=2) > can_be_right)

    def where_right(self, wanted: Bools) -> Pieces:
        return self.all_pieces.take(wanted.take(self._owner) & self._is_right)

    def where_wrong(self, wanted: Bools) -> Pieces:
        return self.all_pieces.take(wanted.take(self._owner) & ~self._is_right)

    def can_predict(self, classes: int) -> Bools:
        return self._possible

    def pieces(self) -> tuple[Regions, Ints] | None:
        return (self.all_pieces.as_regions(), self.all_pieces.of_class) if self.is_exact else None

    @cached_property
    def _first_wrong(self) -> Pieces:
        return self.where_wrong(self.first_may_err)

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        own = self.where_wrong(wanted) if outcome == "wrong" else self.where_right(wanted)
        if outcome != "ahead":
            return own.as_regions()
        pairs = zip(*_meeting(own, self._first_wrong, len(wanted)), strict=True)
        own, first = (
            pieces.take(np.concatenate(at))
            for pieces, at in zip((own, self._first_wrong), pairs, strict=True)
        )
        low, high = np.maximum(own.low, first.low), np.minimum(own.high, first.high)
        return replace(own, low=low, high=high, doubt=own.doubt | first.doubt).as_regions()

    def can_be_ahead(self, asked: Bools) -> Bools:
        ahead, twins = np.zeros_like(asked), self.twins
        is_rival = np.zeros_like(self.may_err)
        is_rival[:, : asked.shape[2]] = asked.any(axis=1)
        right, wrong = self.where_right(np.asarray(asked.any(axis=2))), self.where_wrong(is_rival)
        if asked.shape[2] == 1:
            for own, _ in _meeting(right, wrong, len(asked)):
                ahead[right.case[own], right.model[own]] = True
        else:
            starts = (side.case.searchsorted(np.arange(len(asked) + 1)) for side in (right, wrong))
            for case, (ours, theirs) in enumerate(zip(*map(pairwise, starts), strict=True)):
                if ours[0] < ours[1] and theirs[0] < theirs[1]:
                    _mark_meeting(ahead[case], right, slice(*ours), wrong, slice(*theirs))
        return np.asarray(ahead & (twins[:, None] != twins[: asked.shape[2]]))


def _meeting(one: Pieces, other: Pieces, cases: int) -> Iterator[tuple[Ints, Ints]]:
    """In batches, the pairs of pieces of one case that meet.

    Boxes that intersect pairwise have a common point (the Helly property), so the case holds one.
    """
    pairs = np.cumsum(np.bincount(other.case, minlength=cases)[one.case])
    breaks = np.flatnonzero(np.diff(pairs // _PAIRS_AT_ONCE)) + 1
    for start, stop in pairwise([0, *breaks, len(pairs)]):
        ours, theirs = pair_up(one.case[start:stop], other.case, cases)
        ours += start
        for axis in range(one.low.shape[1]):
            meet = one.low[:, axis][ours] <= other.high[:, axis][theirs]
            meet &= one.high[:, axis][ours] >= other.low[:, axis][theirs]
            ours, theirs = ours[meet], theirs[meet]
        yield ours, theirs


def _mark_meeting(ahead: Bools, right: Pieces, ours: slice, wrong: Pieces, theirs: slice) -> None:
    """Mark, as models by models, those whose pieces meet in one case."""
    rivals, starts = np.unique(wrong.model[theirs], return_index=True)
    step = 1 + 8 * _PAIRS_AT_ONCE // (theirs.stop - theirs.start)
    for start in range(ours.start, ours.stop, step):
        part = slice(start, min(start + step, ours.stop))
        meet = np.ones((theirs.stop - theirs.start, part.stop - start), dtype=bool)
        for axis in range(right.low.shape[1]):
            meet &= wrong.low[theirs, axis, None] <= right.high[part, axis].copy()
            meet &= wrong.high[theirs, axis, None] >= right.low[part, axis].copy()
        beaten = np.logical_or.reduceat(meet, starts, axis=0)
        own, own_starts = np.unique(right.model[part], return_index=True)
        ahead[np.ix_(own, rivals)] |= np.logical_or.reduceat(beaten.T, own_starts)
