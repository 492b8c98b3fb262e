"""The label model: the design matrix and the prior of a conditional logit over a row's classes.

A class's log odds are linear in the models' votes for it, the logit of its share of them (the
consensus), the row's features and a constant. The weights are written in a basis in which their
prior is standard normal, and are cut to the leading eigenvectors of their Fisher information.
"""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.filling import Filling
from race_tui.race.estimate.labels import logit
from race_tui.race.estimate.labels.candidates import Candidates, slots_of
from race_tui.race.estimate.labels.voters import pooling_of, vote_shares
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Floats, Ints, at_most, in_batches

_CONSENSUS = 0.73
"""The prior mean of its weight. It is below 1 because models are often wrong together."""
_PSEUDO_VOTES = 0.3
"""Added for and against each class, so that a few unanimous models are less sure than many."""
_UNVOTED, _UNVOTED_OF_TWO = -0.35, -1.45
"""In log odds, for a class with no vote; the second is for two classes."""
# The weights' standard deviations. Those of the models and the features are of their summed effect.
_CONSENSUS_SD = 0.2
_MODEL_SD = 4.0
_MODEL_CLASS_SD = 3.5
_CLASS_SD = 1.2
_FEATURES_SD = 2.0
_TRAINING_ROWS_SD = 0.35
"""Of the consensus's extra weight on rows that the models may have been trained on."""
_SAMPLED_ROWS, _MOST_KNOWN_ROWS = 400, 4000
_MOST_WEIGHTS = 56
_MOST_FEATURE_DIRECTIONS = 24
_MOST_OWN_CLASSES = 16
_MOST_OWN_WEIGHTS = 1600
"""Only the commonest classes have weights of their own, within these two limits."""


