"""The label model, set up on the starting table."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.filling import Filling
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.estimate.batches import at_most, in_batches
from race_tui.race.estimate.labels.candidates import Candidates
from race_tui.race.estimate.labels.evidence import Ballots, Evidence
from race_tui.race.estimate.labels.logit import Normal
from race_tui.support.arrays import Floats, Ints

_SAMPLED_ROWS = 400
_MOST_KNOWN_ROWS = 4000


class LabelModel:
    """The labels known at the start are learned once, and then act as the prior.

    They may be the models' training rows, unless they were `reused` from an earlier race.
    """

    def __init__(
        self,
        start: Boxes,
        pool: Pool,
        loss: Loss,
        filling: Filling,
        reused: Ints,
        rng: np.random.Generator,
    ) -> None:
        self._pool, self._filling, self._possible = pool, filling, start.labels
        self._was_known = np.count_nonzero(start.labels, axis=1) == 1
        self._is_training = self._was_known.copy()
        self._is_training[reused] = False
        open_rows = np.flatnonzero(~self._was_known)
        # Among judged outputs, those known at the start are blank, and say nothing of the others.
        is_telling = self._was_known & ~(self._is_training & bool(loss.items))
        known = at_most(_MOST_KNOWN_ROWS, np.flatnonzero(is_telling), rng)
        some = np.union1d(at_most(_SAMPLED_ROWS, open_rows, rng), at_most(40, known, rng))
        predictions = pool.predict(filling.centres(start.take(some))[0], some)
        self.candidates = Candidates.of(loss, predictions, len(open_rows))

        self.evidence = Evidence(self.candidates, self.ballots(start, some), rng)
        self.prior = Normal(np.zeros(self.evidence.directions), np.eye(self.evidence.directions))
        if len(known):
            parts = (self.ballots(start, rows) for rows in in_batches(known, self.entries_per_row))
            studied = [(part.classes, *self.evidence.of(part)) for part in parts]
            classes, prior, design = zip(*studied, strict=True)
            seen = slots_of(start.labels[known].argmax(axis=1), np.vstack(classes))
            self.prior = self.prior.after(np.hstack(prior), np.hstack(design), seen)

    @property
    def entries_per_row(self) -> int:
        """In the largest array that the evidence of some rows takes."""
        models, classes = len(self._pool), self._possible.shape[1]
        has_probabilities = self._pool.probabilities(np.zeros(1, dtype=int)) is not None
        per_model = classes if has_probabilities else self.candidates.slots
        return max(models * per_model, classes, self.evidence.directions * self.candidates.slots)

    def ballots(self, boxes: Boxes, rows: Ints) -> Ballots:
        """Of some rows of a whole table's boxes, with open features at their best guess."""
        points, features = self._filling.centres(boxes.take(rows))
        predictions = self._pool.predict(points, rows)
        possible = self._possible[rows] | self._was_known[rows, None]
        classes = self.candidates.choose(predictions, possible)
        probabilities: Floats | None = self._pool.probabilities(rows)
        if probabilities is not None:
            probabilities = np.take_along_axis(probabilities, classes[:, None], axis=2)
        return Ballots(predictions, classes, probabilities, features, self._is_training[rows])


def slots_of(labels: Ints, classes: Ints) -> Ints:
    """Per row, the slot that holds its label. A class without its own is in the last, the rest."""
    is_it = classes == labels[:, None]
    return np.asarray(np.where(is_it.any(axis=1), is_it.argmax(axis=1), classes.shape[1]))
