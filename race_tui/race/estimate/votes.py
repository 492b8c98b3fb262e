"""What the models predict for each row, at the middle of what is known of it."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools, Floats, Ints

_ROWS_AT_ONCE = 4096


def known_labels(possible: Bools) -> Floats:
    """Classes by rows: 1 where that class alone is possible."""
    return np.asarray(possible & (possible.sum(axis=0) == 1), dtype=np.float32)


class Votes:
    def __init__(self, knowledge: Knowledge, rows: Ints) -> None:
        self._knowledge, self.rows = knowledge, rows
        self._range = Boxes.of(knowledge.start).observed_range()
        self._stale = knowledge.stale_rows(rows)
        # The first class's votes are whatever the others leave.
        shape = (len(knowledge.table.classes) - 1, len(rows), len(knowledge.pool))
        self._for_class = np.zeros(shape, dtype=np.float32)

    def _current(self) -> Floats:
        knowledge = self._knowledge
        stale = self._stale.take()
        for start in range(0, len(stale), _ROWS_AT_ONCE):
            part = stale[start : start + _ROWS_AT_ONCE]
            middles = knowledge.boxes.take(self.rows[part]).within(*self._range).middles()
            predictions = knowledge.pool.predict(middles, self.rows[part])
            classes = np.arange(1, len(self._for_class) + 1)
            self._for_class[:, part] = predictions == classes[:, None, None]
        return self._for_class

    def tally(self, weights: Floats) -> Floats:
        """Classes by rows: the summed weight of the models that predict it."""
        others = self._current() @ weights.astype(np.float32)
        first = weights.sum(dtype=np.float32) - others.sum(axis=0)
        # Subtraction leaves dust where nobody votes for the first class.
        return np.vstack([first * (first > 1e-5 * np.abs(weights).sum()), others])

    def of_model(self, model: int) -> Floats:
        """Classes by rows: 1 where the model predicts it."""
        others = self._current()[:, :, model]
        return np.vstack([1 - others.sum(axis=0), others])

    def agreement(self, labels: Floats) -> Floats:
        """Per model, how often it is right, given classes by rows of chances or of certainties."""
        surplus = (labels[1:] - labels[0]).astype(np.float32).ravel()
        for_class = self._current()
        return np.asarray(
            labels[0].sum() + surplus @ for_class.reshape(len(surplus), for_class.shape[2])
        )
