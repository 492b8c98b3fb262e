"""The label model: set up on the starting table, and fitted to the answers."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.estimate.batches import at_most, in_batches
from race_tui.race.estimate.features.sampler import Sampler
from race_tui.race.estimate.labels.candidates import Candidates
from race_tui.race.estimate.labels.evidence import Ballots, Evidence
from race_tui.race.estimate.labels.logit import Normal, Posterior
from race_tui.support.arrays import Floats, Ints

_SAMPLED_ROWS = 400
_MOST_KNOWN_ROWS = 4000
_MOST_WEIGHTS = 56
"""More make a step slower, and find the best model no sooner."""


class LabelModel:
    """The labels known at the start are learned once, and then act as the prior."""

    def __init__(
        self, start: Boxes, pool: Pool, loss: Loss, sampler: Sampler, rng: np.random.Generator
    ) -> None:
        self._pool, self._sampler, self._possible = pool, sampler, start.labels
        self._was_known = np.count_nonzero(start.labels, axis=1) == 1
        open_rows = np.flatnonzero(~self._was_known)
        known = at_most(_MOST_KNOWN_ROWS, np.flatnonzero(self._was_known), rng)
        labels = start.labels[known].argmax(axis=1)
        some = np.union1d(at_most(_SAMPLED_ROWS, open_rows, rng), at_most(40, known, rng))
        predictions = pool.predict(sampler.centres(start.take(some))[0], some)
        self.candidates = Candidates.of(loss, predictions, labels, len(open_rows))

        self._evidence = Evidence(self.candidates, self._ballots(start, some), _MOST_WEIGHTS, rng)
        self.directions = len(self._evidence.standouts)
        self._prior = Normal(np.zeros(self.directions), np.eye(self.directions))
        if len(known):
            parts = [self.study(start, rows) for rows in in_batches(known, self.entries_per_row)]
            classes, prior, design = zip(*parts, strict=True)
            seen = slots_of(labels, np.vstack(classes))
            self._prior = self._prior.after(np.hstack(prior), np.hstack(design), seen)

    @property
    def entries_per_row(self) -> int:
        """In the largest array that `study` makes."""
        models, classes = len(self._pool), self._possible.shape[1]
        has_probabilities = self._pool.probabilities(np.zeros(1, dtype=int)) is not None
        per_model = classes if has_probabilities else self.candidates.slots
        return max(models * per_model, classes, self.directions * self.candidates.slots)

    def _ballots(self, boxes: Boxes, rows: Ints) -> Ballots:
        points, features = self._sampler.centres(boxes.take(rows))
        predictions, was_known = self._pool.predict(points, rows), self._was_known[rows]
        classes = self.candidates.choose(predictions, self._possible[rows] | was_known[:, None])
        probabilities = self._pool.probabilities(rows)
        if probabilities is not None:
            probabilities = np.take_along_axis(probabilities, classes[:, None], axis=2)
        return Ballots(predictions, classes, probabilities, features, was_known)

    def study(self, boxes: Boxes, rows: Ints) -> tuple[Ints, Floats, Floats]:
        """Some rows of a whole table's boxes: their candidate classes, then `Evidence.of` them."""
        ballots = self._ballots(boxes, rows)
        return ballots.classes, *self._evidence.of(ballots)

    def fit(self, prior: Floats, design: Floats, seen: Ints) -> Posterior:
        """To the answered rows, given as for `Normal.after`."""
        normal = self._prior.after(prior, design, seen)
        return Posterior.of(normal, self._evidence.standouts, self._evidence.voters.doubt)


def slots_of(labels: Ints, classes: Ints) -> Ints:
    """Per row, the slot that holds its label. A class without its own is in the last, the rest."""
    is_it = classes == labels[:, None]
    return np.asarray(np.where(is_it.any(axis=1), is_it.argmax(axis=1), classes.shape[1]))
