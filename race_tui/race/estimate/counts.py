"""The margins of the models' confusion matrices, kept up to date row by row."""

import numpy as np

from race_tui.models.loss import NO_CLASS
from race_tui.support.arrays import Floats, Ints

Margins = tuple[Floats, Floats, Floats]
"""The hits, true rows and predicted rows per class. The first and last are models by classes."""


class Counts:
    """Over `rows`, on each of their sampled completions. An open label is given as `NO_CLASS`.

    Counts are samples by models by classes.
    """

    def __init__(self, rows: Ints, models: int, classes: int, samples: int) -> None:
        self.rows = rows
        self.labels = np.full(len(rows), NO_CLASS)
        shape = len(rows), models, samples
        self.predictions = np.full(shape, NO_CLASS, dtype=np.min_scalar_type(-classes))
        self.hits, self.predicted = np.zeros((2, samples, models, classes), dtype=int)
        self.true = np.zeros(classes, dtype=int)
        """Per class, the rows that are known to have it."""
        self._starts = classes * np.arange(samples * models).reshape(samples, models).T

    def put(self, rows: Ints, labels: Ints, predictions: Ints) -> None:
        """Replace what these rows add. `predictions` are rows by models by samples."""
        places = np.searchsorted(self.rows, rows)
        self._add(places, -1)
        self.labels[places], self.predictions[places] = labels, predictions
        self._add(places, 1)

    def _add(self, places: Ints, sign: int) -> None:
        predictions, labels = self.predictions[places], self.labels[places]
        cells, has_class = self._starts + predictions, predictions != NO_CLASS
        is_hit = has_class & (predictions == labels[:, None, None])
        np.add.at(self.predicted.ravel(), cells[has_class], sign)
        np.add.at(self.hits.ravel(), cells[is_hit], sign)
        np.add.at(self.true, labels[labels != NO_CLASS], sign)
