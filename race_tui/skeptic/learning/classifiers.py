"""The naive credal classifier, with scikit-learn's conventions."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from race_tui.skeptic.learning.counts import BINS, Counts
from race_tui.skeptic.learning.forecast import Forecast, check_s
from race_tui.skeptic.learning.scores import Scores
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.skeptic.sets.tree import check_label_count
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.table.convert import table_from_arrays
from race_tui.table.table import Table


class NaiveCredalClassifier(BaseEstimator):  # type: ignore[misc]
    """Predicts each binary label as 0, 1, or NaN where the data supports neither.

    `s` is how many unseen rows the model allows for; 0 is plain naive Bayes. With `chain`, each
    label also depends on those before it. `X` is an array or data frame of numbers, with NaN for
    a blank, or a `Table`, which may hold categories and intervals. NaN in `y` is a missing label.
    """

    labels_: tuple[str, ...] | None
    counts_: Counts
    _one_label: bool

    def __init__(self, s: float = 1.0, *, chain: bool = False, bins: int = BINS) -> None:
        self.s = s
        self.chain = chain
        self.bins = bins

    def fit(self, X: ArrayLike | Table, y: ArrayLike) -> Self:
        check_s(self.s)
        if not isinstance(self.bins, Integral) or self.bins < 2:
            raise InputError(f"bins must be a whole number, at least 2, not {self.bins!r}")
        table = self._table(X, reset=True)
        labels = _labels(y, len(table))
        if self.chain:
            check_label_count(labels.shape[1])
        self.labels_ = tuple(map(str, y.columns)) if hasattr(y, "columns") else None
        self.counts_ = Counts(table.features, labels, self.bins)
        self._one_label = np.ndim(y) == 1
        return self

    def predict(self, X: ArrayLike | Table) -> Floats:
        """Shaped like `y`: the labels on which all the maximal vectors agree, else NaN."""
        values = self._forecast(X).predictions().values
        return values[:, 0] if self._one_label else values

    def predict_intervals(self, X: ArrayLike | Table) -> Floats:
        """Shaped like `y`, with one more axis: the lower and upper probability of a 1."""
        intervals = self._forecast(X).predictions().intervals
        return intervals[:, 0] if self._one_label else intervals

    def credal_sets(self, X: ArrayLike | Table) -> Iterator[CredalSet]:
        """Each row's set of distributions, on which any criterion can decide."""
        forecast = self._forecast(X)
        return map(forecast.credal_set, range(len(forecast.log_odds)))

    def score(self, X: ArrayLike | Table, y: ArrayLike) -> float:
        """The share of known labels predicted rightly. An abstention counts half, like a guess."""
        values = self._forecast(X).predictions().values
        scores = Scores.of(values, _labels(y, len(values)))
        if not scores.known:
            raise InputError("y has no known label to score against")
        return (
            scores.answered - scores.wrong + (scores.known - scores.answered) / 2
        ) / scores.known

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags

    def _forecast(self, X: ArrayLike | Table) -> Forecast:
        check_is_fitted(self, "counts_")
        table = self._table(X, reset=False)
        return Forecast(
            self.counts_, table.features, len(table), self.s, chain=self.chain, labels=self.labels_
        )

    def _table(self, X: ArrayLike | Table, *, reset: bool) -> Table:
        if not isinstance(X, Table):
            numbers = validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")
            return table_from_arrays(numbers)
        names = [column.name for column in X.features]
        if reset:
            self.n_features_in_, self.feature_names_in_ = len(names), np.array(names, dtype=object)
        expected = list(getattr(self, "feature_names_in_", names))
        if names != expected or len(names) != self.n_features_in_:
            raise InputError("the table's features are not those of training, in the same order")
        return X


def _labels(y: ArrayLike, rows: int) -> Floats:
    labels = check_array(
        y, dtype=float, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y"
    )
    if len(labels) != rows:
        raise InputError(f"X has {rows} rows, but y has {len(labels)}")
    labels = labels.reshape(rows, -1)
    for row, label in np.argwhere(~np.isin(labels, (0, 1)) & ~np.isnan(labels))[:1]:
        raise InputError(
            f"y, row {row + 1}, label {label + 1}: {labels[row, label]:g} is not binary; "
            "a label is 0, 1, or NaN if it is missing"
        )
    return np.asarray(labels)
