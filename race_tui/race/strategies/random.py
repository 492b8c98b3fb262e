"""Any open cell: all tie, and the seed decides."""

import numpy as np

from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Floats, Ints


class Random(Strategy):
    """The baseline."""

    reason = "a cell drawn at random"
    needs_values = False

    def scores(self, leader: int, values: Ints, within: int) -> Floats:
        return np.ones(len(values), dtype=np.float32)