class LabelModel:
    """Its basis is fitted to a sample of rows. The labels known at the start then make its prior.

    They may be the models' training rows, unless they were `reused` from an earlier race.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        start: Boxes,
        filling: Filling,
        reused: Ints,
        rng: np.random.Generator,
    ) -> None:
        self._pool, self._filling, loss = knowledge.pool, filling, knowledge.loss
        was_open = knowledge.start.label.open
        self._possible = start.labels | ~was_open[:, None]
        self._is_training = ~was_open
        self._is_training[reused] = False
        # Among judged outputs, those known at the start are blank, and say nothing of the others.
        is_telling = ~was_open & ~(self._is_training & bool(loss.items))
        known = at_most(_MOST_KNOWN_ROWS, np.flatnonzero(is_telling), rng)
        some = at_most(_SAMPLED_ROWS, np.flatnonzero(was_open), rng)
        some = np.union1d(some, at_most(40, known, rng))

        points, features = filling.centres(start.take(some))
        predictions = self._pool.predict(points, some)
        self.candidates = Candidates.of(loss, predictions, int(was_open.sum()))
        self._shares = vote_shares(predictions, len(loss.classes))
        basis = _leading_directions(features, _MOST_FEATURE_DIRECTIONS, rng)
        spread = np.sqrt(2 * ((features @ basis) ** 2).sum(axis=1).mean() + 1e-9)
        self._feature_basis = _FEATURES_SD * basis / spread
        room = max(2, _MOST_OWN_WEIGHTS // len(self._pool))
        self._own = min(len(loss.classes), _MOST_OWN_CLASSES, room)
        """Each of this many classes is a group with weights of its own. A last group has none."""
        inputs, groups, odds = self._inputs(start, some)[2:]
        self._weights = self._basis(inputs, groups, odds, rng)
        """Groups by inputs by directions."""
        self.slot_shares = logit.softmax(odds.T.astype(np.float32)).mean(axis=1)

        directions = self._weights.shape[2]
        self.prior = logit.Normal(np.zeros(directions), np.eye(directions))
        self.noise_likelihood: Floats = np.zeros(len(logit.NOISE_RATES))
        if len(known):
            parts = (self.study(start, rows) for rows in in_batches(known, self.entries_per_row))
            _, classes, prior, design = zip(*parts, strict=True)
            seen = slots_of(start.labels[known].argmax(axis=1), np.vstack(classes))
            arrays = np.hstack(prior), np.hstack(design)
            self.prior = self.prior.after(*arrays, seen)
            odds = logit.log_odds(*arrays, self.prior.mean)
            whitened = arrays[1] @ self.prior.covariance_root().T
            self.noise_likelihood = logit.noise_likelihood(odds, whitened, seen, self.slot_shares)

    def _basis(
        self, inputs: Floats, groups: Ints, prior: Floats, rng: np.random.Generator
    ) -> Floats:
        models, classes, own = len(self._pool), len(self.candidates.ranks), self._own
        pooling = pooling_of(inputs[..., :models].reshape(-1, models), self._shares)
        # The prior's standard deviations by input: first for all classes, then for each group.
        root, sds = np.sqrt(self._shares), np.zeros((own + 1, inputs.shape[2]))
        sds[0, : models + 2] = *_MODEL_SD * root, _CONSENSUS_SD, _TRAINING_ROWS_SD
        sds[1:, :models] = _MODEL_CLASS_SD * root if classes > 2 else 0
        sds[1:, models + 2] = _CLASS_SD * (1 - 1 / classes)
        sds[1:, models + 3 :] = 1
        pooled = np.dstack([inputs[..., :models] @ pooling.T, inputs[..., models:]])
        blocks = [pooled, *(inputs * (groups == group)[..., None] for group in range(own))]
        scaled = [(block * sd)[..., sd > 0] for block, sd in zip(blocks, sds, strict=True)]
        design = np.concatenate(scaled, axis=2, dtype=np.float32).transpose(1, 0, 2)
        chances = logit.softmax(prior.T.astype(np.float32) / 2)
        lines = logit.covariance_root(design[1:] - design[0], chances)
        basis = _leading_directions(lines, _MOST_WEIGHTS, rng)

        parts = np.zeros((own + 2, inputs.shape[2], basis.shape[1]))
        parts[:-1][sds > 0] = sds[sds > 0, None] * basis
        parts[0, :models] = pooling.T @ parts[0, :models]
        return np.asarray(parts[0] + parts[1:])

    @property
    def entries_per_row(self) -> int:
        """In the largest array that `study` takes."""
        models, classes = len(self._pool), self._possible.shape[1]
        has_probabilities = self._pool.probabilities(np.zeros(1, dtype=int)) is not None
        per_model = classes if has_probabilities else self.candidates.slots
        return max(models * per_model, classes, _MOST_WEIGHTS * self.candidates.slots)

    def _inputs(self, boxes: Boxes, rows: Ints) -> tuple[Ints, Ints, Floats, Ints, Floats]:
        """The predictions and classes; and as rows by slots, the inputs, groups and prior odds."""
        points, features = self._filling.centres(boxes.take(rows))
        candidates, predictions = self.candidates, self._pool.predict(points, rows)
        classes = candidates.choose(predictions, self._possible[rows])
        models, named, count = len(self._pool), classes.shape[1], len(candidates.ranks)
        inputs = np.zeros((len(rows), candidates.slots, models + 3 + self._feature_basis.shape[1]))
        votes = inputs[..., :models]
        votes[:, :named] = predictions[:, None] == classes[..., None]
        if (probabilities := self._pool.probabilities(rows)) is not None:
            soft = np.take_along_axis(probabilities.mT, classes[..., None], axis=1)
            np.copyto(votes[:, :named], soft, where=~np.isnan(soft))
        share, unvoted = votes @ self._shares, 1 - votes.max(axis=2)
        votes -= share[..., None]
        odds = (share + _PSEUDO_VOTES / models) / (1 - share + _PSEUDO_VOTES / models)
        # The factor centres odds against the other classes, as sum-to-zero coding does.
        inputs[..., models] = consensus = np.log(odds) * (1 - 1 / count)
        inputs[..., models + 1] = consensus * self._is_training[rows, None]
        inputs[..., models + 2] = 1
        inputs[..., models + 3 :] = (features @ self._feature_basis)[:, None]

        groups = np.full(share.shape, self._own)
        groups[:, :named] = candidates.ranks[classes].clip(max=self._own)
        if_unvoted = _UNVOTED - np.log(max(1, count / 10)) if count > 2 else _UNVOTED_OF_TWO
        prior = _CONSENSUS * consensus + if_unvoted * unvoted
        if candidates.has_rest:
            prior[:, -1] += np.log(count - named)
        return predictions, classes, inputs, groups, prior

    def study(self, boxes: Boxes, rows: Ints) -> tuple[Ints, Ints, Floats, Floats]:
        """Of some rows of a whole table's boxes, with open features at their best guess.

        It gives the predictions, the slots' classes, the prior log odds as slots by rows, and the
        design as slots after the first by rows by directions. Times the weights, that gives what
        they add to each slot's log odds against the first.
        """
        predictions, classes, inputs, groups, prior = self._inputs(boxes, rows)
        design = np.empty((*groups.shape, self._weights.shape[2]))
        for group in np.unique(groups).tolist():
            design[groups == group] = inputs[groups == group] @ self._weights[group]
        contrasts = (design[:, 1:] - design[:, :1]).transpose(1, 0, 2).astype(np.float32, order="C")
        return predictions, classes, prior.T.astype(np.float32), contrasts


def _leading_directions(lines: Floats, count: int, rng: np.random.Generator) -> Floats:
    """At most `count` leading right singular vectors, by randomised subspace iteration."""
    if lines.shape[1] <= count:
        return np.eye(lines.shape[1])
    basis = rng.standard_normal((lines.shape[1], count), dtype=np.float32)
    for _ in range(2):
        basis = np.linalg.qr(lines.T @ (lines @ basis) + np.float32(1e-3) * basis)[0]
    return basis.astype(float)
