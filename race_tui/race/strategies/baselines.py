"""The simple rules: at random, the publication's, and the widest cell."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.knowledge import Knowledge
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Floats, Ints


class Random(Strategy):
    """Any open cell: all tie, and the seed decides."""

    reason = "a cell drawn at random"
    needs_values = False

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        return np.ones(len(values), dtype=np.float32)


class Racing(Strategy):
    """The publication's rule: the highest E + ΣJ, for the minimin model."""

    reason = "the cell that may move the most bounds"

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        return values.astype(np.float32)


class Widest(Strategy):
    """A score is the share of the column's range or options that the cell leaves open."""

    reason = "the widest cell, relative to its column"
    needs_values = False

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        self._range = Boxes.of(knowledge.start).observed_range()
        self._shares = np.zeros(knowledge.questions.at.shape, dtype=np.float32)
        self._stale = knowledge.stale_rows()

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        knowledge = self.knowledge
        rows = self._stale.take()
        self._shares[rows] = self._open_shares(knowledge.boxes.take(rows).within(*self._range))
        return self._shares[knowledge.questions.row, knowledge.questions.position]

    def _open_shares(self, boxes: Boxes) -> Floats:
        layout, span = boxes.layout, self._range[1] - self._range[0]
        widths = (boxes.high - boxes.low) / np.where(span > 0, span, 1)
        shares = np.zeros((len(boxes), len(layout.features) + 1))
        shares[:, layout.feature_of] = widths
        for feature in layout.category_features:
            shares[:, feature] = _share_of_options(boxes.high[:, layout.slices[feature]])
        shares[:, -1] = _share_of_options(boxes.labels.astype(float))
        return shares


def _share_of_options(possible: Floats) -> Floats:
    return np.asarray((possible.sum(axis=1) - 1) / max(1, possible.shape[1] - 1))
