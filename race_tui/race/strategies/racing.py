"""The publication's rule: the highest E + ΣJ, for the minimin model."""

import numpy as np

from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Floats, Ints


class Racing(Strategy):
    """A question's score is its value."""

    reason = "the cell that may move the most bounds"

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        return values.astype(np.float32)
