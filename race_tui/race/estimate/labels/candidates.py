"""The few classes that are told apart on each row, so that work does not grow with the classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from race_tui.models.loss import Loss
from race_tui.race.estimate.features.completions import TRUST_IN_VOTES, count_votes, quick_costs
from race_tui.support.arrays import Bools, Floats, Ints

_MOST_SLOTS = 10
_FEWEST_SLOTS = 5
_MOST_ENTRIES = 25_000_000
"""Of rows times slots times models. A larger table gets fewer slots."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """Gives each row `slots` classes. If there are more, the last slot has the rest, evenly."""

    loss: Loss
    ranks: Ints
    """Per class, its place from the most predicted to the least."""
    slots: int

    @classmethod
    def of(cls, loss: Loss, predictions: Ints, rows: int) -> "Candidates":
        """From the predictions (rows by models) on some of the `rows`."""
        classes, models = len(loss.classes), predictions.shape[1]
        order = np.argsort(-count_votes(predictions.ravel(), classes), kind="stable")
        room = max(_MOST_ENTRIES // (rows * models), _FEWEST_SLOTS)
        return cls(loss, np.argsort(order), min(classes, models + 1, _MOST_SLOTS, room))

    @property
    def has_rest(self) -> bool:
        return self.slots < len(self.ranks)

    def choose(self, predictions: Ints, possible: Bools) -> Ints:
        """Rows by the slots that hold one class: possible classes first, then by their votes.

        A metric's positive class counts as having every vote.
        """
        if not self.has_rest:
            return np.tile(np.arange(self.slots), (len(predictions), 1))
        named, classes = self.slots - 1, len(self.ranks)
        keys = count_votes(predictions, classes).astype(np.int32)
        if self.loss.metric.positive is not None:
            keys[:, self.loss.metric.positive] = predictions.shape[1]
        keys += possible * np.int32(predictions.shape[1] + 1)
        keys *= -classes
        keys += self.ranks.astype(np.int32)
        return np.sort(np.argpartition(keys, named, axis=1)[:, :named], axis=1)

    def allowed(self, classes: Ints, possible: Bools) -> Floats:
        """Rows by slots: how much of each slot the label's cell leaves, from 0 to 1."""
        named = np.take_along_axis(possible, classes, axis=1).astype(float)
        if not self.has_rest:
            return named
        rest = np.count_nonzero(possible, axis=1) - named.sum(axis=1)
        return np.column_stack([named, rest / (len(self.ranks) - classes.shape[1])])

    def costs(self, classes: Ints, predictions: Ints) -> Floats:
        """Rows by slots by models: the expected loss if the label is in that slot.

        `predictions` are rows by models by samples.
        """
        true, predicted = classes[..., None, None], predictions[:, None]
        losses = quick_costs(self.loss, true, predicted)
        if predictions.shape[2] == 1:
            named = plain = losses[..., 0].astype(float)
        else:
            # Weigh each sample by the likelihood of the label, given the votes on it.
            weights = np.exp(TRUST_IN_VOTES * (predicted == true).mean(axis=2))
            weights /= weights.sum(axis=2, keepdims=True)
            named, plain = np.einsum("rcks,rcs->rck", losses, weights), losses.mean(axis=3)
        if not self.has_rest:
            return named
        rest = self._summed_costs[predictions].mean(axis=2) - plain.sum(axis=1)
        return np.hstack([named, rest[:, None] / (len(self.ranks) - classes.shape[1])])

    @cached_property
    def _summed_costs(self) -> Ints:
        """Per predicted class, and last for no class: the loss summed over the true classes."""
        return np.append(self.loss.units.sum(axis=0), self.loss.worst.sum())


def slots_of(labels: Ints, classes: Ints) -> Ints:
    """Per row, the slot that holds its label. A class without its own is in the last, the rest."""
    is_it = classes == labels[:, None]
    return np.asarray(np.where(is_it.any(axis=1), is_it.argmax(axis=1), classes.shape[1]))
