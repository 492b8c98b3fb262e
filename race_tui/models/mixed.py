"""Models of several kinds in one race."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.models.study import Outcome, Regions, Study
from race_tui.models.trees.pieces import Pieces, PieceStudy
from race_tui.support.arrays import Bools, Floats, Ints

_Parts = Sequence[tuple[Study, Ints]]
"""Each kind's study, and its models' places in rising order."""
_PIECES_TRIED = 16
"""If a model has more pieces than this on a case, their bounding box is tried instead."""
_MOST_INPUTS_CROSSED, _MOST_CLASSES_CROSSED = 8, 100
"""With more of either, a tree's piece seldom settles another model, and none is tried."""


@dataclass(frozen=True, eq=False)
class MixedPool(Pool):
    """Bounds between single trees are exact. Those between other kinds are only safe."""

    names: tuple[str, ...]
    layout: Layout
    parts: tuple[tuple[Pool, Ints], ...]
    """Each kind's pool, and its models' places in rising order."""

    @property
    def is_exact(self) -> bool:
        return self.lists_pieces

    @property
    def lists_pieces(self) -> bool:
        return all(pool.lists_pieces for pool, _ in self.parts)

    @property
    def reads_features(self) -> bool:
        return all(pool.reads_features for pool, _ in self.parts)

    @property
    def row_count(self) -> int | None:
        return next(filter(None, (pool.row_count for pool, _ in self.parts)), None)

    def predict(self, points: Floats, rows: Ints) -> Ints:
        return _side_by_side([(pool.predict(points, rows), places) for pool, places in self.parts])

    def under(self, loss: Loss) -> "MixedPool":
        return replace(self, parts=tuple((pool.under(loss), at) for pool, at in self.parts))

    def probabilities(self, rows: Ints) -> Floats | None:
        found = None
        for pool, places in self.parts:
            if (own := pool.probabilities(rows)) is not None:
                if found is None:
                    found = np.full((len(rows), len(self), own.shape[2]), np.nan)
                found[:, places] = own
        return found

    def study_boxes(self, cases: Cases) -> Study:
        studies = [(pool, pool.study_boxes(cases), places) for pool, places in self.parts]
        others = [part for part in studies if not isinstance(part[1], PieceStudy)]
        trees = [(study, places) for _, study, places in studies if isinstance(study, PieceStudy)]
        if len(trees) > 1:
            every = np.sort(np.concatenate([places for _, places in trees]))
            joined = _JoinedTrees([(s, every.searchsorted(at)) for s, at in trees], self.layout)
            trees = [(joined, every)]
        if not others:
            return trees[0][0]
        return _MixedStudy(cases, trees, others, self.layout)

    def take(self, models: Ints) -> Pool:
        parts = []
        for pool, places in self.parts:
            if len(kept := np.flatnonzero(np.isin(models, places))):
                parts.append((pool.take(np.searchsorted(places, models[kept])), kept))
        if len(parts) == 1:
            return parts[0][0]
        return MixedPool(tuple(self.names[model] for model in models), self.layout, tuple(parts))

    def _alone(self, model: int) -> Pool:
        return self.take(np.array([model]))

    def describe(self, model: int) -> list[str]:
        return self._alone(model).describe(0)

    def kind_of(self, model: int) -> str:
        return self._alone(model).kind_of(0)

    def to_data(self) -> list[dict[str, Any]]:
        return [self._alone(model).to_data()[0] for model in range(len(self))]


class _JoinedTrees(PieceStudy):
    """The pieces of several kinds as one study."""

    def __init__(self, parts: Sequence[tuple[PieceStudy, Ints]], layout: Layout) -> None:
        self._parts, cases = parts, parts[0][0].cases
        every = [replace(s.all_pieces, model=places[s.all_pieces.model]) for s, places in parts]
        pieces = Pieces.joined(vars(own).values() for own in every)
        pieces = pieces.take(np.lexsort([pieces.model, pieces.case]))
        twins = _side_by_side([(places[study.twins][None], places) for study, places in parts])[0]
        is_exact = all(study.is_exact for study, _ in parts)
        super().__init__(cases, pieces, twins, len(layout.classes), is_exact=is_exact)

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        return _side_by_side(
            [(s.room_removed(outcome, wanted[:, at], guesses), at) for s, at in self._parts]
        )


