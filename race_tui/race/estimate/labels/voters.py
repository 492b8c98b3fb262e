"""What the models' agreement with each other says about their votes, before any label is seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from race_tui.race.estimate.features.completions import count_votes
from race_tui.support.arrays import Floats, Ints

_ALIKE = 0.3
"""Models that disagree less than this share of the usual rate split one vote between them."""
_LOWEST_SHARE = 0.1
_MOST_COMPARISONS = 50_000_000
_MOST_DISSENT = 1.5
"""Dissent from the consensus counts up to this multiple of the median model's."""
_PASSED_ON = 0.45
"""The share of a model's own weight that goes to the models which dissent together with it."""


@dataclass(frozen=True, eq=False)
class Voters:
    """Each array has one entry per model."""

    shares: Floats
    """Of the consensus. They sum to 1."""
    doubt: Floats
    """Of the variance in the models' own weights. A dissenter has more, as it may know better."""
    sharing: Floats
    """Models by models: whose votes a model's own weight applies to, and by what share."""

    @classmethod
    def of(cls, predictions: Ints, classes: int) -> Self:
        """From a sample of predictions, as rows by models."""
        some = predictions[:: 1 + len(predictions) * predictions.shape[1] ** 2 // _MOST_COMPARISONS]
        apart = np.array([(some != votes[:, None]).mean(axis=0) for votes in some.T])
        counts = count_votes(some.T, classes) / len(some)
        shares = _shares(apart, 1 - counts @ counts.T)
        # Take each model's votes as a vector, less the consensus. These are their dot products.
        to_all = apart @ shares
        together = to_all[:, None] + to_all - apart - shares @ to_all
        dissent = np.maximum(together.diagonal(), 1e-6)
        doubt = shares * np.minimum(
            dissent + 0.1 * dissent.mean(), _MOST_DISSENT * np.median(dissent)
        )
        allies = np.maximum(together, 0) / np.sqrt(dissent) * shares
        np.fill_diagonal(allies, 0)
        allies /= allies.sum(axis=1, keepdims=True) + 1e-9
        sharing = (1 - _PASSED_ON) * np.eye(len(shares)) + _PASSED_ON * allies
        return cls(shares, doubt / doubt.sum(), sharing)


def _shares(apart: Floats, apart_by_chance: Floats) -> Floats:
    """From how often each two models disagree.

    A model that agrees with the others no more than by chance (Cohen's kappa) has a low share. Near
    copies of a model add little to what it says, so they split one share between them.
    """
    kappa = 1 - (apart + 1e-9) / (apart_by_chance + 1e-9)
    np.fill_diagonal(kappa, 0)
    # Poor models disagree a lot. Measured by them, all the good ones would pass for copies.
    credit = np.maximum(kappa.mean(axis=1), 1e-3) ** 2
    usual = credit @ apart @ credit / (credit @ (apart > 0) @ credit + 1e-30)
    shares = 1 / np.exp(-((apart / (_ALIKE * usual + 1e-9)) ** 2)).sum(axis=1)
    support = np.maximum(kappa @ shares, 0) / (shares.sum() - shares + 1e-9)
    # Where no two models agree beyond chance, one that varies still counts above a constant.
    support = np.maximum(support, 1e-6 * apart_by_chance.diagonal())
    shares *= _LOWEST_SHARE + (support / (support.max() + 1e-12)) ** 2
    return np.asarray(shares / shares.sum())
