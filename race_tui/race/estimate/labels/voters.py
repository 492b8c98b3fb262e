"""What the models' votes say of the models, before any label is known."""

import numpy as np

from race_tui.models.loss import NO_CLASS
from race_tui.race.estimate.features.completions import count_votes
from race_tui.support.arrays import Floats, Ints

_POOLED = 0.45
"""The share of a model's weight that goes to the models whose dissent correlates with its own."""


def vote_shares(predictions: Ints, classes: int) -> Floats:
    """Each model's share of the consensus, by the square of its Cohen's kappa with the others."""
    rows, models = predictions.shape
    own, by_row = count_votes(predictions.T, classes) / rows, count_votes(predictions, classes)
    others = np.take_along_axis(by_row, predictions, axis=1) - 1
    agreeing = (others * (predictions != NO_CLASS)).mean(axis=0)
    by_chance = (own * (own.sum(axis=0) - own)).sum(axis=1)
    kappa = (agreeing - by_chance) / (models - 1 - by_chance + 1e-9)
    # Where no two agree beyond chance, a model that varies still counts above a constant.
    shares = np.maximum(kappa, 0.01 * (1.1 - own.max(axis=1))) ** 2
    return np.asarray(shares / shares.sum())


def pooling_of(dissent: Floats, shares: Floats) -> Floats:
    """Models by models: the votes that each model's weight applies to. Each line sums to 1.

    `dissent` has a column per model: its votes less the consensus. Models that leave the consensus
    together tend to be right or wrong together, so their weights are correlated in the prior.
    """
    products = dissent.T @ dissent
    lengths = np.sqrt(products.diagonal() + 1e-6)
    allies = np.maximum(products / np.outer(lengths, lengths), 0) ** 3 * shares
    np.fill_diagonal(allies, 0)
    allies /= allies.sum(axis=1, keepdims=True) + 1e-9
    return np.asarray((1 - _POOLED) * np.eye(len(allies)) + _POOLED * allies)