class _MixedStudy(Study):
    """Joins the kinds' studies.

    To compare a tree with a model of another kind, that model is studied on each of the tree's
    pieces. For any other two kinds, either is assumed able to be ahead.
    """

    def __init__(
        self,
        cases: Cases,
        trees: Sequence[tuple[PieceStudy, Ints]],
        others: Sequence[tuple[Pool, Study, Ints]],
        layout: Layout,
    ) -> None:
        is_small = cases.open_inputs.shape[1] <= _MOST_INPUTS_CROSSED
        is_small &= len(layout.classes) <= _MOST_CLASSES_CROSSED
        self._trees, self._crossed = trees, others if is_small or layout.is_thorough else []
        self._parts: _Parts = [*trees, *((study, places) for _, study, places in others)]
        must_err = _side_by_side([(study.must_err, places) for study, places in self._parts])
        may_err = _side_by_side([(study.may_err, places) for study, places in self._parts])
        super().__init__(cases, must_err, may_err)

    def can_predict(self, classes: int) -> Bools:
        return _side_by_side([(study.can_predict(classes), at) for study, at in self._parts])

    def can_be_ahead(self, asked: Bools) -> Bools:
        ahead = np.ones_like(asked)

        def block(ours: Ints, theirs: Ints) -> tuple[slice, Ints, Ints]:
            return slice(None), ours[:, None], theirs[theirs < asked.shape[2]]

        for study, places in self._parts:
            if asked[own := block(places, places)].any():
                ahead[own] = study.can_be_ahead(np.ascontiguousarray(asked[own]))
        for trees, of_trees in self._trees:
            for pool, _, places in self._crossed:
                if asked[pairs := block(of_trees, places)].any():
                    right = trees.where_right(np.asarray(asked[pairs].any(axis=2)))
                    errs = self._in_some_piece(pool, right, len(of_trees), "wrong")
                    ahead[pairs] = errs[:, :, : len(pairs[2])]
                if asked[pairs := block(places, of_trees)].any():
                    wanted = np.zeros_like(trees.may_err)
                    wanted[:, : len(pairs[2])] = asked[pairs].any(axis=1)
                    passes = self._in_some_piece(
                        pool, trees.where_wrong(wanted), len(of_trees), "right"
                    )
                    ahead[pairs] = passes[:, : len(pairs[2])].transpose(0, 2, 1)
        return ahead

    def _in_some_piece(self, pool: Pool, pieces: Pieces, trees: int, outcome: Outcome) -> Bools:
        """Cases by trees by the pool's models: whether the outcome can hold in a tree's pieces."""
        found = np.zeros((len(self.cases), trees, len(pool)), dtype=bool)
        boxes = _merged_if_many(pieces, trees)
        # Only unsure models are asked about, and on a whole case those can have either outcome.
        is_whole = ((boxes.low == -np.inf) & (boxes.high == np.inf)).all(axis=1)
        found[boxes.case[is_whole], boxes.model[is_whole]] = True
        left, step = np.flatnonzero(~found[boxes.case, boxes.model, 0]), 4 * len(self.cases) + 64
        for start in range(0, len(left), step):
            some = boxes.take(left[start : start + step])
            study = pool.study_boxes(_as_cases(self.cases, some))
            holds = study.may_err if outcome == "wrong" else ~study.must_err
            np.logical_or.at(found, (some.case, some.model), holds)
        return found

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        found, asked = [], [part for part in self._parts if wanted[:, part[1]].any()]
        for study, places in asked or self._parts[:1]:
            is_foreign = outcome == "ahead" and places[0] != 0
            regions = study.regions("right" if is_foreign else outcome, wanted[:, places])
            low, high = regions.low, regions.high
            if is_foreign:
                least, most = self._where_first_errs
                low = np.maximum(low, least[regions.case])
                high = np.minimum(high, most[regions.case])
            found.append((regions.case, places[regions.model], low, high))
        return Regions.joined(found)

    @cached_property
    def _where_first_errs(self) -> tuple[Floats, Floats]:
        wrong = self.regions("wrong", self.first_may_err)
        shape = self.cases.open_inputs.shape
        least, most = np.full(shape, np.inf), np.full(shape, -np.inf)
        np.minimum.at(least, wrong.case, wrong.low)
        np.maximum.at(most, wrong.case, wrong.high)
        return least, most

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        return _side_by_side(
            [(s.room_removed(outcome, wanted[:, at], guesses), at) for s, at in self._parts]
        )


def _side_by_side(parts: Sequence[tuple[NDArray[Any], Ints]]) -> NDArray[Any]:
    """Arrays whose second axis is some of the models, as one array for all."""
    order = np.argsort(np.concatenate([places for _, places in parts]))
    return np.concatenate([values for values, _ in parts], axis=1).take(order, axis=1)


def _merged_if_many(pieces: Pieces, models: int) -> Regions:
    """Where a model has over `_PIECES_TRIED` pieces on a case, their bounding box instead."""
    _, owner, sizes = np.unique(
        pieces.case * models + pieces.model, return_inverse=True, return_counts=True
    )
    starts = np.flatnonzero((sizes <= _PIECES_TRIED)[owner] | (np.diff(owner, prepend=-1) > 0))
    low, high = np.minimum.reduceat(pieces.low, starts), np.maximum.reduceat(pieces.high, starts)
    return Regions(pieces.case[starts], pieces.model[starts], low, high)


def _as_cases(cases: Cases, regions: Regions) -> Cases:
    """Each region as a case of its own."""
    inner = cases.take(regions.case)
    for ends, cut in ((inner.low, regions.low), (inner.high, regions.high)):
        within = cut.clip(cases.open_low[regions.case], cases.open_high[regions.case])
        np.put_along_axis(ends, inner.open_inputs, within, axis=1)
    return inner
