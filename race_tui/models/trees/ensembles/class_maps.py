"""Which classes one ensemble gives where in a box. No label or rival matters, so it is cached."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

import numpy as np

from race_tui.models.cases import Cases
from race_tui.models.trees.ensembles.branching import winning_scores
from race_tui.models.trees.ensembles.grid import ThresholdGrid, may_be_listed
from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.reach import Reach
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.memory import Cache

MAX_BRANCHED_INPUTS = 6
"""Branch and bound is skipped on a box that is cut along more: it would seldom rule out a class."""
_MOST_BRANCHED_CLASSES = 10
"""So it is while more classes than this may win."""
_ENDS_AT_ONCE = 4_000_000
"""Boxes times leaves times open inputs: the most that one walk could have to hold."""
_WALKS_AT_ONCE = 8_000


class ClassMap(NamedTuple):
    """Boxes that cover a case, each with a class that the model may give there."""

    low: Floats
    high: Floats
    """Pieces by open inputs, ends included."""
    of_class: Ints
    doubt: Bools
    """Per open input, whether the classes may hold on less of it than their pieces say."""

    @classmethod
    def whole(cls, classes: Ints, doubt: Bools) -> "ClassMap":
        ends = np.full((len(classes), len(doubt)), np.inf)
        return cls(-ends, ends, classes, doubt)

    @property
    def nbytes(self) -> int:
        return 2 * self.low.nbytes


_Result = TypeVar("_Result", ClassMap, Floats)


class ClassMaps:
    """One ensemble's class maps, and its score bounds under likely answers."""

    def __init__(self, nodes: Nodes, inputs: int, cache: Cache[Any]) -> None:
        self.nodes, self._cache = nodes, cache
        splits = nodes.splits
        self._first_cut, self._last_cut = np.full(inputs, np.inf), np.full(inputs, -np.inf)
        on_number = (splits.input < inputs) & (splits.cut < np.inf)
        np.minimum.at(self._first_cut, splits.input[on_number], splits.cut[on_number])
        np.maximum.at(self._last_cut, splits.input[on_number], splits.cut[on_number])
        for sets in splits.sets:
            self._first_cut[sets.inputs] = self._last_cut[sets.inputs] = 0.5

    def of(self, cases: Cases) -> list[ClassMap]:
        return self._cached(cases, self._maps, np.empty((len(cases), 0)))

    def narrowed(self, cases: Cases, guesses: Floats) -> Floats:
        """Bounds on the scores if one open input took one of its guesses.

        The result is cases by open inputs by guesses by low and high by scores. One more open
        input, the last, stands for no answer.
        """

        def make(reach: Reach, _: Cases, guesses: Floats) -> list[Floats]:
            now = np.stack(reach.bounds(), axis=1).astype(np.float32)
            bounds = np.tile(now[:, None, None], (1, guesses.shape[1] + 1, guesses.shape[2], 1, 1))
            bounds[:, : len(reach.upto)] = reach.bounds_given(guesses[:, : len(reach.upto)])
            return list(bounds)

        return np.array(self._cached(cases, make, guesses))

    def _cached(
        self, cases: Cases, make: Callable[[Reach, Cases, Floats], Sequence[_Result]], given: Floats
    ) -> list[_Result]:
        """Per case, the result of `make`. `given` is its further argument, with a line per case."""
        nodes, keys = self.nodes, self._keys(cases, given.reshape(len(cases), -1))
        found: dict[Any, Any] = {key: self._cache.get(key) for key in keys}
        missing = list({key: at for at, key in enumerate(keys) if found[key] is None}.values())
        # Only numbers are cut, so the relaxed categories that follow them need no ends.
        is_kept = nodes.layout.is_number[cases.open_inputs] | nodes.layout.is_thorough
        width = max(1, is_kept.sum(axis=1).max())
        room = len(nodes.values) * (width + nodes.gains.shape[1]) + nodes.splits.set_count
        step = 1 + min(_ENDS_AT_ONCE // room, _WALKS_AT_ONCE // len(nodes.score_of_tree))
        for start in range(0, len(missing), step):
            some = cases.take(at := np.array(missing[start : start + step]))
            reach = Reach.of(nodes, some.low, some.high, some.open_inputs[:, :width])
            for case, result in zip(at.tolist(), make(reach, some, given[at]), strict=True):
                found[keys[case]] = self._cache.put(keys[case], result, result.nbytes)
        return [found[key] for key in keys]

    def _keys(self, cases: Cases, given: Floats) -> list[tuple[Nodes, bytes]]:
        """Boxes whose ends differ only beyond the outermost cuts share a key."""
        ends = [
            np.where(end <= self._first_cut, -np.inf, np.where(end > self._last_cut, np.inf, end))
            for end in (cases.low, cases.high)
        ]
        lines = np.hstack([*ends, cases.open_inputs, given])
        return [(self.nodes, blake2b(line.tobytes(), digest_size=16).digest()) for line in lines]

    def _maps(self, reach: Reach, cases: Cases, _: Floats) -> list[ClassMap]:
        """Exact maps where the threshold grid is small, and else the classes that may win."""
        nodes, wins = self.nodes, self.nodes.may_win(*reach.bounds())
        starts = reach.box.searchsorted(np.arange(len(reach) + 1)).tolist()
        is_undecided, cut_inputs = wins.sum(axis=1) > 1, reach.is_cut.sum(axis=1)
        doubts = np.zeros(cases.open_inputs.shape, dtype=bool)
        exact: dict[int, ClassMap] = {}
        is_one_tree = len(nodes.score_of_tree) == 1
        for box in np.flatnonzero(is_undecided & (may_be_listed(reach) | is_one_tree)).tolist():
            entries = slice(starts[box], starts[box + 1])
            if is_one_tree and entries.start < entries.stop:
                exact[box] = _of_one_tree(reach, entries, cases.open_inputs.shape[1])
            elif (grid := ThresholdGrid(reach, box, entries, wins[box])).can_be_listed:
                pieces = grid.pieces(cases.low[box], cases.high[box], cases.open_inputs[box])
                exact[box] = ClassMap(*pieces, np.zeros_like(doubts[box]))
        is_undecided[list(exact)] = False
        is_near = (cut_inputs <= MAX_BRANCHED_INPUTS) & ~reach.overlaps
        is_near &= wins.sum(axis=1) <= _MOST_BRANCHED_CLASSES
        if (branched := is_undecided & (is_near | nodes.layout.is_thorough)).any():
            wins[branched] = winning_scores(reach.take(branched))
        doubts[:, : len(reach.upto)] = reach.is_cut & (wins.sum(axis=1, keepdims=True) > 1)
        return [
            exact.get(box) or ClassMap.whole(nodes.classes[wins[box]], doubts[box])
            for box in range(len(reach))
        ]


def _of_one_tree(reach: Reach, entries: slice, width: int) -> ClassMap:
    """The reachable leaves of a single tree are its pieces, however many inputs are open."""
    after, upto = reach.after[:, entries].T, reach.upto[:, entries].T
    classes = reach.nodes.classes_of_leaves(reach.leaf[entries])
    pieces = ClassMap.whole(classes, np.zeros(width, dtype=bool))
    pieces.low[:, : len(reach.upto)] = np.where(after > -np.inf, np.nextafter(after, np.inf), after)
    pieces.high[:, : len(reach.upto)] = upto
    return pieces
