"""The rows whose label was open at the start, as the arrays that the label model works on."""

import numpy as np

from race_tui.race.estimate.features.completions import Completions
from race_tui.race.estimate.labels.candidates import slots_of
from race_tui.race.estimate.labels.model import LabelModel
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Floats, Ints, in_batches

_GRAIN = 1024
"""Costs are whole multiples of one over this, so that sums do not depend on their order."""


class LabelRows:
    """Arrays go by place in `numbers`. Each row has a few slots for its label; see `Candidates`."""

    def __init__(
        self, knowledge: Knowledge, label_model: LabelModel, completions: Completions
    ) -> None:
        self._knowledge, self._label_model, self._completions = knowledge, label_model, completions
        self.numbers = np.flatnonzero(knowledge.start.label.open)
        """Of the rows in the table."""
        self.questions = knowledge.questions.at[self.numbers, -1]
        rows, slots, models = len(self.numbers), label_model.candidates.slots, len(knowledge.pool)
        self.classes = np.zeros((rows, slots - label_model.candidates.has_rest), dtype=int)
        self.prior = np.zeros((slots, rows), dtype=np.float32)
        self.design = np.zeros((slots - 1, rows, len(label_model.prior.mean)), dtype=np.float32)
        """With `prior`, as `LabelModel.study` gives them."""
        self.predictions = np.zeros((models, rows), dtype=np.int16)
        """With open features at their best guess."""
        self.first_costs = np.zeros((models, rows), dtype=np.float32)
        """The loss if the label is in the first slot."""
        self.more_costs = np.zeros((models, slots - 1, rows), dtype=np.float32)
        """How much more it is in each of the others."""
        self.first_total = np.zeros(models)
        """Of `first_costs`, over the rows whose label is open."""
        self.allowed = np.zeros((slots, rows), dtype=np.float32)
        """How much of each slot the label's cell leaves."""
        self.is_open = np.zeros(rows, dtype=bool)
        self.seen = np.zeros(rows, dtype=int)
        """The slot of a label that is known."""
        self.is_precise = np.ones(rows, dtype=bool)
        """Whether the row's features are."""
        self._points = np.zeros((rows, knowledge.boxes.low.shape[1]))
        self._is_studied = np.zeros(rows, dtype=bool)
        self._stale = knowledge.stale_rows(self.numbers)

    def update(self) -> Ints:
        """Call it after `Completions.update`. It gives the places that have changed."""
        places = self._stale.take()
        boxes, rows = self._knowledge.boxes, self.numbers[places]
        self.first_total -= self._first_sum(places)
        has_moved = self._completions.covers[rows] | ~self._is_studied[places]
        has_moved |= (boxes.low[rows] != self._points[places]).any(axis=1)
        if has_moved.any():
            self._study(places[has_moved])
        for part in in_batches(places, boxes.labels.shape[1]):
            possible, classes = boxes.labels[self.numbers[part]], self.classes[part]
            self.allowed[:, part] = self._label_model.candidates.allowed(classes, possible).T
            self.seen[part] = slots_of(possible.argmax(axis=1), classes)
        self.is_open[places] = self._knowledge.is_open[self.questions[places]]
        self.first_total += self._first_sum(places)
        return places

    def _first_sum(self, places: Ints) -> Floats:
        return np.asarray(self.first_costs[:, places[self.is_open[places]]].sum(1, dtype=float))

    def _study(self, places: Ints) -> None:
        boxes, label_model = self._knowledge.boxes, self._label_model
        for part in in_batches(places, label_model.entries_per_row):
            rows = self.numbers[part]
            predictions, self.classes[part], prior, design = label_model.study(boxes, rows)
            self.predictions[:, part] = predictions.T
            self.prior[:, part], self.design[:, part] = prior, design
            self._points[part], self._is_studied[part] = boxes.low[rows], True
            self.is_precise[part] = (boxes.low[rows] == boxes.high[rows]).all(axis=1)
        batches = self._completions.predictions_on(
            self.numbers[places], label_model.candidates.slots
        )
        for at, predictions in batches:
            costs = label_model.candidates.costs(self.classes[places[at]], predictions)
            costs = np.rint(costs * _GRAIN) / _GRAIN
            self.first_costs[:, places[at]] = costs[:, 0].T
            self.more_costs[..., places[at]] = (costs[:, 1:] - costs[:, :1]).T
