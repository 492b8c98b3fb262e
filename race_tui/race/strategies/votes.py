"""The rules that go by the models' votes on each row, at the middle of what is known of it."""

import re
from typing import ClassVar

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.loss import NO_CLASS
from race_tui.race.knowledge import Knowledge
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Bools, Floats, Ints, in_batches
from race_tui.support.errors import InputError


class Votes:
    """Votes are tallied by bloc, the models that agree on a row, so many classes cost no more."""

    def __init__(self, knowledge: Knowledge, rows: Ints) -> None:
        self._knowledge, self._rows = knowledge, rows
        self._range = Boxes.of(knowledge.start).observed_range()
        self._stale = knowledge.stale_rows(rows)
        models = len(knowledge.pool)
        self.predictions = np.zeros((len(rows), models), dtype=np.int16)
        self.classes = np.zeros((len(rows), min(models, len(knowledge.loss.classes) + 1)), int)
        """Rows by blocs: the bloc's class, or `NO_CLASS` for none."""
        self._blocs = np.zeros((len(rows), models), dtype=np.intp)
        """Rows by models: the place of its bloc in `classes`, flattened."""

    def update(self) -> None:
        knowledge, width = self._knowledge, self.classes.shape[1]
        for places in in_batches(self._stale.take(), len(knowledge.pool)):
            rows = self._rows[places]
            middles = knowledge.boxes.take(rows).within(*self._range).middles()
            self.predictions[places] = predictions = knowledge.pool.predict(middles, rows)
            order = predictions.argsort(axis=1)
            rising = np.take_along_axis(predictions, order, axis=1)
            blocs = np.cumsum(np.diff(rising, prepend=rising[:, :1]) > 0, axis=1)
            self.classes[places] = NO_CLASS
            self.classes[places[:, None], blocs] = rising
            self._blocs[places[:, None], order] = blocs + width * places[:, None]

    def tally(self, weights: Floats) -> Floats:
        """Rows by blocs: the summed weight of its models, or 0 if it has no class."""
        each = np.broadcast_to(weights, self._blocs.shape).ravel()
        sums = np.bincount(self._blocs.ravel(), each, minlength=self.classes.size)
        return np.asarray(sums.reshape(self.classes.shape) * (self.classes != NO_CLASS))


class Committee(Strategy):
    """Query by committee: the entropy of the undominated models' vote on a row, in bits."""

    reason = "in the row where the models' vote is most split"
    needs_values = False

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        rows, self._row_of = np.unique(knowledge.questions.row, return_inverse=True)
        self._votes = Votes(knowledge, rows)

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        self._votes.update()
        counts = self._votes.tally(self.knowledge.standing.is_undominated.astype(float))
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        entropy = -(shares * np.log2(np.maximum(shares, 1e-30))).sum(axis=1)
        return np.asarray(entropy[self._row_of])


class ModelSelector(Strategy):
    """Model Selector (arXiv 2410.13609): the label that most concentrates a belief over models.

    A right answer multiplies a model's weight by (1 - ε) / ε. Under penalties, that factor is
    raised to what missing the class costs, as a share of the most.
    """

    reason = "the label expected to single out one model the most"
    needs_values = False
    epsilon: ClassVar[float] = 0.46

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        super().__init__(knowledge, seed)
        self._votes = Votes(knowledge, np.arange(len(knowledge.table)))
        worst = knowledge.loss.worst
        self._log_gains = np.log(1 / self.epsilon - 1) * worst / max(worst.max(), 1)

    @classmethod
    def with_epsilon(cls, text: str) -> type["ModelSelector"]:
        if not re.fullmatch(r"0?\.\d+", text) or not 0.01 <= float(text) <= 0.5:
            raise InputError(f"epsilon is from 0.01 to 0.5, not {text!r}", field="strategy")
        return type(cls.__name__, (cls,), {"epsilon": float(text)})

    def _known(self, among: Bools | bool = True) -> tuple[Ints, Ints]:
        """The known labels of some rows as a column, and the predictions beside them."""
        self._votes.update()
        rows = np.flatnonzero(~self.knowledge.table.label.open & among)
        labels = self.knowledge.boxes.labels[rows].argmax(axis=1)
        return labels[:, None], self._votes.predictions[rows]

    def leader(self) -> int:
        """The model that loses least on the known labels."""
        losses = self.knowledge.loss.costs(*self._known()).sum(axis=0, dtype=np.int64)
        return self.knowledge.standing.first_by(losses, self.knowledge.standing.low)

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        knowledge, votes = self.knowledge, self._votes
        labels, predictions = self._known(knowledge.start.label.open)
        belief = self._log_gains[labels[:, 0]] @ (predictions == labels)
        surprise = belief.max() - belief
        weights = np.exp(-surprise)
        # The entropy after each answer, from the two sums that the answer changes.
        log_gain = self._log_gains[votes.classes]
        gain, backing = np.exp(log_gain), votes.tally(weights)
        total = weights.sum() + (gain - 1) * backing
        spread = weights @ surprise + (gain - 1) * votes.tally(weights * surprise)
        after = np.log(total) + (spread - gain * log_gain * backing) / total
        before = np.log(weights.sum()) + weights @ surprise / weights.sum()
        possible = knowledge.boxes.labels
        drops = (before - after) * np.take_along_axis(possible, votes.classes, axis=1)
        drop = drops.sum(axis=1) / np.count_nonzero(possible, axis=1)
        asked = (np.ptp(votes.predictions, axis=1) > 0) & knowledge.table.label.open
        above_worst = (drop - drop.min(where=asked, initial=0) + 1e-6) * asked
        is_label = knowledge.questions.position == len(knowledge.table.features)
        return np.asarray(above_worst[knowledge.questions.row] * is_label)
