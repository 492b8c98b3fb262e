"""What speaks for each candidate class of a row, as the inputs of a logit model.

A class's log odds are a prior part plus a weighted sum of: which models vote for it, or their
probabilities; how many do; the row's features; and a constant. A weight has a part that all
classes share, and a part for each of the commonest classes. The weights are written in a basis in
which their prior is standard normal, and only its most telling directions are kept.
"""

from dataclasses import dataclass

import numpy as np

from race_tui.race.estimate.labels.candidates import Candidates
from race_tui.race.estimate.labels.logit import covariance_root
from race_tui.race.estimate.labels.voters import Voters
from race_tui.support.arrays import Bools, Floats, Ints

_CONSENSUS = 3.4
_CONSENSUS_OF_TWO = 2.1
"""The prior log odds that all the votes give a class; less where there are only two classes."""
_UNVOTED = 0.7
"""What a class loses besides, if it has no vote at all."""
_CONSENSUS_SD = 1.5
_MODEL_SD = 1.3
_MODEL_CLASS_SD = 3.5
_MODEL_CLASS_SD_OF_TWO = 1.0
_FEATURES_SD = 2.0
"""These four are of the summed effect of all the models or features."""
_CLASS_SD = 1.0
_MISTAKEN_SD = 2.0
_UNVOTED_SD = 1.0
_KNOWN_AT_START_SD = 1.5
"""The models may have been trained on such rows, and then their votes seem too good there."""
_TAKEN_FROM_CONSENSUS = 0.5
"""Where one model stands out, this share of its extra weight comes from all the others."""
_MOST_FEATURE_DIRECTIONS = 24
_MOST_OWN_CLASSES = 16
_MOST_OWN_WEIGHTS = 1600


@dataclass(frozen=True, eq=False)
class Ballots:
    """What is seen of some rows, other than their labels."""

    predictions: Ints
    """Rows by models."""
    classes: Ints
    """From `Candidates.choose`."""
    probabilities: Floats | None
    """Rows by models by `classes`; NaN for a model that gave none."""
    features: Floats
    """Rows by features, on about a unit scale."""
    was_known: Bools
    """Per row, whether its label was known at the start."""


