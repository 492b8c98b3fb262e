"""The answers that a question may get, with their chances."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from race_tui.support.arrays import Floats, Ints
from race_tui.table.cells import Cell, Interval, Options

_MOST_STRETCHES = 4
_WORTH_A_CUT = 0.05
"""The share of the predictions' variance that a further cut must explain."""


class LikelyAnswer(NamedTuple):
    """One answer that a question may get."""

    cell: Cell
    """A class, a category, or a stretch of a number's range."""
    chance: float
    typical: Cell
    """One precise value inside `cell`."""


def likely_options(names: tuple[str, ...], chances: Floats) -> list[LikelyAnswer]:
    """The names whose chance is above 0, likeliest first."""
    likeliest = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)].tolist()
    cells = {at: Options(frozenset([names[at]])) for at in likeliest}
    return [LikelyAnswer(cell, float(chances[at]), cell) for at, cell in cells.items()]


def likely_stretches(cell: Interval, values: Floats, losses: Ints) -> list[LikelyAnswer]:
    """A cell in rising stretches, cut where the losses (samples by models) change most."""
    order = np.argsort(values, kind="stable")
    values, losses = values[order], losses[order].astype(float)
    cuts, least = [0, len(values)], _WORTH_A_CUT * len(values) * losses.var(axis=0).sum()
    while len(cuts) <= _MOST_STRETCHES:
        gains = np.zeros(len(values))
        for start, end in pairwise(cuts):
            sums = np.cumsum(losses[start:end] - losses[start:end].mean(axis=0), axis=0)[:-1]
            sizes = np.arange(1, end - start)
            gains[start + 1 : end] = (sums**2).sum(axis=1) * (1 / sizes + 1 / sizes[::-1])
        gains[1:] *= values[1:] > values[:-1]
        if gains.max() <= least + 1e-9:
            break
        cuts = sorted([*cuts, int(gains.argmax())])
    ends = [cell.low, *(_round_between(*values[at - 1 : at + 1]) for at in cuts[1:-1]), cell.high]
    answers = []
    for (start, end), (low, high) in zip(pairwise(cuts), pairwise(ends), strict=True):
        middle = (start + end - 1) // 2
        typical = _round_between(*values[[max(middle - 1, start), min(middle + 1, end - 1)]])
        chance = (end - start) / len(values)
        answers.append(LikelyAnswer(Interval(low, high), chance, Interval(typical, typical)))
    return answers


def _round_between(low: float, high: float) -> float:
    """The number near their middle that has the fewest digits."""
    rounded = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 18))
    return next((number for number in rounded if low < number < high), float(low))
