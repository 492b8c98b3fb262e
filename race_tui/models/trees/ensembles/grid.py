"""An ensemble's exact classes on a box that its splits cut into few enough cells to list."""

from itertools import product
from math import log2, prod

import numpy as np

from race_tui.models.trees.ensembles.reach import Reach
from race_tui.support.arrays import Bools, Floats, Ints

MAX_PLANE_CELLS = 8_000_000
"""The largest grid, in cells times classes, on one or two inputs."""
MAX_SOLID_CELLS = 600
"""The same on three or more, where cells merge poorly and pairs of pieces multiply."""


def may_be_listed(reach: Reach) -> Bools:
    """Per box, a quick necessary test: each input that is cut at least doubles the cells."""
    return np.asarray(~reach.overlaps & (reach.is_cut.sum(axis=1) <= max(2, log2(MAX_SOLID_CELLS))))


class ThresholdGrid:
    """The cells into which the reachable splits cut one box. In each, every tree has one leaf."""

    def __init__(self, reach: Reach, box: int, entries: slice, may_win: Bools) -> None:
        self._reach, self._box, self._entries, self._may_win = reach, box, entries, may_win
        self._cuts = [np.unique(ends[ends < np.inf]) for ends in reach.upto[:, entries]]
        self.axes = [axis for axis, cuts in enumerate(self._cuts) if len(cuts)]
        """The open inputs that some split cuts."""
        self._shape = tuple(len(self._cuts[axis]) + 1 for axis in self.axes)

    @property
    def can_be_listed(self) -> bool:
        limit = MAX_PLANE_CELLS if len(self.axes) <= 2 else MAX_SOLID_CELLS
        cells = prod(self._shape) * len(self._reach.nodes.start)
        return cells <= limit

    def pieces(self, low: Floats, high: Floats, open_inputs: Ints) -> tuple[Floats, Floats, Ints]:
        """Boxes of one class each, given the whole box's inputs: their ends, and their classes."""
        classes = self._classes(low, high, open_inputs)
        first, stop, of_class = _merged(np.atleast_1d(classes))
        least = np.full((len(of_class), len(open_inputs)), -np.inf)
        most = -least
        for at, axis in enumerate(self.axes):
            cuts = self._cuts[axis]
            least[:, axis] = np.concatenate([[-np.inf], np.nextafter(cuts, np.inf)])[first[at]]
            most[:, axis] = np.append(cuts, np.inf)[stop[at] - 1]
        return least, most, of_class

    def _classes(self, low: Floats, high: Floats, open_inputs: Ints) -> Ints:
        nodes, scores = self._reach.nodes, self._scores()
        contends = scores >= scores.max(axis=0) - nodes.slack
        classes = np.asarray(nodes.classes[self._may_win].take(contends.argmax(axis=0)))
        # Near ties are settled by predicting at a point of the cell, with the exact rounding.
        if nodes.slack and len(close := np.flatnonzero(contends.sum(axis=0, dtype=np.int16) > 1)):
            points = np.tile(np.clip(0.0, low, high), (len(close), 1))
            cells = np.unravel_index(close, self._shape or 1)
            for axis, cell in zip(self.axes, cells, strict=False):
                cuts = self._cuts[axis]
                points[:, open_inputs[axis]] = np.append(cuts, np.nextafter(cuts[-1], np.inf))[cell]
            classes.put(close, nodes.predict(points))
        return classes

    def _scores(self) -> Floats:
        """Each score that may win, as a summed-area table: cumulative sums of leaves' corners."""
        reach, entries = self._reach, self._entries
        fixed = reach.fixed[self._box, self._may_win]
        if not self.axes:
            return fixed
        gains, firsts = reach.gains[entries], reach.nodes.first_gain[reach.leaf[entries]]
        scores = firsts[:, None] + np.arange(gains.shape[1])
        entry, gain = np.nonzero(self._may_win[scores] & (gains != 0))
        shape = (len(fixed), *(size + 1 for size in self._shape))
        strides = [prod(shape[at + 1 :]) for at in range(len(shape))]
        sides = [
            (
                (1, stride * self._cuts[axis].searchsorted(reach.after[axis, entries], "right")),
                (-1, stride * (self._cuts[axis].searchsorted(reach.upto[axis, entries]) + 1)),
            )
            for axis, stride in zip(self.axes, strides[1:], strict=True)
        ]
        planes = strides[0] * (self._may_win.cumsum() - 1)[scores[entry, gain]]
        gains = gains[entry, gain]
        corners = list(product(*sides))
        places = [planes + sum(place[entry] for _, place in corner) for corner in corners]
        marks = [gains * prod(sign for sign, _ in corner) for corner in corners]
        sums = np.bincount(np.ravel(places), np.ravel(marks), prod(shape)).astype(float, copy=False)
        sums[:: strides[0]] += fixed  # From each plane's first cell, it is summed into all.
        sums = sums.reshape(shape)
        for at in range(1, len(shape)):
            sums.cumsum(axis=at, out=sums)
        return sums[:, *map(slice, self._shape)]


def _merged(classes: Ints) -> tuple[Ints, Ints, Ints]:
    """Run-length encoding along each axis in turn, which merges cells of one class into boxes.

    Returns their first cells and stops, as axes by boxes, and their classes.
    """
    is_first = np.ones(classes.shape, dtype=bool)
    np.not_equal(classes[..., 1:], classes[..., :-1], out=is_first[..., 1:])
    runs = np.flatnonzero(is_first)
    first = np.array(np.unravel_index(runs, classes.shape))
    stop, of_class = first + 1, classes.take(runs)
    stop[-1] = first[-1] + np.append(runs[1:], classes.size) - runs
    for axis in reversed(range(classes.ndim - 1)):
        others = np.arange(classes.ndim) != axis
        keys = np.vstack([first[axis], first[others], stop[others], of_class])
        order = np.lexsort(keys)
        first, stop, keys = first[:, order], stop[:, order], keys[:, order]
        is_alike = (keys[1:, 1:] == keys[1:, :-1]).all(axis=0)
        joins = is_alike & (first[axis, 1:] == stop[axis, :-1])
        first, stop = first[:, np.append(True, ~joins)], stop[:, np.append(~joins, True)]
        of_class = of_class[order][np.append(True, ~joins)]
    return first, stop, of_class