class Evidence:
    """Fitted to a sample of rows, with at most `size` weights."""

    def __init__(
        self, candidates: Candidates, sample: Ballots, size: int, rng: np.random.Generator
    ) -> None:
        self._candidates = candidates
        self.voters = voters = Voters.of(sample.predictions, len(candidates.shares))
        self._feature_basis = _leading_directions(sample.features, _MOST_FEATURE_DIRECTIONS, rng)
        features = sample.features @ self._feature_basis
        self._feature_basis *= _FEATURES_SD / np.sqrt(2 * (features**2).sum(axis=1).mean() + 1e-9)

        models, classes = len(voters.shares), len(candidates.shares)
        own = min(classes, _MOST_OWN_CLASSES, max(2, _MOST_OWN_WEIGHTS // models))
        self._plain_group = own
        self._group = np.argsort(np.argsort(-candidates.shares, kind="stable")).clip(max=own)
        """Per class, which own weights it has. The last group has none."""
        self._mistaken = np.flatnonzero(self._group < (min(own, 8) if classes > 2 else 0))
        """Votes for these classes may speak for any other, which the models mistake for them."""
        no_features, root = np.zeros(features.shape[1] + len(self._mistaken)), np.sqrt(voters.doubt)
        per_class = _MODEL_CLASS_SD if classes > 2 else _MODEL_CLASS_SD_OF_TWO
        shared_sd = np.r_[
            _MODEL_SD * root, _CONSENSUS_SD, _UNVOTED_SD, _KNOWN_AT_START_SD, 0, no_features
        ]
        own_sd = np.r_[per_class * root, 0, 0, 0, _CLASS_SD, no_features + 1]
        sds = np.vstack([shared_sd, np.tile(own_sd, (own, 1))])
        basis = np.zeros((*sds.shape, min(size, int(np.count_nonzero(sds)))))
        basis[sds > 0] = self._directions(sample, sds, size, rng)
        parts = sds[..., None] * basis
        parts[0, :models] = voters.sharing.T @ parts[0, :models]
        self._weights = parts[0] + np.concatenate([parts[1:], 0 * parts[:1]])
        """Groups by inputs by directions."""
        self.standouts: Floats = (
            basis[0, :models] / shared_sd[:models, None]
            - basis[0, models] * _TAKEN_FROM_CONSENSUS / _CONSENSUS_SD
        ).T
        """Directions by models: the change that gives one model's vote 1 more in log odds."""

    def _directions(
        self, sample: Ballots, sds: Floats, size: int, rng: np.random.Generator
    ) -> Floats:
        inputs, groups, prior = self._inputs(sample)
        has_part = np.stack([groups >= 0, *(groups == own for own in range(len(sds) - 1))], axis=2)
        part, of_input = np.nonzero(sds)
        spread = (inputs.astype(np.float32)[..., of_input] * has_part[..., part]).transpose(1, 0, 2)
        spread *= sds[part, of_input]
        # A model's own weight matters more than its prior says, since one of them may stand out.
        spread[..., : len(self.voters.shares)] *= 2
        odds = np.exp(prior.T / 2).astype(np.float32)
        lines = covariance_root(spread[1:] - spread[0], odds / odds.sum(axis=0))
        return _leading_directions(lines, size, rng)

    def _inputs(self, ballots: Ballots) -> tuple[Floats, Ints, Floats]:
        """Rows by slots by inputs; and as rows by slots, the groups and the prior log odds."""
        candidates, classes, models = self._candidates, ballots.classes, len(self.voters.shares)
        mistaken = (ballots.predictions[:, None] == self._mistaken[:, None]) @ self.voters.shares
        features = np.hstack([ballots.features @ self._feature_basis, _MISTAKEN_SD * mistaken])
        named = classes.shape[1]
        inputs = np.zeros((len(classes), candidates.slots, models + 4 + features.shape[1]))
        support = inputs[:, :named, :models]
        support[:] = ballots.predictions[:, None] == classes[..., None]
        is_unvoted = ~inputs[..., :models].any(axis=2)
        if ballots.probabilities is not None:
            soft = 1 + np.log(ballots.probabilities.transpose(0, 2, 1) + 0.02) / -np.log(0.02)
            np.copyto(support, soft, where=~np.isnan(soft))
        consensus = inputs[..., :models] @ self.voters.shares
        inputs[..., models] = consensus
        inputs[..., models + 1] = is_unvoted
        inputs[..., models + 2] = consensus * ballots.was_known[:, None]
        inputs[..., models + 3] = 1
        inputs[..., models + 4 :] = features[:, None]

        groups = np.full(consensus.shape, self._plain_group)
        groups[:, :named] = self._group[classes]
        commonness = np.sqrt(candidates.shares * len(candidates.shares))
        prior = (_CONSENSUS if len(commonness) > 2 else _CONSENSUS_OF_TWO) * consensus
        prior -= (_UNVOTED + np.log(max(1, len(commonness) / 10))) * is_unvoted
        prior[:, :named] += np.log(commonness[classes])
        if candidates.has_rest:
            prior[:, -1] += np.log(commonness.sum() - commonness[classes].sum(axis=1))
        return inputs, groups, prior

    def of(self, ballots: Ballots) -> tuple[Floats, Floats]:
        """The prior log odds as slots by rows, and the design.

        The design is slots after the first by rows by directions. Times the weights, it gives what
        they add to each slot's log odds against the first.
        """
        inputs, groups, prior = self._inputs(ballots)
        design = np.empty((*groups.shape, self._weights.shape[2]))
        for group in np.unique(groups).tolist():
            design[groups == group] = inputs[groups == group] @ self._weights[group]
        contrasts = (design[:, 1:] - design[:, :1]).transpose(1, 0, 2)
        return prior.T.astype(np.float32), contrasts.astype(np.float32, order="C")


def _leading_directions(lines: Floats, count: int, rng: np.random.Generator) -> Floats:
    """At most `count` orthonormal columns along which the lines vary most, found by sketching."""
    if lines.shape[1] <= count:
        return np.eye(lines.shape[1])
    basis = rng.standard_normal((lines.shape[1], count), dtype=np.float32)
    for _ in range(2):
        basis = np.linalg.qr(lines.T @ (lines @ basis) + np.float32(1e-3) * basis)[0]
    return basis.astype(float)
